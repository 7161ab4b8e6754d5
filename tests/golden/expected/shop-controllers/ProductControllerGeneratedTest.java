package com.example.shop.product.generated;

import java.util.ArrayList;
import java.util.List;

import com.example.shop.SecurityConfig;
import com.example.shop.error.ConflictException;
import com.example.shop.error.NotFoundException;
import com.example.shop.product.NewProduct;
import com.example.shop.product.ProductController;
import com.example.shop.product.ProductService;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.shop.generated.Fixtures.aProduct;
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

@WebMvcTest(ProductController.class)
@Import(SecurityConfig.class)
@TestPropertySource(properties = "shop.demo-password=made-up-demo-password-03d0")
class ProductControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private ProductService productService;

    @Test
    @DisplayName("GET /products answers 200")
    void search_returnsOk() throws Exception {
        when(productService.search("Maple")).thenReturn(List.of(aProduct()));

        mvc.perform(get("/products").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].id").value(7))
                .andExpect(jsonPath("$[0].sku").value("A100"))
                .andExpect(jsonPath("$[0].name").value("Willow"))
                .andExpect(jsonPath("$[0].price").value(40.0))
                .andExpect(jsonPath("$[0].stock").value(100));
    }

    @Test
    @DisplayName("GET /products answers 200 when the product list is empty")
    void search_whenProductListIsEmpty_returnsOk() throws Exception {
        when(productService.search("Maple")).thenReturn(new ArrayList<>());

        mvc.perform(get("/products").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /products/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(productService.get(7L)).thenReturn(aProduct());

        mvc.perform(get("/products/{id}", 7))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Willow"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100));
    }

    @Test
    @DisplayName("GET /products/{id} answers 200 when the product does not exist")
    void get_whenProductDoesNotExist_returnsOk() throws Exception {
        when(productService.get(7L)).thenReturn(null);

        mvc.perform(get("/products/{id}", 7))
                .andExpect(status().isOk())
                .andExpect(content().string(""));
    }

    @Test
    @DisplayName("GET /products/{id} answers 404 when get throws NotFoundException")
    void get_whenGetThrowsNotFoundException_returnsNotFound() throws Exception {
        when(productService.get(7L)).thenThrow(new NotFoundException("premium", 7L));

        mvc.perform(get("/products/{id}", 7))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 7 does not exist"));
    }

    @Test
    @DisplayName("POST /products answers 201")
    void create_returnsCreated() throws Exception {
        when(productService.create(any())).thenReturn(aProduct());

        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/products/7"))
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Willow"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100));

        ArgumentCaptor<NewProduct> passedNewProduct = ArgumentCaptor.forClass(NewProduct.class);
        verify(productService).create(passedNewProduct.capture());
        assertThat(passedNewProduct.getValue().sku()).isEqualTo("AAA-1111");
        assertThat(passedNewProduct.getValue().name()).isEqualTo("Maple");
        assertThat(passedNewProduct.getValue().price()).isEqualByComparingTo("25.5");
    }

    @Test
    @DisplayName("POST /products answers 400 when sku is malformed")
    void create_whenSkuIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-111!", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid sku"));
    }

    @Test
    @DisplayName("POST /products answers 400 when sku is missing")
    void create_whenSkuIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid sku"));
    }

    @Test
    @DisplayName("POST /products answers 400 when name is empty")
    void create_whenNameIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "", "price": 25.5}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid name"));
    }

    @Test
    @DisplayName("POST /products answers 400 when name is too long")
    void create_whenNameIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "<many>", "price": 25.5}
                                """.replace("<many>", "a".repeat(81))))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid name"));
    }

    @Test
    @DisplayName("POST /products answers 400 when price is too small")
    void create_whenPriceIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": -0.99}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid price"));
    }

    @Test
    @DisplayName("POST /products answers 400 when price has too many digits")
    void create_whenPriceHasTooManyDigits_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 1000000.0}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid price"));
    }

    @Test
    @DisplayName("POST /products answers 400 when price is missing")
    void create_whenPriceIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid price"));
    }

    @Test
    @DisplayName("POST /products answers 401 when the caller is anonymous")
    void create_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/products")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /products answers 403 when the caller lacks the role")
    void create_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(post("/products")
                        .with(user("alice").roles("CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /products answers 409 when create throws ConflictException")
    void create_whenCreateThrowsConflictException_returnsConflict() throws Exception {
        when(productService.create(any())).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200")
    void restock_returnsOk() throws Exception {
        when(productService.restock(7L, 2)).thenReturn(aProduct());

        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Willow"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 400 when quantity is too small")
    void restock_whenQuantityIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 0}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid quantity"));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 400 when quantity is too large")
    void restock_whenQuantityIsTooLarge_returnsBadRequest() throws Exception {
        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 1001}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid quantity"));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 401 when the caller is anonymous")
    void restock_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/products/{id}/deliveries", 7)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 403 when the caller lacks the role")
    void restock_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 409 when restock throws ConflictException")
    void restock_whenRestockThrowsConflictException_returnsConflict() throws Exception {
        when(productService.restock(7L, 2)).thenThrow(new ConflictException("Something went wrong"));

        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 404 when restock throws NotFoundException")
    void restock_whenRestockThrowsNotFoundException_returnsNotFound() throws Exception {
        when(productService.restock(7L, 2)).thenThrow(new NotFoundException("premium", 7L));

        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 7 does not exist"));
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 204")
    void delete_returnsNoContent() throws Exception {
        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("ADMIN")))
                .andExpect(status().isNoContent());

        verify(productService).delete(7L);
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 401 when the caller is anonymous")
    void delete_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(delete("/products/{id}", 7))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 403 when the caller lacks the role")
    void delete_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("CUSTOMER")))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 409 when delete throws ConflictException")
    void delete_whenDeleteThrowsConflictException_returnsConflict() throws Exception {
        doThrow(new ConflictException("Something went wrong")).when(productService).delete(7L);

        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("ADMIN")))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Something went wrong"));
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 404 when delete throws NotFoundException")
    void delete_whenDeleteThrowsNotFoundException_returnsNotFound() throws Exception {
        doThrow(new NotFoundException("premium", 7L)).when(productService).delete(7L);

        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("ADMIN")))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("premium 7 does not exist"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:FrqqJ XAeyc:W45KK 9aikM:VvNS6 eicm3:opr4b uRBTN:CCOLi 7RGM3:YHZNc
// IVguR:672t3 tDY5H:ycfZm W2Ja5:cbe6S 6ioGI:COUMe jgUCD:9HjI8 FWmvh:YImoW
// DVSkf:ktcOj WQfXN:gKS0k rRAss:InINQ tdwJV:5y3Fc HPrna:jbvki mt3Ew:mZSDz
// vjQdC:lIdcl y3AX1:tN0hD tY3wH:ytjhY T4NnU:fQsXY hj2sc:Xt4gg 6wcHd:4MDjZ
// TMQ5o:HwkJA KO0I9:SBrtE GP11E:bS1xH WoMbX:RoqBO LorUz:VPszQ 6rshN:pSb0r
// U2Jn3:R09JC
