package com.example.inputs.json.generated;

import com.example.inputs.json.JsonController;
import com.example.inputs.web.ShelfConverter;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.http.MediaType;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {JsonController.class, ShelfConverter.class})
class JsonControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @Test
    @DisplayName("POST /json/payments answers 200")
    void pay_returnsOk() throws Exception {
        mvc.perform(post("/json/payments")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"kind": "card", "number": "1111-1111-1111-1111"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.paidBy").value("card ending in 1111"));
    }

    @Test
    @DisplayName("POST /json/payments answers 400 when number is malformed")
    void pay_whenNumberIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/payments")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"kind": "card", "number": "1111-1111-1111-111!"}
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/payments answers 400 when number is missing")
    void pay_whenNumberIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/payments")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"kind": "card"}
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/payments answers 200 when the body is \"transfer\"")
    void pay_whenBodyIsTransfer_returnsOk() throws Exception {
        mvc.perform(post("/json/payments")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"kind": "transfer", "iban": "DE89370400440532013000"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.paidBy").value("transfer"));
    }

    @Test
    @DisplayName("POST /json/batches answers 200")
    void batch_returnsOk() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "reference": "new-reference",
                                  "items": [{"kind": "transfer", "iban": "DE89370400440532013000"}]
                                }
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accepted").value(1));
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when reference is empty")
    void batch_whenReferenceIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "reference": "",
                                  "items": [{"kind": "transfer", "iban": "DE89370400440532013000"}]
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when items is empty")
    void batch_whenItemsIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"reference": "new-reference", "items": []}
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when items is missing")
    void batch_whenItemsIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"reference": "new-reference"}
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when items is missing")
    void batch_whenItemsIsMissing_returnsBadRequest_anotherWay() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"reference": "new-reference", "items": [null]}
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when transfer.iban is malformed")
    void batch_whenTransferIbanIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "reference": "new-reference",
                                  "items": [{"kind": "transfer", "iban": "DE8937040044053201300!"}]
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/batches answers 400 when transfer.iban is missing")
    void batch_whenTransferIbanIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/batches")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "reference": "new-reference",
                                  "items": [{"kind": "transfer"}]
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 200")
    void book_returnsOk() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "first_night": "15.01.2020",
                                  "last_night": "20.01.2020",
                                  "room": "RM-A10"
                                }
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.nights").value(6));
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when guestEmail is empty")
    void book_whenGuestEmailIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "",
                                  "first_night": "15.01.2020",
                                  "last_night": "20.01.2020",
                                  "room": "RM-A10"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when guestEmail is malformed")
    void book_whenGuestEmailIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "not-email",
                                  "first_night": "15.01.2020",
                                  "last_night": "20.01.2020",
                                  "room": "RM-A10"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when firstNight is missing")
    void book_whenFirstNightIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "last_night": "20.01.2020",
                                  "room": "RM-A10"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when lastNight is missing")
    void book_whenLastNightIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "first_night": "15.01.2020",
                                  "room": "RM-A10"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when roomCode is \"A100\"")
    void book_whenRoomCodeIsA100_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "first_night": "15.01.2020",
                                  "last_night": "20.01.2020",
                                  "room": "A100"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when roomCode is missing")
    void book_whenRoomCodeIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "first_night": "15.01.2020",
                                  "last_night": "20.01.2020"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when roomCode is \"RM-A100\"")
    void book_whenRoomCodeIsRmA100_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "first_night": "15.01.2020",
                                  "last_night": "20.01.2020",
                                  "room": "RM-A100"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/bookings answers 400 when lastNight is before firstNight")
    void book_whenLastNightIsBeforeFirstNight_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/bookings")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "guest_email": "alice@example.com",
                                  "first_night": "15.01.2020",
                                  "last_night": "14.01.2020",
                                  "room": "RM-A10"
                                }
                                """))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/untyped answers 200")
    void untyped_returnsOk() throws Exception {
        mvc.perform(post("/json/untyped")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"nickname": "Alice"}
                                """))
                .andExpect(status().isOk())
                .andExpect(content().string("Hello, Alice"));
    }

    @Test
    @DisplayName("POST /json/untyped answers 400 when the body is empty")
    void untyped_whenBodyIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/json/untyped").contentType(MediaType.APPLICATION_JSON).content("{}"))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /json/receipts answers 200")
    void receipt_returnsOk() throws Exception {
        mvc.perform(post("/json/receipts"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").isString())
                .andExpect(jsonPath("$.note").value("Thank you"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:kwNG3 XAeyc:W45KK 0vt2M:JadxV QgmL1:RSqof fWXXn:l3agN KP0ZB:3pW0H
// TadaT:WU8MA 9NreK:4v6di SEsxR:ACoNp vXyse:cYozK IwanZ:wmrCJ c1Z1Y:dWu5M
// 4H4Cg:J2SXB aRTrs:ZtAa8 Q7aW6:TjLkX ztBBV:sowVB f0j0z:VoNHs b85od:YtLdU
// kCoS7:LKjeA 9bZos:zUGoO XzQzM:JdN3i SQhjI:SVuGe PnjFb:pA1U7 89D6A:wcQl7
// f0Kiz:AGtwt
