package com.example.shop.order.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import com.example.shop.error.ConflictException;
import com.example.shop.error.ForbiddenException;
import com.example.shop.error.NotFoundException;
import com.example.shop.generated.WebTestBase;
import com.example.shop.order.NewOrder;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.shop.generated.Fixtures.anInstalmentPlan;
import static com.example.shop.generated.Fixtures.anOrder;
import static com.example.shop.generated.Fixtures.jsonField;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class OrderControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asAdmin = user("alice").roles("ADMIN");
    private final RequestPostProcessor asCustomer = user("alice").roles("CUSTOMER");

    private MockHttpServletRequestBuilder placeRequest() {
        return post("/orders")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"productId": 501, "quantity": 2, "coupon": "new-coupon"}
                        """);
    }

    @Test
    @DisplayName("POST /orders answers 201")
    void place_returnsCreated() throws Exception {
        when(orderService.place(eq("alice"), any())).thenReturn(anOrder());

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/orders/776"))
                .andExpect(jsonPath("$.id").value(776))
                .andExpect(jsonPath("$.customer").value("alice"))
                .andExpect(jsonPath("$.productId").value(501))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.total").value(100.0))
                .andExpect(jsonPath("$.status").value("PLACED"))
                .andExpect(jsonPath("$.*", hasSize(6)));

        ArgumentCaptor<NewOrder> passedNewOrder = ArgumentCaptor.forClass(NewOrder.class);
        verify(orderService).place(eq("alice"), passedNewOrder.capture());
        assertThat(passedNewOrder.getValue().productId()).isEqualTo(501L);
        assertThat(passedNewOrder.getValue().quantity()).isEqualTo(2);
        assertThat(passedNewOrder.getValue().coupon()).isEqualTo("new-coupon");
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
    @DisplayName("POST /orders answers 409 when place throws ConflictException")
    void place_whenPlaceThrowsConflictException_returnsConflict() throws Exception {
        when(orderService.place(eq("alice"), any())).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /orders answers 404 when place throws NotFoundException")
    void place_whenPlaceThrowsNotFoundException_returnsNotFound() throws Exception {
        when(orderService.place(eq("alice"), any())).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(placeRequest().with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

    @Test
    @DisplayName("POST /orders answers 201 when the inputs are at their upper limits")
    void place_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(orderService.place(eq("alice"), any())).thenReturn(anOrder());

        mvc.perform(placeRequest()
                        .with(asCustomer)
                        .with(jsonField("quantity", 100))
                        .with(jsonField("coupon", "a".repeat(20))))
                .andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /orders answers 201 when the inputs are at their lower limits")
    void place_whenInputsAreAtTheirLowerLimits_returnsCreated() throws Exception {
        when(orderService.place(eq("alice"), any())).thenReturn(anOrder());

        mvc.perform(placeRequest().with(asCustomer).with(jsonField("quantity", 1))).andExpect(status().isCreated());
    }

    @Test
    @DisplayName("GET /orders answers 200")
    void list_returnsOk() throws Exception {
        when(orderService.list("alice")).thenReturn(List.of(anOrder()));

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
    @DisplayName("GET /orders answers 200 when there are no orders")
    void list_whenThereAreNoOrders_returnsOk() throws Exception {
        when(orderService.list("alice")).thenReturn(new ArrayList<>());

        mvc.perform(get("/orders").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /orders/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(orderService.get("alice", 776L)).thenReturn(anOrder());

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
    @DisplayName("GET /orders/{id} answers 200 when the order does not exist")
    void get_whenOrderDoesNotExist_returnsOk() throws Exception {
        when(orderService.get("alice", 776L)).thenReturn(null);

        mvc.perform(get("/orders/{id}", 776).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(content().string(""));
    }

    @Test
    @DisplayName("GET /orders/{id} answers 403 when get throws ForbiddenException")
    void get_whenGetThrowsForbiddenException_returnsForbidden() throws Exception {
        when(orderService.get("alice", 776L)).thenThrow(new ForbiddenException("Something went wrong"));

        mvc.perform(get("/orders/{id}", 776).with(asCustomer))
                .andExpect(status().isForbidden())
                .andExpect(jsonPath("$.title").value("Forbidden"))
                .andExpect(jsonPath("$.status").value(403))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("GET /orders/{id} answers 404 when get throws NotFoundException")
    void get_whenGetThrowsNotFoundException_returnsNotFound() throws Exception {
        when(orderService.get("alice", 776L)).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(get("/orders/{id}", 776).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 200")
    void instalments_returnsOk() throws Exception {
        when(orderService.instalments("alice", 776L, 2)).thenReturn(anInstalmentPlan());

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "2"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.months").value(3))
                .andExpect(jsonPath("$.monthlyAmount").value(40.0))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 401 when the caller is anonymous")
    void instalments_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/orders/{id}/instalments", 776).param("months", "2")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 403 when instalments throws ForbiddenException")
    void instalments_whenInstalmentsThrowsForbiddenException_returnsForbidden() throws Exception {
        when(orderService.instalments("alice", 776L, 2)).thenThrow(new ForbiddenException("Something went wrong"));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "2"))
                .andExpect(status().isForbidden())
                .andExpect(jsonPath("$.title").value("Forbidden"))
                .andExpect(jsonPath("$.status").value(403))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 409 when instalments throws ConflictException")
    void instalments_whenInstalmentsThrowsConflictException_returnsConflict() throws Exception {
        when(orderService.instalments("alice", 776L, 2)).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "2"))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("GET /orders/{id}/instalments answers 404 when instalments throws NotFoundException")
    void instalments_whenInstalmentsThrowsNotFoundException_returnsNotFound() throws Exception {
        when(orderService.instalments("alice", 776L, 2)).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(get("/orders/{id}/instalments", 776).with(asCustomer).param("months", "2"))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 200")
    void cancel_returnsOk() throws Exception {
        when(orderService.cancel("alice", 776L)).thenReturn(anOrder());

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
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
    @DisplayName("POST /orders/{id}/cancel answers 401 when the caller is anonymous")
    void cancel_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/orders/{id}/cancel", 776)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 403 when cancel throws ForbiddenException")
    void cancel_whenCancelThrowsForbiddenException_returnsForbidden() throws Exception {
        when(orderService.cancel("alice", 776L)).thenThrow(new ForbiddenException("Something went wrong"));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isForbidden())
                .andExpect(jsonPath("$.title").value("Forbidden"))
                .andExpect(jsonPath("$.status").value(403))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 409 when cancel throws ConflictException")
    void cancel_whenCancelThrowsConflictException_returnsConflict() throws Exception {
        when(orderService.cancel("alice", 776L)).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /orders/{id}/cancel answers 404 when cancel throws NotFoundException")
    void cancel_whenCancelThrowsNotFoundException_returnsNotFound() throws Exception {
        when(orderService.cancel("alice", 776L)).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(post("/orders/{id}/cancel", 776).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 200")
    void ship_returnsOk() throws Exception {
        when(orderService.ship(776L)).thenReturn(anOrder());

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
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
    @DisplayName("POST /orders/{id}/ship answers 409 when ship throws ConflictException")
    void ship_whenShipThrowsConflictException_returnsConflict() throws Exception {
        when(orderService.ship(776L)).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /orders/{id}/ship answers 404 when ship throws NotFoundException")
    void ship_whenShipThrowsNotFoundException_returnsNotFound() throws Exception {
        when(orderService.ship(776L)).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(post("/orders/{id}/ship", 776).with(asAdmin))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:uQrjI 1Ie1T:g1XFh ypThY:2sRvH Ky0n1:xf0re mBEzJ:HHNUv Ur4cK:dJDon
// UD0Z1:7a5bW yHkBx:7Ziwb oqabX:i8KvO MGNHa:Jruvx HQKLu:GwneF dbFtd:ZCcHk
// qh59I:JaTv1 x1YQ7:ogLvh cGLHG:f4xTc 7RGM3:RyfxY WPpcQ:Ta4gq J7haS:9BacE
// hSUdn:n49fr tDY5H:baDWe 1M51o:y08yf 8UZeC:Ylyht wlZfj:rPCLz KTFSN:NTuau
// gkGHE:tABo7 49Ylq:sdhsK ApcMi:QFtn5 2YSus:m52IM CTO8G:vy9cD 0iHgt:Wdz7e
// sQWUm:fzLZ5 7dRh0:zRtVZ VAzlG:lJ5rb jIXat:8GSHK nFNSW:8qY0x
