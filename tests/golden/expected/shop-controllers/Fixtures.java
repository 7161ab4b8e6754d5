package com.example.shop.generated;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;

import com.example.shop.order.InstalmentPlan;
import com.example.shop.order.Order;
import com.example.shop.order.OrderStatus;
import com.example.shop.product.Product;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static InstalmentPlan anInstalmentPlan() {
        return new InstalmentPlan(3, new BigDecimal("40.0"));
    }

    public static Order anOrder() {
        Order order = new Order();
        order.setId(776L);
        order.setCustomer("alice");
        order.setProductId(501L);
        order.setQuantity(3);
        order.setTotal(new BigDecimal("100.0"));
        order.setStatus(OrderStatus.PLACED);
        return order;
    }

    public static Product aProduct() {
        Product product = new Product();
        product.setId(501L);
        product.setSku("A100");
        product.setName("Walnut");
        product.setPrice(new BigDecimal("40.0"));
        product.setStock(100);
        return product;
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    public static RequestPostProcessor jsonField(String path, Object value) {
        return request -> {
            DocumentContext body = JsonPath.parse(new String(request.getContentAsByteArray(), StandardCharsets.UTF_8));
            String changed = (value == null ? body.delete(path) : body.set(path, value)).jsonString();
            request.setContent(changed.getBytes(StandardCharsets.UTF_8));
            request.removeHeader("Content-Length");
            return request;
        };
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW YYf2F:h4htQ 8KBBg:G12VD LMntd:ZYfNE i1dt0:tSCyv
