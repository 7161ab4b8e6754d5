package com.example.weather.generated;

import com.example.weather.Station;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import reactor.core.publisher.Mono;

import static com.example.weather.generated.Fixtures.aStation;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

class AdminRoutesGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /admin/stations/{id} answers 200")
    void get_returnsOk() {
        when(stationRepository.findById("329")).thenReturn(Mono.just(aStation()));

        client.get()
                .uri("/admin/stations/{id}", "329")
                .exchange()
                .expectStatus().isOk()
                .expectBody()
                .jsonPath("$.id").isEqualTo("329")
                .jsonPath("$.name").isEqualTo("Alder")
                .jsonPath("$.altitude").isEqualTo(7)
                .jsonPath("$.length()").isEqualTo(3);
    }

    @Test
    @DisplayName("GET /admin/stations/{id} answers 404 when the station does not exist")
    void get_whenStationDoesNotExist_returnsNotFound() {
        when(stationRepository.findById("329")).thenReturn(Mono.empty());

        client.get()
                .uri("/admin/stations/{id}", "329")
                .exchange()
                .expectStatus().isNotFound();
    }

    @Test
    @DisplayName("PUT /admin/stations/{id}/name answers 200")
    void rename_returnsOk() {
        when(stationRepository.findById("329")).thenReturn(Mono.just(aStation()));
        when(stationRepository.save(any())).thenAnswer(call -> Mono.just(call.getArgument(0)));

        client.put()
                .uri("/admin/stations/{id}/name", "329")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue("""
                        {"name": "Maple"}
                        """)
                .exchange()
                .expectStatus().isOk()
                .expectBody()
                .jsonPath("$.id").isEqualTo("329")
                .jsonPath("$.name").isEqualTo("Maple")
                .jsonPath("$.altitude").isEqualTo(7)
                .jsonPath("$.length()").isEqualTo(3);

        ArgumentCaptor<Station> savedStation = ArgumentCaptor.forClass(Station.class);
        verify(stationRepository).save(savedStation.capture());
        assertThat(savedStation.getValue().id()).isEqualTo("329");
        assertThat(savedStation.getValue().name()).isEqualTo("Maple");
        assertThat(savedStation.getValue().altitude()).isEqualTo(7);
    }

    @Test
    @DisplayName("PUT /admin/stations/{id}/name answers 404 when the station does not exist")
    void rename_whenStationDoesNotExist_returnsNotFound() {
        when(stationRepository.findById("329")).thenReturn(Mono.empty());

        client.put()
                .uri("/admin/stations/{id}/name", "329")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue("""
                        {"name": "Maple"}
                        """)
                .exchange()
                .expectStatus().isNotFound();

        verify(stationRepository, never()).save(any());
    }

    @Test
    @DisplayName("PUT /admin/stations/{id}/name answers 400 when name is empty")
    void rename_whenNameIsEmpty_returnsBadRequest() {
        client.put()
                .uri("/admin/stations/{id}/name", "329")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue("""
                        {"name": ""}
                        """)
                .exchange()
                .expectStatus().isBadRequest();

        verify(stationRepository, never()).save(any());
    }

    @Test
    @DisplayName("PUT /admin/stations/{id}/name answers 400 when name is missing")
    void rename_whenNameIsMissing_returnsBadRequest() {
        client.put()
                .uri("/admin/stations/{id}/name", "329")
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue("{}")
                .exchange()
                .expectStatus().isBadRequest();

        verify(stationRepository, never()).save(any());
    }

    @Test
    @DisplayName("DELETE /admin/stations/{id} answers 204")
    void routes_returnsNoContent() {
        when(stationRepository.deleteById("329")).thenReturn(Mono.empty());

        client.method(HttpMethod.DELETE)
                .uri("/admin/stations/{id}", "329")
                .bodyValue("""
                        {"name": "Maple"}
                        """)
                .exchange()
                .expectStatus().isNoContent();

        verify(stationRepository).deleteById("329");
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:lOLmH 7RGM3:yd43G IfQTF:BybW9 Lr3pY:W7qCa kDhbQ:e8pOX w7B5n:5faQJ
// 7PM9F:CQt2X z5sYH:iEXRc
