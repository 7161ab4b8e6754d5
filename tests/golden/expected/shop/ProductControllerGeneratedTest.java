package com.example.shop.product.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import com.example.shop.generated.WebTestBase;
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
import static com.example.shop.generated.Fixtures.jsonField;
import static com.example.shop.generated.Fixtures.withProductId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ProductControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asAdmin = user("alice").roles("ADMIN");
    private final RequestPostProcessor asCustomer = user("alice").roles("CUSTOMER");

    @Test
    @DisplayName("GET /products answers 200")
    void search_returnsOk() throws Exception {
        Product product = aProduct();
        product.setName("Maple");
        when(productRepository.findByNameContainingIgnoreCase("Maple")).thenReturn(List.of(product));

        mvc.perform(get("/products").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].id").value(501))
                .andExpect(jsonPath("$[0].sku").value("A100"))
                .andExpect(jsonPath("$[0].name").value("Maple"))
                .andExpect(jsonPath("$[0].price").value(40.0))
                .andExpect(jsonPath("$[0].stock").value(100))
                .andExpect(jsonPath("$[0].*", hasSize(5)));
    }

    @Test
    @DisplayName("GET /products answers 200 when there are no matching products")
    void search_whenThereAreNoMatchingProducts_returnsOk() throws Exception {
        when(productRepository.findByNameContainingIgnoreCase("Maple")).thenReturn(new ArrayList<>());

        mvc.perform(get("/products").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /products answers 200 when name is empty")
    void search_whenNameIsEmpty_returnsOk() throws Exception {
        when(productRepository.findAll()).thenReturn(List.of(aProduct()));

        mvc.perform(get("/products").param("name", ""))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$[0].name").value("Walnut"));
    }

    @Test
    @DisplayName("GET /products answers 200 when name is missing")
    void search_whenNameIsMissing_returnsOk() throws Exception {
        when(productRepository.findAll()).thenReturn(List.of(aProduct()));

        mvc.perform(get("/products"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$[0].name").value("Walnut"));
    }

    @Test
    @DisplayName("GET /products/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.of(aProduct()));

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
    @DisplayName("GET /products/{id} answers 404 when the product does not exist")
    void get_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.empty());

        mvc.perform(get("/products/{id}", 501))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 501 does not exist"));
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
        when(productRepository.save(any())).thenAnswer(call -> withProductId(call.getArgument(0)));

        mvc.perform(createRequest().with(asAdmin))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/products/501"))
                .andExpect(jsonPath("$.id").value(501))
                .andExpect(jsonPath("$.sku").value("AAA-1111"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.price").value(25.5))
                .andExpect(jsonPath("$.stock").value(0))
                .andExpect(jsonPath("$.*", hasSize(5)));

        ArgumentCaptor<Product> savedProduct = ArgumentCaptor.forClass(Product.class);
        verify(productRepository).save(savedProduct.capture());
        assertThat(savedProduct.getValue().getSku()).isEqualTo("AAA-1111");
        assertThat(savedProduct.getValue().getName()).isEqualTo("Maple");
        assertThat(savedProduct.getValue().getPrice()).isEqualByComparingTo("25.5");
        assertThat(savedProduct.getValue().getStock()).isEqualTo(0);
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
    @DisplayName("POST /products answers 409 when there is a product with that sku")
    void create_whenThereIsAProductWithThatSku_returnsConflict() throws Exception {
        when(productRepository.existsBySku("AAA-1111")).thenReturn(true);

        mvc.perform(createRequest().with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("SKU AAA-1111 is taken"));

        verify(productRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /products answers 201 when the inputs are at their upper limits")
    void create_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(productRepository.save(any())).thenAnswer(call -> withProductId(call.getArgument(0)));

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
        Product product = aProduct();
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(501))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Walnut"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(102))
                .andExpect(jsonPath("$.*", hasSize(5)));

        verify(productRepository).save(product);
        assertThat(product.getStock()).isEqualTo(102);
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
    @DisplayName("POST /products/{id}/deliveries answers 404 when the product does not exist")
    void restock_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.empty());

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 501 does not exist"));

        verify(productRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200 when the inputs are at their upper limits")
    void restock_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.of(aProduct()));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(restockRequest(501).with(asAdmin).with(jsonField("quantity", 1000))).andExpect(status().isOk());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200 when the inputs are at their lower limits")
    void restock_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.of(aProduct()));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(restockRequest(501).with(asAdmin).with(jsonField("quantity", 1))).andExpect(status().isOk());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200 when the product's stock is 4998")
    void restock_whenProductStockIs4998_returnsOk() throws Exception {
        Product product = aProduct();
        product.setStock(4998);
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.stock").value(5000));

        verify(productRepository).save(product);
        assertThat(product.getStock()).isEqualTo(5000);
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 409 when the product's stock is 4999")
    void restock_whenProductStockIs4999_returnsConflict() throws Exception {
        Product product = aProduct();
        product.setStock(4999);
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));

        mvc.perform(restockRequest(501).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("The shelf holds at most 5000 items"));

        verify(productRepository, never()).save(any());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 204")
    void delete_returnsNoContent() throws Exception {
        Product product = aProduct();
        product.setStock(0);
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));

        mvc.perform(delete("/products/{id}", 501).with(asAdmin)).andExpect(status().isNoContent());

        verify(productRepository).delete(product);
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
    @DisplayName("DELETE /products/{id} answers 404 when the product does not exist")
    void delete_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(501L)).thenReturn(Optional.empty());

        mvc.perform(delete("/products/{id}", 501).with(asAdmin))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 501 does not exist"));

        verify(productRepository, never()).delete(any());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 409 when the product's stock is 1")
    void delete_whenProductStockIs1_returnsConflict() throws Exception {
        Product product = aProduct();
        product.setStock(1);
        when(productRepository.findById(501L)).thenReturn(Optional.of(product));

        mvc.perform(delete("/products/{id}", 501).with(asAdmin))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Product 501 is still in stock"));

        verify(productRepository, never()).delete(any());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:J0Hna 1Ie1T:g1XFh ypThY:2sRvH eicm3:HznZ4 5UA5h:PAcfS qXRIW:SCAz7
// uwdh5:4VYw1 7RGM3:qWvWE QbnHt:b2LR3 Fd4rs:Da4Jx W2Ja5:JX3Oe rrUsf:Aretj
// CwkWg:1tzMc HPrna:gDKlp mt3Ew:f7ubN jgmwM:oX0Ax RMtlW:Bp23E fBJVa:dwLZe
// y3AX1:GvIiI caDt1:boQj4 KWRqA:tSM0V hj2sc:NPRjl 6wcHd:UbYHk wuBdj:LMTaa
// dfOtg:5rfHq butB5:nKQff XDhzJ:PFE4O O5ThC:s1z3E GP11E:ojelg WoMbX:9KUMD
// LorUz:aeMvu jjU1l:aTHuU 94ZZl:06ArY
