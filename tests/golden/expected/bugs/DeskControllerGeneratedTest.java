package com.example.library.generated;

import java.util.stream.Stream;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

import static com.example.library.generated.Fixtures.jsonField;
import static com.example.library.generated.Fixtures.parameter;
import static org.hamcrest.Matchers.hasSize;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.csrf;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class DeskControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /desk/boxes answers 200")
    void boxes_returnsOk() throws Exception {
        mvc.perform(get("/desk/boxes").param("books", "4").param("perBox", "3"))
                .andExpect(status().isOk())
                .andExpect(content().string("1"));
    }

    @Test
    @DisplayName("GET /desk/shelf-mark answers 200")
    void shelfMark_returnsOk() throws Exception {
        mvc.perform(get("/desk/shelf-mark").param("author", "Alice Walker"))
                .andExpect(status().isOk())
                .andExpect(content().string("ALI"));
    }

    @Test
    @DisplayName("GET /desk/century answers 200")
    void century_returnsOk() throws Exception {
        mvc.perform(get("/desk/century").param("year", "2"))
                .andExpect(status().isOk())
                .andExpect(content().string("1"));
    }

    @Test
    @DisplayName("GET /desk/deposit answers 200")
    void deposit_returnsOk() throws Exception {
        mvc.perform(get("/desk/deposit").param("books", "4"))
                .andExpect(status().isOk())
                .andExpect(content().string("2000"));
    }

    private MockHttpServletRequestBuilder tidyRequest() {
        return post("/desk/tags")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"tags": ["travel"]}
                        """);
    }

    @Test
    @DisplayName("POST /desk/tags answers 200")
    void tidy_returnsOk() throws Exception {
        mvc.perform(tidyRequest().with(user("alice")).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0]").value("travel"));
    }

    @Test
    @DisplayName("POST /desk/tags answers 400 when tags is missing")
    void tidy_whenTagsIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(tidyRequest().with(user("alice")).with(csrf()).with(jsonField("tags", null)))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /desk/tags answers 403 when the CSRF token is missing")
    void tidy_whenCsrfTokenIsMissing_returnsForbidden() throws Exception {
        mvc.perform(tidyRequest().with(user("alice"))).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /desk/fine answers 200")
    void fine_returnsOk() throws Exception {
        mvc.perform(post("/desk/fine")
                        .with(user("alice"))
                        .with(csrf())
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"days": 2}
                                """))
                .andExpect(status().isOk())
                .andExpect(content().string("40"));
    }

    @Test
    @DisplayName("GET /desk/reminders answers 200")
    void reminders_returnsOk() throws Exception {
        mvc.perform(get("/desk/reminders").param("everyDays", "2"))
                .andExpect(status().isOk())
                .andExpect(content().string("14"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("reminders_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("GET /desk/reminders answers 400 when an input is invalid")
    void reminders_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, String value) throws Exception {
        mvc.perform(get("/desk/reminders").param("everyDays", "2").with(parameter(field, value)))
                .andExpect(status().isBadRequest());
    }

    static Stream<Arguments> reminders_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("everyDays is too small", "everyDays", "-1"),
                Arguments.of("everyDays is too large", "everyDays", "29"));
    }

    @Test
    @DisplayName("GET /desk/reminders answers 200 when the inputs are at their upper limits")
    void reminders_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        mvc.perform(get("/desk/reminders").param("everyDays", "28")).andExpect(status().isOk());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:jJqp5 hPSNS:lZ2ok ZPocW:yFYXW d08QG:6SRW6 ii93u:2w9Mq BT80e:MsBZX
// 1rSf6:1XOvA gvy8S:MQPqt ZxKgq:BhsEa AlemZ:OfBJ9 kP9hS:AuWT2 jgZqa:uTHXl
// mTvl0:d2FkU 6jamn:GK9VS
