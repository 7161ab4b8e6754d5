package com.example.shop.product.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import com.example.shop.error.ConflictException;
import com.example.shop.error.NotFoundException;
import com.example.shop.generated.WebTestBase;
import com.example.shop.product.NewProduct;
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
import static com.example.shop.generated.Fixtures.jsonField;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ProductControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asAdmin = user("alice").roles("ADMIN");
    private final RequestPostProcessor asCustomer = user("alice").roles("CUSTOMER");

    @Test
    @DisplayName("GET /products answers 200")
    void search_returnsOk() throws Exception {
        when(productService.search("Maple")).thenReturn(List.of(aProduct()));

        mvc.perform(get("/products").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].id").value(501))
                .andExpect(jsonPath("$[0].sku").value("A100"))
                .andExpect(jsonPath("$[0].name").value("Walnut"))
                .andExpect(jsonPath("$[0].price").value(40.0))
                .andExpect(jsonPath("$[0].stock").value(100))
                .andExpect(jsonPath("$[0].*", hasSize(5)));
    }

    @Test
    @DisplayName("GET /products answers 200 when there are no products")
    void search_whenThereAreNoProducts_returnsOk() throws Exception {
        when(productService.search("Maple")).thenReturn(new ArrayList<>());

        mvc.perform(get("/products").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /products/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(productService.get(501L)).thenReturn(aProduct());

        mvc.perform(get("/products/{id}", 501))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(501))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Walnut"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100))
                .andExpect(jsonPath("$.*", hasSize(5)));
    }

    @Test
    @DisplayName("GET /products/{id} answers 200 when the product does not exist")
    void get_whenProductDoesNotExist_returnsOk() throws Exception {
        when(productService.get(501L)).thenReturn(null);

        mvc.perform(get("/products/{id}", 501))
                .andExpect(status().isOk())
                .andExpect(content().string(""));
    }

    @Test
    @DisplayName("GET /products/{id} answers 404 when get throws NotFoundException")
    void get_whenGetThrowsNotFoundException_returnsNotFound() throws Exception {
        when(productService.get(501L)).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(get("/products/{id}", 501))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

    private MockHttpServletRequestBuilder createRequest() {
        return post("/products")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                        """);
    }

    @Test
    @DisplayName("POST /products answers 201")
    void create_returnsCreated() throws Exception {
        when(productService.create(any())).thenReturn(aProduct());

        mvc.perform(createRequest().with(asAdmin))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/products/501"))
                .andExpect(jsonPath("$.id").value(501))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Walnut"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100))
                .andExpect(jsonPath("$.*", hasSize(5)));

        ArgumentCaptor<NewProduct> passedNewProduct = ArgumentCaptor.forClass(NewProduct.class);
        verify(productService).create(passedNewProduct.capture());
        assertThat(passedNewProduct.getValue().sku()).isEqualTo("AAA-1111");
        assertThat(passedNewProduct.getValue().name()).isEqualTo("Maple");
        assertThat(passedNewProduct.getValue().price()).isEqualByComparingTo("25.5");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("create_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /products answers 400 when an input is invalid")
    void create_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value, String expectedDetail) throws Exception {
        mvc.perform(createRequest().with(asAdmin).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value(expectedDetail));
    }

    static Stream<Arguments> create_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("sku is malformed", "sku", "AAA-111!", "Invalid sku"),
                Arguments.of("sku is missing", "sku", null, "Invalid sku"),
                Arguments.of("name is blank", "name", " ", "Invalid name"),
                Arguments.of("name is too long", "name", "a".repeat(81), "Invalid name"),
                Arguments.of("price is too small", "price", -0.99, "Invalid price"),
                Arguments.of("price has too many digits", "price", 1000000.0, "Invalid price"),
                Arguments.of("price is missing", "price", null, "Invalid price"));
    }

    @Test
    @DisplayName("POST /products answers 401 when the caller is anonymous")
    void create_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(createRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /products answers 403 when the caller lacks the role")
    void create_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(createRequest().with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /products answers 409 when create throws ConflictException")
    void create_whenCreateThrowsConflictException_returnsConflict() throws Exception {
        when(productService.create(any())).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(createRequest().with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /products answers 201 when the inputs are at their upper limits")
    void create_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(productService.create(any())).thenReturn(aProduct());

        mvc.perform(createRequest().with(asAdmin).with(jsonField("name", "a".repeat(80))))
                .andExpect(status().isCreated());
    }

    private MockHttpServletRequestBuilder restockRequest(Object id) {
        return post("/products/{id}/deliveries", id)
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"quantity": 2}
                        """);
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200")
    void restock_returnsOk() throws Exception {
        when(productService.restock(501L, 2)).thenReturn(aProduct());

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(501))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Walnut"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100))
                .andExpect(jsonPath("$.*", hasSize(5)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("restock_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /products/{id}/deliveries answers 400 when an input is invalid")
    void restock_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(restockRequest(501).with(asAdmin).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid quantity"));
    }

    static Stream<Arguments> restock_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("quantity is too small", "quantity", 0),
                Arguments.of("quantity is too large", "quantity", 1001));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 401 when the caller is anonymous")
    void restock_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(restockRequest(501)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 403 when the caller lacks the role")
    void restock_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(restockRequest(501).with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 409 when restock throws ConflictException")
    void restock_whenRestockThrowsConflictException_returnsConflict() throws Exception {
        when(productService.restock(501L, 2)).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 404 when restock throws NotFoundException")
    void restock_whenRestockThrowsNotFoundException_returnsNotFound() throws Exception {
        when(productService.restock(501L, 2)).thenThrow(new NotFoundException("premium", 128L));

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200 when the inputs are at their upper limits")
    void restock_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(productService.restock(501L, 1000)).thenReturn(aProduct());

        mvc.perform(restockRequest(501).with(asAdmin).with(jsonField("quantity", 1000))).andExpect(status().isOk());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200 when the inputs are at their lower limits")
    void restock_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(productService.restock(501L, 1)).thenReturn(aProduct());

        mvc.perform(restockRequest(501).with(asAdmin).with(jsonField("quantity", 1))).andExpect(status().isOk());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 204")
    void delete_returnsNoContent() throws Exception {
        mvc.perform(delete("/products/{id}", 501).with(asAdmin)).andExpect(status().isNoContent());

        verify(productService).delete(501L);
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 401 when the caller is anonymous")
    void delete_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(delete("/products/{id}", 501)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 403 when the caller lacks the role")
    void delete_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(delete("/products/{id}", 501).with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 409 when delete throws ConflictException")
    void delete_whenDeleteThrowsConflictException_returnsConflict() throws Exception {
        doThrow(new ConflictException("Something went wrong")).when(productService).delete(501L);

        mvc.perform(delete("/products/{id}", 501).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 404 when delete throws NotFoundException")
    void delete_whenDeleteThrowsNotFoundException_returnsNotFound() throws Exception {
        doThrow(new NotFoundException("premium", 128L)).when(productService).delete(501L);

        mvc.perform(delete("/products/{id}", 501).with(asAdmin))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 128 does not exist"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:J0Hna 1Ie1T:g1XFh ypThY:2sRvH eicm3:NlRHW I4hq6:G9qn4 7RGM3:Aspbr
// IVguR:y22oI tDY5H:NhPVt Fd4rs:Da4Jx W2Ja5:Ab6JV rrUsf:Aretj CwkWg:1tzMc
// HPrna:gDKlp mt3Ew:f7ubN vjQdC:xucCJ RMtlW:wQ0bn fBJVa:dwLZe y3AX1:3VKtq
// caDt1:boQj4 KWRqA:tSM0V hj2sc:NPRjl 6wcHd:UbYHk TMQ5o:MSmKT KO0I9:6chTD
// dfOtg:i09AQ butB5:m0nUI GP11E:yMKvY WoMbX:9KUMD LorUz:aeMvu 6rshN:vmVeY
// U2Jn3:hbJ8B
