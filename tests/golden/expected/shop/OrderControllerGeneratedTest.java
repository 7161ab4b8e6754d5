package com.example.shop.order.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import com.example.shop.generated.WebTestBase;
import com.example.shop.order.Order;
import com.example.shop.order.OrderStatus;
import com.example.shop.product.Product;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.shop.generated.Fixtures.aProduct;
import static com.example.shop.generated.Fixtures.anOrder;
import static com.example.shop.generated.Fixtures.jsonField;
import static com.example.shop.generated.Fixtures.withOrderId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class OrderControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asAdmin = user("alice").roles("ADMIN");
    private final RequestPostProcessor asCustomer = user("alice").roles("CUSTOMER");
    private final RequestPostProcessor asOtherCustomer = user("bob").roles("CUSTOMER");
    private final ArgumentCaptor<Order> savedOrder = ArgumentCaptor.forClass(Order.class);

    private MockHttpServletRequestBuilder placeRequest() {
        return post("/orders")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"productId": 501, "quantity": 2, "coupon": "WELCOME10"}
                        """);
    }

    @Test
    @DisplayName("POST /orders answers 201")
    void place_returnsCreated() throws Exception {
        Product product = aProduct();
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/orders/776"))
                .andExpect(jsonPath("$.id").value(776))
                .andExpect(jsonPath("$.customer").value("alice"))
                .andExpect(jsonPath("$.productId").value(501))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.total").value(72.0))
                .andExpect(jsonPath("$.status").value("PLACED"))
                .andExpect(jsonPath("$.*", hasSize(6)));

        verify(productRepository).save(product);
        verify(orderRepository).save(savedOrder.capture());
        assertThat(savedOrder.getValue().getCustomer()).isEqualTo("alice");
        assertThat(savedOrder.getValue().getProductId()).isEqualTo(501L);
        assertThat(savedOrder.getValue().getQuantity()).isEqualTo(2);
        assertThat(savedOrder.getValue().getTotal()).isEqualByComparingTo("72.00");
        assertThat(savedOrder.getValue().getStatus()).isEqualTo(OrderStatus.PLACED);
        assertThat(product.getStock()).isEqualTo(98);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("place_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /orders answers 400 when an input is invalid")
    void place_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value, String expectedDetail) throws Exception {
        mvc.perform(placeRequest().with(asCustomer).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value(expectedDetail));
    }

    static Stream<Arguments> place_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("productId is missing", "productId", null, "Invalid productId"),
                Arguments.of("quantity is too small", "quantity", 0, "Invalid quantity"),
                Arguments.of("quantity is too large", "quantity", 101, "Invalid quantity"),
                Arguments.of("coupon is too long", "coupon", "a".repeat(21), "Invalid coupon"));
    }

    @Test
    @DisplayName("POST /orders answers 401 when the caller is anonymous")
    void place_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(placeRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /orders answers 409 when there is an order with that customer")
    void place_whenThereIsAnOrderWithThatCustomer_returnsConflict() throws Exception {
        when(orderRepository.existsByCustomer("alice")).thenReturn(true);

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("This coupon is for a first order only"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders answers 404 when the product does not exist")
    void place_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.empty());

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 501 does not exist"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders answers 201 when the inputs are at their upper limits")
    void place_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.of(aProduct()));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer).with(jsonField("quantity", 100))).andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /orders answers 201 when the inputs are at their lower limits")
    void place_whenInputsAreAtTheirLowerLimits_returnsCreated() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.of(aProduct()));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer).with(jsonField("quantity", 1))).andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /orders answers 201 when quantity is 10")
    void place_whenQuantityIs10_returnsCreated() throws Exception {
        Product product = aProduct();
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer).with(jsonField("quantity", 10)))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.quantity").value(10))
                .andExpect(jsonPath("$.total").value(340.0));

        verify(productRepository).save(product);
        verify(orderRepository).save(savedOrder.capture());
        assertThat(savedOrder.getValue().getQuantity()).isEqualTo(10);
        assertThat(savedOrder.getValue().getTotal()).isEqualByComparingTo("340.00");
        assertThat(product.getStock()).isEqualTo(90);
    }

    @Test
    @DisplayName("POST /orders answers 201 when the product's stock is 2")
    void place_whenProductStockIs2_returnsCreated() throws Exception {
        Product product = aProduct();
        product.setStock(2);
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").value(776));

        verify(productRepository).save(product);
        assertThat(product.getStock()).isEqualTo(0);
    }

    @Test
    @DisplayName("POST /orders answers 409 when the product's stock is 1")
    void place_whenProductStockIs1_returnsConflict() throws Exception {
        Product product = aProduct();
        product.setStock(1);
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("Only 1 of Walnut left"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders answers 409 when coupon is \"new-coupon\"")
    void place_whenCouponIsNewCoupon_returnsConflict() throws Exception {
        mvc.perform(placeRequest().with(asCustomer).with(jsonField("coupon", "new-coupon")))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("This coupon is not valid"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders answers 201 when coupon is missing")
    void place_whenCouponIsMissing_returnsCreated() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.of(aProduct()));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer).with(jsonField("coupon", null)))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.total").value(80.0));

        verify(orderRepository).save(savedOrder.capture());
        assertThat(savedOrder.getValue().getTotal()).isEqualByComparingTo("80.00");
    }

    @Test
    @DisplayName("POST /orders answers 201 when quantity is 9")
    void place_whenQuantityIs9_returnsCreated() throws Exception {
        Product product = aProduct();
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));
        when(orderRepository.save(any())).thenAnswer(call -> withOrderId(call.getArgument(0)));

        mvc.perform(placeRequest().with(asCustomer).with(jsonField("quantity", 9)))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.quantity").value(9))
                .andExpect(jsonPath("$.total").value(324.0));

        verify(productRepository).save(product);
        verify(orderRepository).save(savedOrder.capture());
        assertThat(savedOrder.getValue().getQuantity()).isEqualTo(9);
        assertThat(savedOrder.getValue().getTotal()).isEqualByComparingTo("324.00");
        assertThat(product.getStock()).isEqualTo(91);
    }

    @Test
    @DisplayName("GET /orders answers 200")
    void list_returnsOk() throws Exception {
        when(orderRepository.findByCustomer("alice")).thenReturn(List.of(anOrder()));

        mvc.perform(get("/orders").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].id").value(776))
                .andExpect(jsonPath("$[0].customer").value("alice"))
                .andExpect(jsonPath("$[0].productId").value(501))
                .andExpect(jsonPath("$[0].quantity").value(3))
                .andExpect(jsonPath("$[0].total").value(100.0))
                .andExpect(jsonPath("$[0].status").value("PLACED"))
                .andExpect(jsonPath("$[0].*", hasSize(6)));
    }

    @Test
    @DisplayName("GET /orders answers 401 when the caller is anonymous")
    void list_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/orders")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /orders answers 200 when there are no matching orders")
    void list_whenThereAreNoMatchingOrders_returnsOk() throws Exception {
        when(orderRepository.findByCustomer("alice")).thenReturn(new ArrayList<>());

        mvc.perform(get("/orders").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /orders/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}", 776).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(776))
                .andExpect(jsonPath("$.customer").value("alice"))
                .andExpect(jsonPath("$.productId").value(501))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.total").value(100.0))
                .andExpect(jsonPath("$.status").value("PLACED"))
                .andExpect(jsonPath("$.*", hasSize(6)));
    }

    @Test
    @DisplayName("GET /orders/{id} answers 401 when the caller is anonymous")
    void get_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/orders/{id}", 776)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /orders/{id} answers 403 when the caller is someone else")
    void get_whenCallerIsSomeoneElse_returnsForbidden() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}", 776).with(asOtherCustomer))
                .andExpect(status().isForbidden())
                .andExpect(jsonPath("$.title").value("Forbidden"))
                .andExpect(jsonPath("$.status").value(403))
                .andExpect(jsonPath("$.detail").value("Order 776 belongs to another customer"));
    }

    @Test
    @DisplayName("GET /orders/{id} answers 404 when the order does not exist")
    void get_whenOrderDoesNotExist_returnsNotFound() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.empty());

        mvc.perform(get("/orders/{id}", 776).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Order 776 does not exist"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 200")
    void instalments_returnsOk() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "2"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.months").value(2))
                .andExpect(jsonPath("$.monthlyAmount").value(50.0))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 401 when the caller is anonymous")
    void instalments_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/orders/{id}/instalments", 776).param("months", "2")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 403 when the caller is someone else")
    void instalments_whenCallerIsSomeoneElse_returnsForbidden() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asOtherCustomer).param("months", "2"))
                .andExpect(status().isForbidden())
                .andExpect(jsonPath("$.title").value("Forbidden"))
                .andExpect(jsonPath("$.status").value(403))
                .andExpect(jsonPath("$.detail").value("Order 776 belongs to another customer"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 404 when the order does not exist")
    void instalments_whenOrderDoesNotExist_returnsNotFound() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.empty());

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "2"))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Order 776 does not exist"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 200 when months is 12")
    void instalments_whenMonthsIs12_returnsOk() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "12"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.months").value(12))
                .andExpect(jsonPath("$.monthlyAmount").value(8.34));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 409 when months is -1")
    void instalments_whenMonthsIsMinus1_returnsConflict() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "-1"))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("An order is paid within 12 months"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 409 when months is 13")
    void instalments_whenMonthsIs13_returnsConflict() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "13"))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("An order is paid within 12 months"));
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 200")
    void cancel_returnsOk() throws Exception {
        Order order = anOrder();
        Product product = aProduct();
        when(orderRepository.findById(776L)).thenReturn(Optional.of(order));
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(orderRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(776))
                .andExpect(jsonPath("$.customer").value("alice"))
                .andExpect(jsonPath("$.productId").value(501))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.total").value(100.0))
                .andExpect(jsonPath("$.status").value("CANCELLED"))
                .andExpect(jsonPath("$.*", hasSize(6)));

        verify(productRepository).save(product);
        verify(orderRepository).save(order);
        assertThat(order.getStatus()).isEqualTo(OrderStatus.CANCELLED);
        assertThat(product.getStock()).isEqualTo(103);
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 401 when the caller is anonymous")
    void cancel_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/orders/{id}/cancel", 776)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 403 when the caller is someone else")
    void cancel_whenCallerIsSomeoneElse_returnsForbidden() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.of(anOrder()));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asOtherCustomer))
                .andExpect(status().isForbidden())
                .andExpect(jsonPath("$.title").value("Forbidden"))
                .andExpect(jsonPath("$.status").value(403))
                .andExpect(jsonPath("$.detail").value("Order 776 belongs to another customer"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 404 when the order does not exist")
    void cancel_whenOrderDoesNotExist_returnsNotFound() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.empty());

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Order 776 does not exist"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 409 when the order's status is SHIPPED")
    void cancel_whenOrderStatusIsShipped_returnsConflict() throws Exception {
        Order order = anOrder();
        order.setStatus(OrderStatus.SHIPPED);
        when(orderRepository.findById(776L)).thenReturn(Optional.of(order));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Order 776 has already shipped"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 409 when the order's status is CANCELLED")
    void cancel_whenOrderStatusIsCancelled_returnsConflict() throws Exception {
        Order order = anOrder();
        order.setStatus(OrderStatus.CANCELLED);
        when(orderRepository.findById(776L)).thenReturn(Optional.of(order));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("Order 776 was cancelled"));

        verify(productRepository, never()).save(any());
        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 200")
    void ship_returnsOk() throws Exception {
        Order order = anOrder();
        when(orderRepository.findById(776L)).thenReturn(Optional.of(order));
        when(orderRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(776))
                .andExpect(jsonPath("$.customer").value("alice"))
                .andExpect(jsonPath("$.productId").value(501))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.total").value(100.0))
                .andExpect(jsonPath("$.status").value("SHIPPED"))
                .andExpect(jsonPath("$.*", hasSize(6)));

        verify(orderRepository).save(order);
        assertThat(order.getStatus()).isEqualTo(OrderStatus.SHIPPED);
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 401 when the caller is anonymous")
    void ship_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/orders/{id}/ship", 776)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 403 when the caller lacks the role")
    void ship_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(post("/orders/{id}/ship", 776).with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 404 when the order does not exist")
    void ship_whenOrderDoesNotExist_returnsNotFound() throws Exception {
        when(orderRepository.findById(776L)).thenReturn(Optional.empty());

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Order 776 does not exist"));

        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 409 when the order's status is SHIPPED")
    void ship_whenOrderStatusIsShipped_returnsConflict() throws Exception {
        Order order = anOrder();
        order.setStatus(OrderStatus.SHIPPED);
        when(orderRepository.findById(776L)).thenReturn(Optional.of(order));

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Order 776 has already shipped"));

        verify(orderRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 409 when the order's status is CANCELLED")
    void ship_whenOrderStatusIsCancelled_returnsConflict() throws Exception {
        Order order = anOrder();
        order.setStatus(OrderStatus.CANCELLED);
        when(orderRepository.findById(776L)).thenReturn(Optional.of(order));

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("Order 776 was cancelled"));

        verify(orderRepository, never()).save(any());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:uQrjI 1Ie1T:g1XFh ypThY:2sRvH Q2IXu:aMfgN GzyJq:VgSBW Ky0n1:MLbtn
// mBEzJ:pVRfC Ur4cK:dJDon UD0Z1:7a5bW yHkBx:7Ziwb uyE8z:GSSh1 Oamdl:3kpGm
// HQKLu:FwZJs dbFtd:OLNjU 5esYa:vWGRi uz078:AD30O LJeiD:y1tkf ydMX7:6U5Ga
// 1hdtu:KX1hr WDsAu:mUBVn qh59I:kC4D9 x1YQ7:ogLvh WuizU:ywc5E 7RGM3:r8aBT
// WPpcQ:Ta4gq sk1EI:GdFWU cU5yf:c8xtV 1M51o:jlxA8 8UZeC:Ylyht kVsZJ:440cC
// Tq4Zj:GTwCt DrWAx:Zbop9 POeer:KvQ4N 2UZbE:pVkB3 49Ylq:f32f9 ApcMi:QFtn5
// ZtcUZ:5gik3 Ldxjx:JtfPI dSYvo:E7DDP 2vUN0:uIFiH sQWUm:3frs7 7dRh0:zRtVZ
// VAzlG:lJ5rb 6jU71:DeSPv lLIzg:wj24a iATZs:YaiOD
