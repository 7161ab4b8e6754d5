package com.example.inputs.json.generated;

import java.util.Collections;
import java.util.stream.Stream;

import com.example.inputs.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

import static com.example.inputs.generated.Fixtures.jsonField;
import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class JsonControllerGeneratedTest extends WebTestBase {

    private MockHttpServletRequestBuilder payRequest() {
        return post("/json/payments")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"kind": "card", "number": "1111-1111-1111-1111"}
                        """);
    }

    @Test
    @DisplayName("POST /json/payments answers 200")
    void pay_returnsOk() throws Exception {
        mvc.perform(payRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.paidBy").value("card ending in 1111"))
                .andExpect(jsonPath("$.*", hasSize(1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pay_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /json/payments answers 400 when an input is invalid")
    void pay_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(payRequest().with(jsonField(field, value))).andExpect(status().isBadRequest());
    }

    static Stream<Arguments> pay_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("number is malformed", "number", "1111-1111-1111-111!"),
                Arguments.of("number is missing", "number", null));
    }

    @Test
    @DisplayName("POST /json/payments answers 200 when the body is \"transfer\"")
    void pay_whenBodyIsTransfer_returnsOk() throws Exception {
        mvc.perform(payRequest()
                        .content("""
                                {"kind": "transfer", "iban": "DE89370400440532013000"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.paidBy").value("transfer"));
    }

    private MockHttpServletRequestBuilder batchRequest() {
        return post("/json/batches")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "reference": "new-reference",
                          "items": [{"kind": "transfer", "iban": "DE89370400440532013000"}]
                        }
                        """);
    }

    @Test
    @DisplayName("POST /json/batches answers 200")
    void batch_returnsOk() throws Exception {
        mvc.perform(batchRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accepted").value(1))
                .andExpect(jsonPath("$.*", hasSize(1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("batch_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /json/batches answers 400 when an input is invalid")
    void batch_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(batchRequest().with(jsonField(field, value))).andExpect(status().isBadRequest());
    }

    static Stream<Arguments> batch_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("reference is blank", "reference", " "),
                Arguments.of("items is missing", "items", null),
                Arguments.of("transfer.iban is malformed", "items[0].iban", "DE8937040044053201300!"),
                Arguments.of("transfer.iban is missing", "items[0].iban", null));
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when items is empty")
    void batch_whenItemsIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(batchRequest().with(jsonField("items", Collections.emptyList())))
                .andExpect(status().isBadRequest());
    }

    private MockHttpServletRequestBuilder bookRequest() {
        return post("/json/bookings")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "guest_email": "alice@example.com",
                          "first_night": "15.01.2020",
                          "last_night": "20.01.2020",
                          "room": "RM-A10"
                        }
                        """);
    }

    @Test
    @DisplayName("POST /json/bookings answers 200")
    void book_returnsOk() throws Exception {
        mvc.perform(bookRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.nights").value(6))
                .andExpect(jsonPath("$.*", hasSize(1)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("book_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /json/bookings answers 400 when an input is invalid")
    void book_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(bookRequest().with(jsonField(field, value))).andExpect(status().isBadRequest());
    }

    static Stream<Arguments> book_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("guestEmail is empty", "guest_email", ""),
                Arguments.of("guestEmail is malformed", "guest_email", "not-email"),
                Arguments.of("firstNight is missing", "first_night", null),
                Arguments.of("lastNight is missing", "last_night", null));
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when roomCode is \"A100\"")
    void book_whenRoomCodeIsA100_returnsBadRequest() throws Exception {
        mvc.perform(bookRequest().with(jsonField("room", "A100"))).andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when roomCode is only 3 characters long")
    void book_whenRoomCodeIsOnly3CharactersLong_returnsBadRequest() throws Exception {
        mvc.perform(bookRequest().with(jsonField("room", "RM-"))).andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when lastNight is before firstNight")
    void book_whenLastNightIsBeforeFirstNight_returnsBadRequest() throws Exception {
        mvc.perform(bookRequest().with(jsonField("last_night", "14.01.2020"))).andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when roomCode is missing")
    void book_whenRoomCodeIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(bookRequest().with(jsonField("room", null))).andExpect(status().isBadRequest());
    }

    private MockHttpServletRequestBuilder untypedRequest() {
        return post("/json/untyped")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"nickname": "Alice"}
                        """);
    }

    @Test
    @DisplayName("POST /json/untyped answers 200")
    void untyped_returnsOk() throws Exception {
        mvc.perform(untypedRequest())
                .andExpect(status().isOk())
                .andExpect(content().string("Hello, Alice"));
    }

    @Test
    @DisplayName("POST /json/untyped answers 400 when the body is empty")
    void untyped_whenBodyIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(untypedRequest().with(jsonField("nickname", null))).andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/receipts answers 200")
    void receipt_returnsOk() throws Exception {
        mvc.perform(post("/json/receipts"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").isString())
                .andExpect(jsonPath("$.note").value("Thank you"))
                .andExpect(jsonPath("$.*", hasSize(4)));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:9HYky JgZQr:HnAeA 0vt2M:B6bcn QCX7R:1q7ad m6dzB:cfFF9 KP0ZB:wEq6J
// ojp5O:6plnP TadaT:IyX1U HShmh:0eyin j0ITp:EjupT SEsxR:lKOZP eYNwo:MOE6l
// aRTrs:qdut9 mpJl3:sslaY yGyjN:oH8sj kCoS7:7pi7K WnyFe:x1TQG SQhjI:DiYlW
// 9bZos:FFInu YbP8O:SF672 PnjFb:sZBDT 89D6A:4RtBc f0Kiz:kyvWy
