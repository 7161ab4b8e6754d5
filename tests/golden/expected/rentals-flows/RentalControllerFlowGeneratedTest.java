package com.example.rentals.rental.generated;

import java.math.BigDecimal;
import java.util.stream.Stream;

import com.example.rentals.generated.FlowSteps;
import com.example.rentals.generated.TestCaller;
import com.example.rentals.generated.TestDatabase;
import com.example.rentals.payment.PaymentDeclinedException;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.MvcResult;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class RentalControllerFlowGeneratedTest extends FlowSteps {

    private MockHttpServletRequestBuilder reserveRequest(String equipmentId) {
        return post("/api/rentals")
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
                        .replace("<endDate>", today.plusDays(17).toString()));
    }

    @Test
    @DisplayName("POST /api/rentals answers 201")
    void reserve_returnsCreated() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        MvcResult response = mvc.perform(reserveRequest(equipmentId).with(alice))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").isNumber())
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0))
                .andExpect(jsonPath("$.status").value("RESERVED"))
                .andExpect(jsonPath("$.*", hasSize(12)))
                .andReturn();

        String newRentalId = read(response, "$.id");
        mvc.perform(get("/api/rentals/{id}", newRentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(newRentalId))
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("RESERVED"));
    }

    @Test
    @DisplayName("POST /api/rentals answers 404 when equipmentId names an equipment that is retired")
    void reserve_whenEquipmentIdNamesAnEquipmentThatIsRetired_returnsNotFound() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(reserveRequest(equipmentId).with(alice))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment " + equipmentId + " not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when endDate equals startDate")
    void reserve_whenEndDateEqualsStartDate_returnsCreated() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        MvcResult response = mvc.perform(reserveRequest(equipmentId)
                        .with(alice)
                        .with(jsonField("endDate", today.plusDays(12).toString())))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.endDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.price").value(9.0))
                .andReturn();

        String newRentalId = read(response, "$.id");
        mvc.perform(get("/api/rentals/{id}", newRentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.endDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.price").value(9.0));
    }

    @Test
    @DisplayName("POST /api/rentals answers 401 when the caller is anonymous")
    void reserve_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(reserveRequest(equipmentId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals answers 403 when the caller has the role STAFF")
    void reserve_whenCallerHasRoleStaff_returnsForbidden() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(reserveRequest(equipmentId).with(staffUser)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/rentals answers 404 when equipmentId names no equipment")
    void reserve_whenEquipmentIdNamesNoEquipment_returnsNotFound() throws Exception {
        TestCaller alice = signInAlice();
        Object before = TestDatabase.contents();

        mvc.perform(reserveRequest("99999").with(alice))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals answers 400 when equipmentId is missing")
    void reserve_whenEquipmentIdIsMissing_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(post("/api/rentals")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "quantity": 2,
                                  "startDate": "<startDate>",
                                  "endDate": "<endDate>"
                                }
                                """.replace("<startDate>", today.plusDays(12).toString())
                                .replace("<endDate>", today.plusDays(17).toString())))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("reserve_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/rentals answers 400 when an input is invalid")
    void reserve_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(reserveRequest(equipmentId).with(alice).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> reserve_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("quantity is too small", "quantity", 0),
                Arguments.of("quantity is too large", "quantity", 11),
                Arguments.of("startDate is in the past", "startDate", "2020-01-15"),
                Arguments.of("startDate is missing", "startDate", null),
                Arguments.of("endDate is missing", "endDate", null));
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when the equipment's stock is 2")
    void reserve_whenEquipmentStockIs2_returnsCreated() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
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
                                  "stock": 2
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        String equipmentId = read(equipmentResponse, "$.id");

        mvc.perform(reserveRequest(equipmentId).with(alice))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").isNumber());
    }

    @Test
    @DisplayName("POST /api/rentals answers 409 when the equipment's stock is 1")
    void reserve_whenEquipmentStockIs1_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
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
                                  "stock": 1
                                }
                                """))
                .andExpect(status().isCreated())
                .andReturn();
        String equipmentId = read(equipmentResponse, "$.id");
        Object before = TestDatabase.contents();

        mvc.perform(reserveRequest(equipmentId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Not enough units are free in this period"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals answers 400 when endDate is before startDate")
    void reserve_whenEndDateIsBeforeStartDate_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        Object before = TestDatabase.contents();

        mvc.perform(reserveRequest(equipmentId)
                        .with(alice)
                        .with(jsonField("endDate", today.plusDays(11).toString())))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The period ends before it starts"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals answers 400 when endDate is exactly 30 days after startDate")
    void reserve_whenEndDateIsExactly30DaysAfterStartDate_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        Object before = TestDatabase.contents();

        mvc.perform(reserveRequest(equipmentId)
                        .with(alice)
                        .with(jsonField("endDate", today.plusDays(42).toString())))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("A period is at most 30 days"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when endDate is more than 3 days after startDate and there is a rental")
    void reserve_whenEndDateIsMoreThan3DaysAfterStartDateAndThereIsARental_returnsCreated() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);

        MvcResult response = mvc.perform(reserveRequest(equipmentId)
                        .with(alice)
                        .with(jsonField("endDate", today.plusDays(18).toString())))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.price").value(56.7))
                .andReturn();

        String newRentalId = read(response, "$.id");
        mvc.perform(get("/api/rentals/{id}", newRentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.price").value(56.7));
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when startDate is less than 14 days ahead and there is a rental")
    void reserve_whenStartDateIsLessThan14DaysAheadAndThereIsARental_returnsCreated() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);

        MvcResult response = mvc.perform(reserveRequest(equipmentId)
                        .with(alice)
                        .with(jsonField("startDate", today.plusDays(11).toString())))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.price").value(56.7))
                .andReturn();

        String newRentalId = read(response, "$.id");
        mvc.perform(get("/api/rentals/{id}", newRentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.price").value(56.7));
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when there are no rentals")
    void listOwn_whenThereAreNoRentals_returnsOk() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/rentals").with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(0)))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(20))
                .andExpect(jsonPath("$.totalItems").value(0))
                .andExpect(jsonPath("$.*", hasSize(4)));
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when there are several rentals")
    void listOwn_whenThereAreSeveralRentals_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        String thirdRentalId = givenThirdRental(alice, equipmentId);
        givenBobsRental(bob, equipmentId);
        String unrelatedRentalId = givenUnrelatedRental(alice, secondEquipmentId);

        mvc.perform(get("/api/rentals").with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(4)))
                .andExpect(jsonPath("$.items[0].id").value(unrelatedRentalId))
                .andExpect(jsonPath("$.items[0].customerId").value(alice.id()))
                .andExpect(jsonPath("$.items[0].equipmentId").value(secondEquipmentId))
                .andExpect(jsonPath("$.items[0].equipmentName").value("Willow"))
                .andExpect(jsonPath("$.items[0].quantity").value(6))
                .andExpect(jsonPath("$.items[0].startDate").value(today.plusDays(15).toString()))
                .andExpect(jsonPath("$.items[0].endDate").value(today.plusDays(20).toString()))
                .andExpect(jsonPath("$.items[0].price").value(234.0))
                .andExpect(jsonPath("$.items[0].deposit").value(45.0))
                .andExpect(jsonPath("$.items[0].damageFee").value(0.0))
                .andExpect(jsonPath("$.items[0].status").value("RESERVED"))
                .andExpect(jsonPath("$.items[1].id").value(thirdRentalId))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(20))
                .andExpect(jsonPath("$.totalItems").value(4))
                .andExpect(jsonPath("$.items[2].id").value(secondRentalId))
                .andExpect(jsonPath("$.items[3].id").value(rentalId))
                .andExpect(jsonPath("$.*", hasSize(4)))
                .andExpect(jsonPath("$.items[0].*", hasSize(12)));
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when page is 0 and size is 2")
    void listOwn_whenPageIs0AndSizeIs2_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        givenRental(alice, equipmentId);
        givenSecondRental(alice, equipmentId);
        String thirdRentalId = givenThirdRental(alice, equipmentId);
        givenBobsRental(bob, equipmentId);
        String unrelatedRentalId = givenUnrelatedRental(alice, secondEquipmentId);

        mvc.perform(get("/api/rentals").with(alice).param("page", "0").param("size", "2"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(2)))
                .andExpect(jsonPath("$.items[0].id").value(unrelatedRentalId))
                .andExpect(jsonPath("$.items[1].id").value(thirdRentalId))
                .andExpect(jsonPath("$.size").value(2))
                .andExpect(jsonPath("$.totalItems").value(4));
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when page is 1 and size is 2")
    void listOwn_whenPageIs1AndSizeIs2_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        givenThirdRental(alice, equipmentId);
        givenBobsRental(bob, equipmentId);
        givenUnrelatedRental(alice, secondEquipmentId);

        mvc.perform(get("/api/rentals").with(alice).param("page", "1").param("size", "2"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(2)))
                .andExpect(jsonPath("$.items[0].id").value(secondRentalId))
                .andExpect(jsonPath("$.items[1].id").value(rentalId))
                .andExpect(jsonPath("$.page").value(1))
                .andExpect(jsonPath("$.size").value(2))
                .andExpect(jsonPath("$.totalItems").value(4));
    }

    @Test
    @DisplayName("GET /api/rentals answers 401 when the caller is anonymous")
    void listOwn_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/rentals")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/rentals answers 400 when page is too small")
    void listOwn_whenPageIsTooSmall_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/rentals").with(alice).param("page", "-1"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/rentals answers 400 when page is too large")
    void listOwn_whenPageIsTooLarge_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/rentals").with(alice).param("page", "10001"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/rentals answers 400 when size is too small")
    void listOwn_whenSizeIsTooSmall_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/rentals").with(alice).param("size", "0"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/rentals answers 400 when size is too large")
    void listOwn_whenSizeIsTooLarge_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/rentals").with(alice).param("size", "101"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 200")
    void get_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId))
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("RESERVED"))
                .andExpect(jsonPath("$.*", hasSize(12)));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 401 when the caller is anonymous")
    void get_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(get("/api/rentals/{id}", rentalId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 403 when the caller is another user")
    void get_whenCallerIsAnotherUser_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(get("/api/rentals/{id}", rentalId).with(bob))
                .andExpect(status().isForbidden())
                .andExpect(header().string("WWW-Authenticate", "Bearer error=\"insufficient_scope\", error_description=\"The request requires higher privileges than provided by the access token.\", error_uri=\"https://tools.ietf.org/html/rfc6750#section-3.1\""));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 200 when the caller has the role STAFF")
    void get_whenCallerHasRoleStaff_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(get("/api/rentals/{id}", rentalId).with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 404 when id names no rental")
    void get_whenIdNamesNoRental_returnsNotFound() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/rentals/{id}", 99999).with(alice))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 99999 not found"));
    }

    private MockHttpServletRequestBuilder payRequest(Object id) {
        return post("/api/rentals/{id}/pay", id)
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"cardToken": "a1b2c3d4"}
                        """);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 200")
    void pay_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        when(paymentClient.charge(any(), eq(new BigDecimal("65.00")), eq("a1b2c3d4"))).thenReturn("old-charge");

        mvc.perform(payRequest(rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId))
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("PAID"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.status").value("PAID"));
        assertStored("payments",
                "rental_id", rentalId,
                "kind", "CHARGE",
                "amount", "65.00",
                "provider_reference", "old-charge");
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when id names a rental that is cancelled")
    void pay_whenIdNamesARentalThatIsCancelled_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become PAID"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when id names a rental that is paid")
    void pay_whenIdNamesARentalThatIsPaid_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is PAID cannot become PAID"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when id names a rental that is handed out")
    void pay_whenIdNamesARentalThatIsHandedOut_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is HANDED_OUT cannot become PAID"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when id names a rental that is returned")
    void pay_whenIdNamesARentalThatIsReturned_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become PAID"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 402 when charge throws PaymentDeclinedException")
    void pay_whenChargeThrowsPaymentDeclinedException_returnsPaymentRequired() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        when(paymentClient.charge(any(), eq(new BigDecimal("65.00")), eq("a1b2c3d4")))
                .thenThrow(new PaymentDeclinedException());
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(rentalId).with(alice))
                .andExpect(status().isPaymentRequired())
                .andExpect(jsonPath("$.title").value("Payment Required"))
                .andExpect(jsonPath("$.status").value(402))
                .andExpect(jsonPath("$.detail").value("The payment was declined"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 401 when the caller is anonymous")
    void pay_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(payRequest(rentalId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 403 when the caller is another user")
    void pay_whenCallerIsAnotherUser_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(rentalId).with(bob))
                .andExpect(status().isForbidden())
                .andExpect(header().string("WWW-Authenticate", "Bearer error=\"insufficient_scope\", error_description=\"The request requires higher privileges than provided by the access token.\", error_uri=\"https://tools.ietf.org/html/rfc6750#section-3.1\""));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 200 when the caller has the role STAFF")
    void pay_whenCallerHasRoleStaff_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        when(paymentClient.charge(any(), eq(new BigDecimal("65.00")), eq("a1b2c3d4"))).thenReturn("old-charge");

        mvc.perform(payRequest(rentalId).with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 404 when id names no rental")
    void pay_whenIdNamesNoRental_returnsNotFound() throws Exception {
        TestCaller alice = signInAlice();
        Object before = TestDatabase.contents();

        mvc.perform(payRequest(99999).with(alice))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pay_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/rentals/{id}/pay answers 400 when an input is invalid")
    void pay_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(payRequest(rentalId).with(alice).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> pay_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("cardToken is blank", "cardToken", " "),
                Arguments.of("cardToken is too long", "cardToken", "a".repeat(101)));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 200")
    void cancel_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId))
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("CANCELLED"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.status").value("CANCELLED"));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when id names a rental that is cancelled")
    void cancel_whenIdNamesARentalThatIsCancelled_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become CANCELLED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 200 when id names a rental that is paid")
    void cancel_whenIdNamesARentalThatIsPaid_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        when(paymentClient.refund("old-charge", new BigDecimal("65.00"))).thenReturn("old-refund");

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId));

        assertStored("payments",
                "rental_id", rentalId,
                "kind", "REFUND",
                "amount", "65.00",
                "provider_reference", "old-refund");
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when id names a rental that is handed out")
    void cancel_whenIdNamesARentalThatIsHandedOut_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is HANDED_OUT cannot become CANCELLED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when id names a rental that is returned")
    void cancel_whenIdNamesARentalThatIsReturned_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(alice))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become CANCELLED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 401 when the caller is anonymous")
    void cancel_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 403 when the caller is another user")
    void cancel_whenCallerIsAnotherUser_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(bob))
                .andExpect(status().isForbidden())
                .andExpect(header().string("WWW-Authenticate", "Bearer error=\"insufficient_scope\", error_description=\"The request requires higher privileges than provided by the access token.\", error_uri=\"https://tools.ietf.org/html/rfc6750#section-3.1\""));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 200 when the caller has the role STAFF")
    void cancel_whenCallerHasRoleStaff_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);

        mvc.perform(post("/api/rentals/{id}/cancel", rentalId).with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 404 when id names no rental")
    void cancel_whenIdNamesNoRental_returnsNotFound() throws Exception {
        TestCaller alice = signInAlice();
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/cancel", 99999).with(alice))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 200")
    void handOut_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId))
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("HANDED_OUT"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.status").value("HANDED_OUT"));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when id names a rental that is cancelled")
    void handOut_whenIdNamesARentalThatIsCancelled_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become HANDED_OUT"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when id names a rental that is handed out")
    void handOut_whenIdNamesARentalThatIsHandedOut_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is HANDED_OUT cannot become HANDED_OUT"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when id names a rental that is returned")
    void handOut_whenIdNamesARentalThatIsReturned_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become HANDED_OUT"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when id names a new rental")
    void handOut_whenIdNamesANewRental_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RESERVED cannot become HANDED_OUT"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 401 when the caller is anonymous")
    void handOut_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 403 when the caller has the role CUSTOMER")
    void handOut_whenCallerHasRoleCustomer_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);

        mvc.perform(post("/api/rentals/{id}/hand-out", rentalId).with(alice)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 404 when id names no rental")
    void handOut_whenIdNamesNoRental_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        Object before = TestDatabase.contents();

        mvc.perform(post("/api/rentals/{id}/hand-out", 99999).with(staffUser))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    private MockHttpServletRequestBuilder takeBackRequest(Object id) {
        return post("/api/rentals/{id}/return", id)
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"damageFee": 0.0}
                        """);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 200")
    void takeBack_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        when(paymentClient.refund("old-charge", new BigDecimal("11.00"))).thenReturn("old-refund");

        mvc.perform(takeBackRequest(rentalId).with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(rentalId))
                .andExpect(jsonPath("$.customerId").value(alice.id()))
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.equipmentName").value("Maple"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(54.0))
                .andExpect(jsonPath("$.deposit").value(11.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("RETURNED"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.status").value("RETURNED"));
        assertStored("payments",
                "rental_id", rentalId,
                "kind", "REFUND",
                "amount", "11.00",
                "provider_reference", "old-refund");
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when id names a rental that is cancelled")
    void takeBack_whenIdNamesARentalThatIsCancelled_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become RETURNED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when id names a rental that is paid")
    void takeBack_whenIdNamesARentalThatIsPaid_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is PAID cannot become RETURNED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when id names a rental that is returned")
    void takeBack_whenIdNamesARentalThatIsReturned_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become RETURNED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when id names a new rental")
    void takeBack_whenIdNamesANewRental_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(rentalId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RESERVED cannot become RETURNED"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 402 when refund throws PaymentDeclinedException")
    void takeBack_whenRefundThrowsPaymentDeclinedException_returnsPaymentRequired() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        when(paymentClient.refund("old-charge", new BigDecimal("11.00"))).thenThrow(new PaymentDeclinedException());
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(rentalId).with(staffUser))
                .andExpect(status().isPaymentRequired())
                .andExpect(jsonPath("$.title").value("Payment Required"))
                .andExpect(jsonPath("$.status").value(402))
                .andExpect(jsonPath("$.detail").value("The payment was declined"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 401 when the caller is anonymous")
    void takeBack_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);

        mvc.perform(takeBackRequest(rentalId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 403 when the caller has the role CUSTOMER")
    void takeBack_whenCallerHasRoleCustomer_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);

        mvc.perform(takeBackRequest(rentalId).with(alice)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 404 when id names no rental")
    void takeBack_whenIdNamesNoRental_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(99999).with(staffUser))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("takeBack_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/rentals/{id}/return answers 400 when an input is invalid")
    void takeBack_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);

        mvc.perform(takeBackRequest(rentalId).with(staffUser).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> takeBack_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("damageFee is too small", "damageFee", -1.0),
                Arguments.of("damageFee has too many digits", "damageFee", 1000000.0),
                Arguments.of("damageFee is missing", "damageFee", null));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 200 when damageFee is 11.0")
    void takeBack_whenDamageFeeIs11_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);

        mvc.perform(takeBackRequest(rentalId).with(staffUser).with(jsonField("damageFee", 11.0)))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.damageFee").value(11.0));

        mvc.perform(get("/api/rentals/{id}", rentalId).with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.damageFee").value(11.0));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 400 when damageFee is 12.0")
    void takeBack_whenDamageFeeIs12_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(takeBackRequest(rentalId).with(staffUser).with(jsonField("damageFee", 12.0)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The damage fee is more than the deposit"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:PiBtc 0AlaD:ZGT4T Z4AVU:M4PyW i4uVH:5MTA0 LIV71:xHIXL i3k1u:vKqUg
// OVZsL:OOAsw xJ82B:EXz25 izkSF:YKFpP zade3:dVRQm 0AKGM:nhCHP SfKjJ:OmgEi
// uvUM0:86srl z4N9N:qfkih P8yM1:dnicv 1dCSL:3cQXW Fm0ZI:X5pRv Z68gZ:vb7N0
// sMLii:dFH7E 1M0j7:gnynn OQJnI:RJAuU mn6Hz:Nap4k fuiBj:CV9ef B0Wm0:MCxvM
// EYFT2:FXNsr cORUp:Qfg37 7RGM3:b0Ymm WPpcQ:yAI24 h3vNb:yAGJm PXnHF:B1dgE
// wjEZx:heaZj lHSDj:Trmt4 0vt2M:FKhie Ar1tv:6kiCB j5wiq:RDGL0 YCnCE:BIjcs
// C4OId:Z8UEd sOqmb:XsLql 6WnZ8:mOFhF HixbP:ldPhQ c0fsu:fhPtQ Ei1vd:DkBwv
// QCX7R:2F19R m6dzB:c3RPh 49Ylq:N1CUp 7040e:aP6dP b8J17:RRkIy k7uBF:HWK5S
// N2JNA:rMb5z ApcMi:4wL52 A6wgf:3l1KQ 9QsOQ:q8NXN KTL60:Mdbxs SKNCi:yzdhp
// GWdBN:1l6m6 Q4l1g:4cdQZ oE1ar:PCi00 0tVHf:b5uAl Dfsqp:1ntP6 RpYWR:Uv9RH
// GEn4u:lwJw0 EKsgr:ysT62 wCZCR:k3MdR Krbnh:zq6dQ uMfic:iIimB rKzq3:rL5QB
// 913ET:Ocpcd fZIez:YDlZN H0f5o:bm7t8 PYTmn:lKhlb xre8t:g7ViK iKKp7:O0mcG
// ryTHk:vZJLK svNP3:i2LX9 uyC01:DkKp0
