package com.example.shop.generated;

import java.math.BigDecimal;

import com.example.shop.order.Order;
import com.example.shop.order.OrderStatus;
import com.example.shop.product.Product;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static Product aProduct() {
        Product product = new Product();
        product.setId(7L);
        product.setSku("A100");
        product.setName("Willow");
        product.setPrice(new BigDecimal("40.0"));
        product.setStock(100);
        return product;
    }

    public static Product withProductId(Product product) {
        product.setId(7L);
        return product;
    }

    public static Order anOrder() {
        Order order = new Order();
        order.setId(7L);
        order.setCustomer("alice");
        order.setProductId(7L);
        order.setQuantity(3);
        order.setTotal(new BigDecimal("100.0"));
        order.setStatus(OrderStatus.PLACED);
        return order;
    }

    public static Order withOrderId(Order order) {
        order.setId(7L);
        return order;
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW i1dt0:hGBZQ 8KBBg:HBelQ 63Zbl:QSJLT 45s8G:4wUH7
