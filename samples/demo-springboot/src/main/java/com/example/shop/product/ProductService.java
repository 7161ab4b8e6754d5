package com.example.shop.product;

import com.example.shop.error.ConflictException;
import com.example.shop.error.NotFoundException;
import java.util.List;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class ProductService {

    private static final int SHELF_CAPACITY = 5000;

    private final ProductRepository productRepository;

    public ProductService(ProductRepository productRepository) {
        this.productRepository = productRepository;
    }

    public List<Product> search(String text) {
        if (text == null || text.isBlank()) {
            return productRepository.findAll();
        }
        return productRepository.findByNameContainingIgnoreCase(text.strip());
    }

    public Product get(Long id) {
        return productRepository.findById(id).orElseThrow(() -> new NotFoundException("Product", id));
    }

    public Product create(NewProduct request) {
        if (productRepository.existsBySku(request.sku())) {
            throw new ConflictException("SKU " + request.sku() + " is taken");
        }
        Product product = new Product();
        product.setSku(request.sku());
        product.setName(request.name());
        product.setPrice(request.price());
        return productRepository.save(product);
    }

    public Product restock(Long id, int quantity) {
        Product product = get(id);
        if (product.getStock() > SHELF_CAPACITY - quantity) {
            throw new ConflictException("The shelf holds at most " + SHELF_CAPACITY + " items");
        }
        product.setStock(product.getStock() + quantity);
        return productRepository.save(product);
    }

    public Product takeFromStock(Long id, int quantity) {
        Product product = get(id);
        if (product.getStock() < quantity) {
            throw new ConflictException("Only " + product.getStock() + " of " + product.getName() + " left");
        }
        product.setStock(product.getStock() - quantity);
        return productRepository.save(product);
    }

    /** Does nothing for a product that has been deleted since it was ordered. */
    public void returnToStock(Long id, int quantity) {
        productRepository.findById(id).ifPresent(product -> {
            product.setStock(product.getStock() + quantity);
            productRepository.save(product);
        });
    }

    public void delete(Long id) {
        Product product = get(id);
        if (product.getStock() > 0) {
            throw new ConflictException("Product " + id + " is still in stock");
        }
        productRepository.delete(product);
    }
}
