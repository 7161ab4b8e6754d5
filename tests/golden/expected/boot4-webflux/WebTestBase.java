package com.example.weather.generated;

import com.example.weather.AdminRoutes;
import com.example.weather.ForecastService;
import com.example.weather.Lookup;
import com.example.weather.StationController;
import com.example.weather.StationRepository;
import org.junit.jupiter.api.BeforeEach;
import org.mockito.Answers;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.reactive.function.client.WebClient.Builder;

import static org.mockito.Mockito.mock;

/** One context for all of the module's web tests, since static fields keep hold of its beans. */
@WebFluxTest
@ContextConfiguration(classes = {AdminRoutes.class, StationController.class, ForecastService.class,
        Lookup.class})
public abstract class WebTestBase {

    @Autowired
    protected WebTestClient client;

    @MockitoBean
    protected StationRepository stationRepository;

    @MockitoBean(answers = Answers.RETURNS_DEEP_STUBS)
    protected Builder webClientBuilder;

    @Autowired
    protected ForecastService forecastService;

    protected final WebClient webClient = mock(WebClient.class);

    @BeforeEach
    protected void setUpCollaborators() {
        ReflectionTestUtils.setField(forecastService, "client", webClient);
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:qGLoN cRDVk:3kokm RapAg:ZSsnq 8KfCJ:227RR 34Kjr:qSsbh BEwl6:ktfuC
// OuboG:xwCdl
