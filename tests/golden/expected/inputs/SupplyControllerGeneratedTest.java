package com.example.inputs.boundary.generated;

import java.util.ArrayList;
import java.util.List;

import com.example.inputs.boundary.ManualStore;
import com.example.inputs.boundary.SupplyController;
import com.example.inputs.boundary.SupplyService;
import com.example.inputs.boundary.SupplyService.Offer;
import com.example.inputs.boundary.SupplyService.Parcel;
import com.example.inputs.web.ShelfConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.Answers;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.web.client.RestTemplateBuilder;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClient.Builder;
import org.springframework.web.client.RestClient.RequestHeadersSpec;
import org.springframework.web.client.RestClient.RequestHeadersUriSpec;
import org.springframework.web.client.RestClient.ResponseSpec;
import org.springframework.web.client.RestTemplate;

import static com.example.inputs.generated.Fixtures.aParcel;
import static com.example.inputs.generated.Fixtures.anOffer;
import static com.example.inputs.generated.Fixtures.emptyTemporaryFolder;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {SupplyController.class, ManualStore.class, SupplyService.class,
        ShelfConverter.class})
@TestPropertySource(properties = "fixture.manual-dir=${java.io.tmpdir}/generated-test-files")
class SupplyControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private JdbcTemplate jdbcTemplate;

    @MockitoBean(answers = Answers.RETURNS_DEEP_STUBS)
    private Builder restClientBuilder;

    @MockitoBean(answers = Answers.RETURNS_DEEP_STUBS)
    private RestTemplateBuilder restTemplateBuilder;

    @Autowired
    private SupplyService supplyService;

    private final RestTemplate restTemplate = mock(RestTemplate.class);

    private final RestClient restClient = mock(RestClient.class);

    @BeforeEach
    void setUpCollaborators() {
        emptyTemporaryFolder("generated-test-files");
        ReflectionTestUtils.setField(supplyService, "supplier", restTemplate);
        ReflectionTestUtils.setField(supplyService, "carrier", restClient);
    }

    @AfterEach
    void cleanUp() {
        emptyTemporaryFolder("generated-test-files");
    }

    @Test
    @DisplayName("POST /supply/manual answers 200")
    void manual_returnsOk() throws Exception {
        mvc.perform(post("/supply/manual").param("text", "A short note"))
                .andExpect(status().isOk())
                .andExpect(content().string("first edition"));
    }

    @Test
    @DisplayName("GET /supply/stock/{sku} answers 200")
    void stock_returnsOk() throws Exception {
        doReturn(List.of(5))
                .when(jdbcTemplate).queryForList("select quantity from stock where sku = ?", Integer.class, "A100");

        mvc.perform(get("/supply/stock/{sku}", "A100"))
                .andExpect(status().isOk())
                .andExpect(content().string("plenty"));
    }

    @Test
    @DisplayName("GET /supply/stock/{sku} answers 404 when queryForList returns empty")
    void stock_whenQueryForListReturnsEmpty_returnsNotFound() throws Exception {
        doReturn(new ArrayList<>())
                .when(jdbcTemplate).queryForList("select quantity from stock where sku = ?", Integer.class, "A100");

        mvc.perform(get("/supply/stock/{sku}", "A100")).andExpect(status().isNotFound());
    }

    @Test
    @DisplayName("GET /supply/stock/{sku} still answers 200 when the entry is 3")
    void stock_whenEntryIs3_stillReturnsOk() throws Exception {
        doReturn(List.of(3))
                .when(jdbcTemplate).queryForList("select quantity from stock where sku = ?", Integer.class, "A100");

        mvc.perform(get("/supply/stock/{sku}", "A100"))
                .andExpect(status().isOk())
                .andExpect(content().string("plenty"));
    }

    @Test
    @DisplayName("GET /supply/stock/{sku} answers 200 when the entry is 2")
    void stock_whenEntryIs2_returnsOk() throws Exception {
        doReturn(List.of(2))
                .when(jdbcTemplate).queryForList("select quantity from stock where sku = ?", Integer.class, "A100");

        mvc.perform(get("/supply/stock/{sku}", "A100"))
                .andExpect(status().isOk())
                .andExpect(content().string("running low"));
    }

    @Test
    @DisplayName("GET /supply/offers/{id} answers 200")
    void offer_returnsOk() throws Exception {
        when(restTemplate.getForObject("/offers/{id}", Offer.class, 190L)).thenReturn(anOffer());

        mvc.perform(get("/supply/offers/{id}", 190))
                .andExpect(status().isOk())
                .andExpect(content().string("buy"));
    }

    @Test
    @DisplayName("GET /supply/offers/{id} answers 200 when the offer does not exist")
    void offer_whenOfferDoesNotExist_returnsOk() throws Exception {
        when(restTemplate.getForObject("/offers/{id}", Offer.class, 190L)).thenReturn(null);

        mvc.perform(get("/supply/offers/{id}", 190))
                .andExpect(status().isOk())
                .andExpect(content().string("wait"));
    }

    @Test
    @DisplayName("GET /supply/offers/{id} still answers 200 when the offer's cents is 500")
    void offer_whenOfferCentsIs500_stillReturnsOk() throws Exception {
        when(restTemplate.getForObject("/offers/{id}", Offer.class, 190L)).thenReturn(new Offer(500));

        mvc.perform(get("/supply/offers/{id}", 190))
                .andExpect(status().isOk())
                .andExpect(content().string("buy"));
    }

    @Test
    @DisplayName("GET /supply/offers/{id} answers 200 when the offer's cents is 501")
    void offer_whenOfferCentsIs501_returnsOk() throws Exception {
        when(restTemplate.getForObject("/offers/{id}", Offer.class, 190L)).thenReturn(new Offer(501));

        mvc.perform(get("/supply/offers/{id}", 190))
                .andExpect(status().isOk())
                .andExpect(content().string("wait"));
    }

    @Test
    @DisplayName("GET /supply/parcels/{id} answers 200")
    void parcel_returnsOk() throws Exception {
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(restClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/parcels/{id}", 856L);
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(aParcel()).when(responseSpec).body(Parcel.class);

        mvc.perform(get("/supply/parcels/{id}", 856))
                .andExpect(status().isOk())
                .andExpect(content().string("delivered"));
    }

    @Test
    @DisplayName("GET /supply/parcels/{id} answers 200 when the parcel is not delivered")
    void parcel_whenParcelIsNotDelivered_returnsOk() throws Exception {
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(restClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/parcels/{id}", 856L);
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(new Parcel(false)).when(responseSpec).body(Parcel.class);

        mvc.perform(get("/supply/parcels/{id}", 856))
                .andExpect(status().isOk())
                .andExpect(content().string("on its way"));
    }

    @Test
    @DisplayName("GET /supply/parcels/{id} answers 200 when the parcel is null")
    void parcel_whenParcelIsNull_returnsOk() throws Exception {
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(restClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/parcels/{id}", 856L);
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(null).when(responseSpec).body(Parcel.class);

        mvc.perform(get("/supply/parcels/{id}", 856))
                .andExpect(status().isOk())
                .andExpect(content().string("on its way"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:ByR9n XAeyc:W45KK tPXnC:jaebs O5XuA:EZJ22 0fa32:oIciA Bqfw5:ffFrw
// zslGw:kXd2G NDE1g:u8kPH OuboG:uTwGC V9udi:BxXQV IWwWN:NYanB AoebM:W6yvC
// v2YC5:4Cigx uIy6A:RlrJl Rrw6U:NykIY uftcT:x4Yc0 Bhh8E:Lf695 K55bw:LbVTG
// YMKiv:9K2Cj AG1n9:FUfP0 v4jvl:x4yEi XuXMW:LN2sd
