package com.example.shop.order;

import com.example.shop.error.ConflictException;
import com.example.shop.error.ForbiddenException;
import com.example.shop.error.NotFoundException;
import com.example.shop.product.Product;
import com.example.shop.product.ProductService;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class OrderService {

    private final OrderRepository orderRepository;
    private final ProductService productService;
    private final Pricing pricing;

    public OrderService(OrderRepository orderRepository, ProductService productService, Pricing pricing) {
        this.orderRepository = orderRepository;
        this.productService = productService;
        this.pricing = pricing;
    }

    public Order place(String customer, NewOrder request) {
        boolean welcomeDiscount = redeem(customer, request.coupon());
        Product product = productService.takeFromStock(request.productId(), request.quantity());

        Order order = new Order();
        order.setCustomer(customer);
        order.setProductId(product.getId());
        order.setQuantity(request.quantity());
        order.setTotal(pricing.total(product.getPrice(), request.quantity(), welcomeDiscount));
        order.setStatus(OrderStatus.PLACED);
        return orderRepository.save(order);
    }

    public List<Order> list(String customer) {
        return orderRepository.findByCustomer(customer);
    }

    public Order get(String customer, Long id) {
        Order order = find(id);
        if (!order.getCustomer().equals(customer)) {
            throw new ForbiddenException("Order " + id + " belongs to another customer");
        }
        return order;
    }

    public InstalmentPlan instalments(String customer, Long id, int months) {
        return pricing.instalments(get(customer, id).getTotal(), months);
    }

    public Order cancel(String customer, Long id) {
        Order order = get(customer, id);
        requireOpen(order);
        productService.returnToStock(order.getProductId(), order.getQuantity());
        order.setStatus(OrderStatus.CANCELLED);
        return orderRepository.save(order);
    }

    public Order ship(Long id) {
        Order order = find(id);
        requireOpen(order);
        order.setStatus(OrderStatus.SHIPPED);
        return orderRepository.save(order);
    }

    private boolean redeem(String customer, String coupon) {
        if (coupon == null) {
            return false;
        }
        if (!coupon.equals("WELCOME10")) {
            throw new ConflictException("This coupon is not valid");
        }
        if (orderRepository.existsByCustomer(customer)) {
            throw new ConflictException("This coupon is for a first order only");
        }
        return true;
    }

    private Order find(Long id) {
        return orderRepository.findById(id).orElseThrow(() -> new NotFoundException("Order", id));
    }

    private static void requireOpen(Order order) {
        if (order.getStatus() == OrderStatus.SHIPPED) {
            throw new ConflictException("Order " + order.getId() + " has already shipped");
        }
        if (order.getStatus() == OrderStatus.CANCELLED) {
            throw new ConflictException("Order " + order.getId() + " was cancelled");
        }
    }
}
