package com.example.rentals.generated;

import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.Map;

import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import org.assertj.core.api.Assertions;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.MvcResult;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

/** The steps with which the flow tests bring about callers and data. */
public abstract class FlowSteps extends FlowTestBase {

    /** Read once, so that midnight cannot come between two dates of a test. */
    protected final LocalDate today = LocalDate.now();

    protected TestCaller signInStaffUser() throws Exception {
        MvcResult staffUserResponse = mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "carol@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": "Carol Walker"
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        String staffUserId = read(staffUserResponse, "$.id");
        updateRow("accounts", "id", staffUserId, "role", "STAFF");
        MvcResult signIn = mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "carol@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andReturn();
        return new TestCaller(staffUserId, signIn).sending("Authorization", "Bearer ", read(signIn, "$.accessToken"));
    }

    protected String givenEquipment(TestCaller staffUser) throws Exception {
        MvcResult equipmentResponse = mvc.perform(post("/api/equipment")
                        .with(staffUser)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Hazel"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        return read(equipmentResponse, "$.id");
    }

    protected String givenSecondEquipment(TestCaller staffUser) throws Exception {
        MvcResult secondEquipmentResponse = mvc.perform(post("/api/equipment")
                        .with(staffUser)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A102",
                                  "name": "Willow",
                                  "category": "GARDEN",
                                  "specs": {"name": "Willow"},
                                  "dailyRate": 6.5,
                                  "deposit": 7.5,
                                  "stock": 52
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        return read(secondEquipmentResponse, "$.id");
    }

    protected String givenThirdEquipment(TestCaller staffUser) throws Exception {
        MvcResult thirdEquipmentResponse = mvc.perform(post("/api/equipment")
                        .with(staffUser)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A101",
                                  "name": "Cedar",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Cedar"},
                                  "dailyRate": 5.5,
                                  "deposit": 6.5,
                                  "stock": 51
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        return read(thirdEquipmentResponse, "$.id");
    }

    protected void givenRetiredEquipment(TestCaller staffUser, String equipmentId) throws Exception {
        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser)).andExpect(status().isNoContent());
    }

    protected TestCaller signInAlice() throws Exception {
        MvcResult aliceResponse = mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        String aliceId = read(aliceResponse, "$.id");
        MvcResult signIn = mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andReturn();
        return new TestCaller(aliceId, signIn).sending("Authorization", "Bearer ", read(signIn, "$.accessToken"));
    }

    protected TestCaller signInBob() throws Exception {
        MvcResult bobResponse = mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "bob@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": "Bob Walker"
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        String bobId = read(bobResponse, "$.id");
        MvcResult signIn = mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "bob@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andReturn();
        return new TestCaller(bobId, signIn).sending("Authorization", "Bearer ", read(signIn, "$.accessToken"));
    }

    protected String givenRental(TestCaller alice, String equipmentId) throws Exception {
        MvcResult rentalResponse = mvc.perform(post("/api/rentals")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "equipmentId": <equipmentId>,
                                  "quantity": 2,
                                  "startDate": "<startDate>",
                                  "endDate": "<endDate>"
                                }
                                """.replace("<equipmentId>", equipmentId)
                                .replace("<startDate>", today.plusDays(12).toString())
                                .replace("<endDate>", today.plusDays(17).toString())))
                .andExpect(status().isCreated())
                .andReturn();
        return read(rentalResponse, "$.id");
    }

    protected String givenSecondRental(TestCaller alice, String equipmentId) throws Exception {
        MvcResult secondRentalResponse = mvc.perform(post("/api/rentals")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "equipmentId": <equipmentId>,
                                  "quantity": 4,
                                  "startDate": "<startDate>",
                                  "endDate": "<endDate>"
                                }
                                """.replace("<equipmentId>", equipmentId)
                                .replace("<startDate>", today.plusDays(11).toString())
                                .replace("<endDate>", today.plusDays(16).toString())))
                .andExpect(status().isCreated())
                .andReturn();
        return read(secondRentalResponse, "$.id");
    }

    protected String givenThirdRental(TestCaller alice, String equipmentId) throws Exception {
        MvcResult thirdRentalResponse = mvc.perform(post("/api/rentals")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "equipmentId": <equipmentId>,
                                  "quantity": 3,
                                  "startDate": "<startDate>",
                                  "endDate": "<endDate>"
                                }
                                """.replace("<equipmentId>", equipmentId)
                                .replace("<startDate>", today.plusDays(13).toString())
                                .replace("<endDate>", today.plusDays(18).toString())))
                .andExpect(status().isCreated())
                .andReturn();
        return read(thirdRentalResponse, "$.id");
    }

    protected String givenBobsRental(TestCaller bob, String equipmentId) throws Exception {
        MvcResult bobsRentalResponse = mvc.perform(post("/api/rentals")
                        .with(bob)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "equipmentId": <equipmentId>,
                                  "quantity": 5,
                                  "startDate": "<startDate>",
                                  "endDate": "<endDate>"
                                }
                                """.replace("<equipmentId>", equipmentId)
                                .replace("<startDate>", today.plusDays(14).toString())
                                .replace("<endDate>", today.plusDays(19).toString())))
                .andExpect(status().isCreated())
                .andReturn();
        return read(bobsRentalResponse, "$.id");
    }

    protected String givenUnrelatedRental(TestCaller alice, String secondEquipmentId) throws Exception {
        MvcResult unrelatedRentalResponse = mvc.perform(post("/api/rentals")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "equipmentId": <secondEquipmentId>,
                                  "quantity": 6,
                                  "startDate": "<startDate>",
                                  "endDate": "<endDate>"
                                }
                                """.replace("<secondEquipmentId>", secondEquipmentId)
                                .replace("<startDate>", today.plusDays(15).toString())
                                .replace("<endDate>", today.plusDays(20).toString())))
                .andExpect(status().isCreated())
                .andReturn();
        return read(unrelatedRentalResponse, "$.id");
    }

    protected void givenCancelledRental(TestCaller alice, String rentalId) throws Exception {
        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(alice)).andExpect(status().isOk());
    }

    protected void givenPaidRental(TestCaller alice, String rentalId) throws Exception {
        when(paymentClient.charge(any(), any(), any())).thenReturn("old-charge");
        mvc.perform(post("/api/rentals/{id}/pay", rentalId)
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"cardToken": "a1b2c3d4"}
                                """))
                .andExpect(status().isOk());
        clearInvocations(paymentClient);
    }

    protected void givenHandedOutRental(TestCaller staffUser, String rentalId) throws Exception {
        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(staffUser)).andExpect(status().isOk());
    }

    protected void givenReturnedRental(TestCaller staffUser, String rentalId) throws Exception {
        when(paymentClient.refund(any(), any())).thenReturn("old-refund");
        mvc.perform(post("/api/rentals/{id}/return", rentalId)
                        .with(staffUser)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"damageFee": 0.0}
                                """))
                .andExpect(status().isOk());
        clearInvocations(paymentClient);
    }

    protected static void assertStored(String table, String... columnsAndValues) {
        Assertions.assertThat(TestDatabase.rows(table))
                .as("a row of %s with %s", table, row(columnsAndValues))
                .anyMatch(row -> row.entrySet().containsAll(row(columnsAndValues).entrySet()));
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    protected static RequestPostProcessor jsonField(String path, Object value) {
        return request -> {
            DocumentContext body = JsonPath.parse(new String(request.getContentAsByteArray(), StandardCharsets.UTF_8));
            String changed = (value == null ? body.delete(path) : body.set(path, value)).jsonString();
            request.setContent(changed.getBytes(StandardCharsets.UTF_8));
            request.removeHeader("Content-Length");
            return request;
        };
    }

    /** The value at this JSON path of the response, as text. */
    protected static String read(MvcResult result, String path) {
        String body = new String(result.getResponse().getContentAsByteArray(), StandardCharsets.UTF_8);
        Object value = JsonPath.read(body, path);
        return value.toString();
    }

    /** Takes a column, its value, the next column and so on. */
    protected static Map<String, String> row(String... columnsAndValues) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int i = 0; i < columnsAndValues.length; i += 2) {
            row.put(columnsAndValues[i], columnsAndValues[i + 1]);
        }
        return row;
    }

    /** Changes a row in a way that no endpoint offers. */
    protected static void updateRow(String table, String keyColumn, String key, String... columnsAndValues) {
        TestDatabase.update(table, row(keyColumn, key), row(columnsAndValues));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:HFDGp cK0US:o9EJP 2ejrR:LI45B cAoYf:we1qq LMntd:IDUqe Dv6Xi:wzKXf
// Pq8ho:oKKsy jhH52:2qaYZ Lz5tK:AVmsz cw0yo:wkL68 k2WeW:ZrkXU rcwSp:6KMEP
// pDph7:9CjEc 3q5H8:DNxZA Y25xZ:875Is WkSMI:Xw7Tw yjdrf:pEgf0 3w7yc:PpYcN
// Zg6Pr:hVCiw qNW2c:DXkZ8 jwLXM:GOJax paabv:rAhOl AW5Nb:SuOER
