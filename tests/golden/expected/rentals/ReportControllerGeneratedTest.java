package com.example.rentals.report.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import com.example.rentals.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.rentals.generated.Fixtures.aRevenueRow;
import static com.example.rentals.generated.Fixtures.parameter;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ReportControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asStaff = user("alice").roles("STAFF");

    @Test
    @DisplayName("GET /api/reports/revenue answers 200")
    void revenue_returnsOk() throws Exception {
        when(revenueReport.byCategory(30)).thenReturn(List.of(aRevenueRow()));

        mvc.perform(get("/api/reports/revenue").with(asStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$[0].charged").value(6.0))
                .andExpect(jsonPath("$[0].refunded").value(7.0))
                .andExpect(jsonPath("$[0].net").value(8.0))
                .andExpect(jsonPath("$[0].*", hasSize(4)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("revenue_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("GET /api/reports/revenue answers 400 when an input is invalid")
    void revenue_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, String value) throws Exception {
        mvc.perform(get("/api/reports/revenue").with(asStaff).with(parameter(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    static Stream<Arguments> revenue_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("days is too small", "days", "0"),
                Arguments.of("days is too large", "days", "367"));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 401 when the caller is anonymous")
    void revenue_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/reports/revenue")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 403 when the caller lacks the role")
    void revenue_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(get("/api/reports/revenue").with(user("alice").roles("CUSTOMER")))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there are no revenue rows")
    void revenue_whenThereAreNoRevenueRows_returnsOk() throws Exception {
        when(revenueReport.byCategory(30)).thenReturn(new ArrayList<>());

        mvc.perform(get("/api/reports/revenue").with(asStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when the inputs are at their upper limits")
    void revenue_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(revenueReport.byCategory(366)).thenReturn(List.of(aRevenueRow()));

        mvc.perform(get("/api/reports/revenue").with(asStaff).param("days", "366")).andExpect(status().isOk());
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when the inputs are at their lower limits")
    void revenue_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(revenueReport.byCategory(1)).thenReturn(List.of(aRevenueRow()));

        mvc.perform(get("/api/reports/revenue").with(asStaff).param("days", "1")).andExpect(status().isOk());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:bOhzH drp2r:zfeXN 6MjnF:kisyE X7CHV:r7ML8 OWgih:Wlf79 2DjeN:i2Z8u
// AXWZD:BEThN pab8E:FP11L 1emto:i0Tul p3Be0:x5A6v
