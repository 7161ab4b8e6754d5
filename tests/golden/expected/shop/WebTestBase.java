package com.example.shop.generated;

import com.example.shop.SecurityConfig;
import com.example.shop.order.OrderController;
import com.example.shop.order.OrderRepository;
import com.example.shop.order.OrderService;
import com.example.shop.order.Pricing;
import com.example.shop.product.ProductController;
import com.example.shop.product.ProductRepository;
import com.example.shop.product.ProductService;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

/** The context that the web tests share, so that Spring starts only once for them. */
@WebMvcTest({OrderController.class, ProductController.class})
@Import({SecurityConfig.class, OrderService.class, Pricing.class, ProductService.class})
@TestPropertySource(properties = "shop.demo-password=made-up-demo-password-03d0")
public abstract class WebTestBase {

    @Autowired
    protected MockMvc mvc;

    @MockitoBean
    protected OrderRepository orderRepository;

    @MockitoBean
    protected ProductRepository productRepository;

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:ZKDTX XAeyc:xIuC1 hHhEY:Zz6KF 6IhG8:1Kw9R
