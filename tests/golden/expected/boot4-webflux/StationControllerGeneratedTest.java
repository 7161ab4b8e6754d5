package com.example.weather.generated;

import java.util.List;

import com.example.weather.ForecastService.Forecast;
import com.example.weather.Station;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.function.client.WebClient.RequestHeadersSpec;
import org.springframework.web.reactive.function.client.WebClient.RequestHeadersUriSpec;
import org.springframework.web.reactive.function.client.WebClient.ResponseSpec;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

import static com.example.weather.generated.Fixtures.aForecast;
import static com.example.weather.generated.Fixtures.aStation;
import static com.example.weather.generated.Fixtures.withJsonField;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

class StationControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /stations answers 200")
    void list_returnsOk() {
        when(stationRepository.findAll()).thenReturn(Flux.fromIterable(List.of(aStation())));

        client.get()
                .uri("/stations")
                .exchange()
                .expectStatus().isOk()
                .expectBody()
                .jsonPath("$.length()").isEqualTo(1)
                .jsonPath("$[0].id").isEqualTo("329")
                .jsonPath("$[0].name").isEqualTo("Alder")
                .jsonPath("$[0].altitude").isEqualTo(7)
                .jsonPath("$[0].length()").isEqualTo(3);
    }

    @Test
    @DisplayName("GET /stations answers 200 when there are no stations")
    void list_whenThereAreNoStations_returnsOk() {
        when(stationRepository.findAll()).thenReturn(Flux.empty());

        client.get()
                .uri("/stations")
                .exchange()
                .expectStatus().isOk()
                .expectBody()
                .jsonPath("$.length()").isEqualTo(0);
    }

    @Test
    @DisplayName("GET /stations answers 200 when the station's altitude is 0")
    void list_whenStationAltitudeIs0_returnsOk() {
        when(stationRepository.findAll()).thenReturn(Flux.fromIterable(List.of(new Station("329", "Alder", 0))));

        client.get()
                .uri("/stations")
                .exchange()
                .expectStatus().isOk()
                .expectBody()
                .jsonPath("$[0].altitude").isEqualTo(0);
    }

    @Test
    @DisplayName("GET /stations answers 200 when minAltitude is 8")
    void list_whenMinAltitudeIs8_returnsOk() {
        when(stationRepository.findAll()).thenReturn(Flux.fromIterable(List.of(aStation())));

        client.get()
                .uri("/stations?minAltitude={minAltitude}", "8")
                .exchange()
                .expectStatus().isOk()
                .expectBody()
                .jsonPath("$.length()").isEqualTo(0);
    }

    private String createBody() {
        return """
                {"id": "329", "name": "Maple", "altitude": 5}
                """;
    }

    @Test
    @DisplayName("POST /stations answers 201")
    void create_returnsCreated() {
        when(stationRepository.existsById("329")).thenReturn(Mono.just(false));
        when(stationRepository.save(any())).thenAnswer(call -> Mono.just(call.getArgument(0)));

        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(createBody())
                .exchange()
                .expectStatus().isCreated()
                .expectBody()
                .jsonPath("$.id").isEqualTo("329")
                .jsonPath("$.name").isEqualTo("Maple")
                .jsonPath("$.altitude").isEqualTo(5)
                .jsonPath("$.length()").isEqualTo(3);

        ArgumentCaptor<Station> savedStation = ArgumentCaptor.forClass(Station.class);
        verify(stationRepository).save(savedStation.capture());
        assertThat(savedStation.getValue().id()).isEqualTo("329");
        assertThat(savedStation.getValue().name()).isEqualTo("Maple");
        assertThat(savedStation.getValue().altitude()).isEqualTo(5);
    }

    @Test
    @DisplayName("POST /stations answers 400 when id is blank")
    void create_whenIdIsBlank_returnsBadRequest() {
        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(createBody(), "id", " "))
                .exchange()
                .expectStatus().isBadRequest()
                .expectBody()
                .jsonPath("$.status").isEqualTo(400)
                .jsonPath("$.error").isEqualTo("Bad Request");
    }

    @Test
    @DisplayName("POST /stations answers 400 when name is blank")
    void create_whenNameIsBlank_returnsBadRequest() {
        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(createBody(), "name", " "))
                .exchange()
                .expectStatus().isBadRequest();
    }

    @Test
    @DisplayName("POST /stations answers 400 when name is too long")
    void create_whenNameIsTooLong_returnsBadRequest() {
        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(createBody(), "name", "a".repeat(41)))
                .exchange()
                .expectStatus().isBadRequest();
    }

    @Test
    @DisplayName("POST /stations answers 400 when altitude is too small")
    void create_whenAltitudeIsTooSmall_returnsBadRequest() {
        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(createBody(), "altitude", -1))
                .exchange()
                .expectStatus().isBadRequest();
    }

    @Test
    @DisplayName("POST /stations answers 400 when altitude is too large")
    void create_whenAltitudeIsTooLarge_returnsBadRequest() {
        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(createBody(), "altitude", 9001))
                .exchange()
                .expectStatus().isBadRequest();
    }

    @Test
    @DisplayName("POST /stations answers 201 when the inputs are at their upper limits")
    void create_whenInputsAreAtTheirUpperLimits_returnsCreated() {
        when(stationRepository.existsById("329")).thenReturn(Mono.just(false));
        when(stationRepository.save(any())).thenAnswer(call -> Mono.just(call.getArgument(0)));

        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(withJsonField(createBody(), "name", "a".repeat(40)), "altitude", 9000))
                .exchange()
                .expectStatus().isCreated();
    }

    @Test
    @DisplayName("POST /stations answers 201 when the inputs are at their lower limits")
    void create_whenInputsAreAtTheirLowerLimits_returnsCreated() {
        when(stationRepository.existsById("329")).thenReturn(Mono.just(false));
        when(stationRepository.save(any())).thenAnswer(call -> Mono.just(call.getArgument(0)));

        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(withJsonField(createBody(), "altitude", 0))
                .exchange()
                .expectStatus().isCreated();
    }

    @Test
    @DisplayName("POST /stations answers 409 when there is a station with that id")
    void create_whenThereIsAStationWithThatId_returnsConflict() {
        when(stationRepository.existsById("329")).thenReturn(Mono.just(true));

        client.post()
                .uri("/stations")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(createBody())
                .exchange()
                .expectStatus().isEqualTo(409)
                .expectBody()
                .jsonPath("$.status").isEqualTo(409)
                .jsonPath("$.error").isEqualTo("Conflict");

        verify(stationRepository, never()).save(any());
    }

    @Test
    @DisplayName("GET /stations/{id}/advice answers 200")
    void advice_returnsOk() {
        when(stationRepository.findById("329")).thenReturn(Mono.just(aStation()));
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(webClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/forecasts/{id}", "329");
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(Mono.just(aForecast())).when(responseSpec).bodyToMono(Forecast.class);

        client.get()
                .uri("/stations/{id}/advice", "329")
                .exchange()
                .expectStatus().isOk()
                .expectBody(String.class).isEqualTo("No warnings");
    }

    @Test
    @DisplayName("GET /stations/{id}/advice answers 404 when the station does not exist")
    void advice_whenStationDoesNotExist_returnsNotFound() {
        when(stationRepository.findById("329")).thenReturn(Mono.empty());

        client.get()
                .uri("/stations/{id}/advice", "329")
                .exchange()
                .expectStatus().isNotFound();
    }

    @Test
    @DisplayName("GET /stations/{id}/advice answers 404 when the forecast does not exist")
    void advice_whenForecastDoesNotExist_returnsNotFound() {
        when(stationRepository.findById("329")).thenReturn(Mono.just(aStation()));
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(webClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/forecasts/{id}", "329");
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(Mono.empty()).when(responseSpec).bodyToMono(Forecast.class);

        client.get()
                .uri("/stations/{id}/advice", "329")
                .exchange()
                .expectStatus().isNotFound();
    }

    @Test
    @DisplayName("GET /stations/{id}/advice still answers 200 when the forecast's celsius is 0")
    void advice_whenForecastCelsiusIs0_stillReturnsOk() {
        when(stationRepository.findById("329")).thenReturn(Mono.just(aStation()));
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(webClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/forecasts/{id}", "329");
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(Mono.just(new Forecast(0))).when(responseSpec).bodyToMono(Forecast.class);

        client.get()
                .uri("/stations/{id}/advice", "329")
                .exchange()
                .expectStatus().isOk()
                .expectBody(String.class).isEqualTo("No warnings");
    }

    @Test
    @DisplayName("GET /stations/{id}/advice answers 200 when the forecast's celsius is -1")
    void advice_whenForecastCelsiusIsMinus1_returnsOk() {
        when(stationRepository.findById("329")).thenReturn(Mono.just(aStation()));
        RequestHeadersUriSpec requestHeadersUriSpec = mock(RequestHeadersUriSpec.class);
        doReturn(requestHeadersUriSpec).when(webClient).get();
        RequestHeadersSpec requestHeadersSpec = mock(RequestHeadersSpec.class);
        doReturn(requestHeadersSpec).when(requestHeadersUriSpec).uri("/forecasts/{id}", "329");
        ResponseSpec responseSpec = mock(ResponseSpec.class);
        doReturn(responseSpec).when(requestHeadersSpec).retrieve();
        doReturn(Mono.just(new Forecast(-1))).when(responseSpec).bodyToMono(Forecast.class);

        client.get()
                .uri("/stations/{id}/advice", "329")
                .exchange()
                .expectStatus().isOk()
                .expectBody(String.class).isEqualTo("Expect ice");
    }

    @Test
    @DisplayName("GET /stations/events answers 200")
    void events_returnsOk() {
        when(stationRepository.findAll()).thenReturn(Flux.fromIterable(List.of(aStation())));

        client.get()
                .uri("/stations/events")
                .exchange()
                .expectStatus().isOk()
                .expectHeader().contentTypeCompatibleWith("text/event-stream");
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:tUE6F qh59I:5adn7 ZFoZm:O3IoH 9WfJm:LBi9G He4YH:xSpF2 7aIex:zYh0f
// W2Ja5:B5PF5 qsXHi:2Z5Q6 76VHS:yGkgE DVSkf:WeYUr TW2Br:y7MzN r4Bzf:FONo1
// RMtlW:npkjm 4oaYI:vpnik t9lWD:4M7ut EcsVn:XpSL4 sY6oP:8UsbI QMCyp:0PbGl
// dtW5d:q49DR 4fTij:3KuUN gL3Vf:MB70Q
