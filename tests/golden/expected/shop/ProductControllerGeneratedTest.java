package com.example.shop.product.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import com.example.shop.SecurityConfig;
import com.example.shop.product.Product;
import com.example.shop.product.ProductController;
import com.example.shop.product.ProductRepository;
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

@WebMvcTest(ProductController.class)
@Import({SecurityConfig.class, ProductService.class})
@TestPropertySource(properties = "shop.demo-password=made-up-demo-password-03d0")
class ProductControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private ProductRepository productRepository;

    @Test
    @DisplayName("GET /products answers 200")
    void search_returnsOk() throws Exception {
        when(productRepository.findByNameContainingIgnoreCase("Maple")).thenReturn(List.of(aProduct()));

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
                .andExpect(jsonPath("$[0].id").value(7));
    }

    @Test
    @DisplayName("GET /products answers 200 when name is missing")
    void search_whenNameIsMissing_returnsOk() throws Exception {
        when(productRepository.findAll()).thenReturn(List.of(aProduct()));

        mvc.perform(get("/products"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$[0].id").value(7));
    }

    @Test
    @DisplayName("GET /products/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(productRepository.findById(7L)).thenReturn(Optional.of(aProduct()));

        mvc.perform(get("/products/{id}", 7))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Willow"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.stock").value(100));
    }

    @Test
    @DisplayName("GET /products/{id} answers 404 when the product does not exist")
    void get_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(7L)).thenReturn(Optional.empty());

        mvc.perform(get("/products/{id}", 7))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 7 does not exist"));
    }

    @Test
    @DisplayName("POST /products answers 201")
    void create_returnsCreated() throws Exception {
        when(productRepository.save(any())).thenAnswer(call -> withProductId(call.getArgument(0)));

        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/products/7"))
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("AAA-1111"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.price").value(25.5))
                .andExpect(jsonPath("$.stock").value(0));

        verify(productRepository).existsBySku("AAA-1111");
        ArgumentCaptor<Product> savedProduct = ArgumentCaptor.forClass(Product.class);
        verify(productRepository).save(savedProduct.capture());
        assertThat(savedProduct.getValue().getSku()).isEqualTo("AAA-1111");
        assertThat(savedProduct.getValue().getName()).isEqualTo("Maple");
        assertThat(savedProduct.getValue().getPrice()).isEqualByComparingTo("25.5");
        assertThat(savedProduct.getValue().getStock()).isEqualTo(0);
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
    @DisplayName("POST /products answers 409 when existsBySku returns true")
    void create_whenExistsBySkuReturnsTrue_returnsConflict() throws Exception {
        when(productRepository.existsBySku("AAA-1111")).thenReturn(true);

        mvc.perform(post("/products")
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"sku": "AAA-1111", "name": "Maple", "price": 25.5}
                                """))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("SKU AAA-1111 is taken"));

        verify(productRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200")
    void restock_returnsOk() throws Exception {
        when(productRepository.findById(7L)).thenReturn(Optional.of(aProduct()));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));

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
                .andExpect(jsonPath("$.stock").value(102));

        ArgumentCaptor<Product> savedProduct = ArgumentCaptor.forClass(Product.class);
        verify(productRepository).save(savedProduct.capture());
        assertThat(savedProduct.getValue().getId()).isEqualTo(7L);
        assertThat(savedProduct.getValue().getStock()).isEqualTo(102);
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
    @DisplayName("POST /products/{id}/deliveries answers 404 when the product does not exist")
    void restock_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(7L)).thenReturn(Optional.empty());

        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 7 does not exist"));

        verify(productRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 200 when the product's stock is 4998")
    void restock_whenProductStockIs4998_returnsOk() throws Exception {
        Product product = aProduct();
        product.setStock(4998);
        when(productRepository.findById(7L)).thenReturn(Optional.of(product));
        when(productRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.stock").value(5000));

        ArgumentCaptor<Product> savedProduct = ArgumentCaptor.forClass(Product.class);
        verify(productRepository).save(savedProduct.capture());
        assertThat(savedProduct.getValue().getStock()).isEqualTo(5000);
    }

    @Test
    @DisplayName("POST /products/{id}/deliveries answers 409 when the product's stock is 4999")
    void restock_whenProductStockIs4999_returnsConflict() throws Exception {
        Product product = aProduct();
        product.setStock(4999);
        when(productRepository.findById(7L)).thenReturn(Optional.of(product));

        mvc.perform(post("/products/{id}/deliveries", 7)
                        .with(user("alice").roles("ADMIN"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"quantity": 2}
                                """))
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
        when(productRepository.findById(7L)).thenReturn(Optional.of(product));

        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("ADMIN")))
                .andExpect(status().isNoContent());

        ArgumentCaptor<Product> deletedProduct = ArgumentCaptor.forClass(Product.class);
        verify(productRepository).delete(deletedProduct.capture());
        assertThat(deletedProduct.getValue().getId()).isEqualTo(7L);
        assertThat(deletedProduct.getValue().getStock()).isEqualTo(0);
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
    @DisplayName("DELETE /products/{id} answers 404 when the product does not exist")
    void delete_whenProductDoesNotExist_returnsNotFound() throws Exception {
        when(productRepository.findById(7L)).thenReturn(Optional.empty());

        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("ADMIN")))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Product 7 does not exist"));

        verify(productRepository, never()).delete(any());
    }

    @Test
    @DisplayName("DELETE /products/{id} answers 409 when the product's stock is 100")
    void delete_whenProductStockIs100_returnsConflict() throws Exception {
        when(productRepository.findById(7L)).thenReturn(Optional.of(aProduct()));

        mvc.perform(delete("/products/{id}", 7).with(user("alice").roles("ADMIN")))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Product 7 is still in stock"));

        verify(productRepository, never()).delete(any());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:P7j0s XAeyc:W45KK 6IhG8:z2yXX eicm3:IsImn uRBTN:VQxhR qXRIW:AaAwx
// uwdh5:RLsWi 7RGM3:3hpLS QbnHt:AMYws W2Ja5:Ds8sq 6ioGI:COUMe jgUCD:9HjI8
// FWmvh:YImoW DVSkf:ktcOj WQfXN:gKS0k rRAss:InINQ tdwJV:5y3Fc HPrna:jbvki
// mt3Ew:mZSDz 8vHGe:2Frer y3AX1:HJSah tY3wH:ytjhY T4NnU:fQsXY hj2sc:Xt4gg
// 6wcHd:4MDjZ wuBdj:elJs3 XDhzJ:tFhfz O5ThC:OrGm2 GP11E:bBgVa WoMbX:RoqBO
// LorUz:VPszQ jjU1l:J5uRr f9nb4:ZimfS
