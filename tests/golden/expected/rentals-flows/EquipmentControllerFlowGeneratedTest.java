package com.example.rentals.equipment.generated;

import java.util.stream.Stream;

import com.example.rentals.generated.FlowSteps;
import com.example.rentals.generated.TestCaller;
import com.example.rentals.generated.TestDatabase;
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
import static org.hamcrest.Matchers.startsWith;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class EquipmentControllerFlowGeneratedTest extends FlowSteps {

    @Test
    @DisplayName("GET /api/equipment answers 200 when there are no equipment entries")
    void search_whenThereAreNoEquipmentEntries_returnsOk() throws Exception {
        mvc.perform(get("/api/equipment"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(0)))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(20))
                .andExpect(jsonPath("$.totalItems").value(0))
                .andExpect(jsonPath("$.*", hasSize(4)));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when there are several equipment entries")
    void search_whenThereAreSeveralEquipmentEntries_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        String thirdEquipmentId = givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(3)))
                .andExpect(jsonPath("$.items[0].id").value(equipmentId))
                .andExpect(jsonPath("$.items[0].sku").value("A100"))
                .andExpect(jsonPath("$.items[0].name").value("Maple"))
                .andExpect(jsonPath("$.items[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.items[0].specs.name").value("Hazel"))
                .andExpect(jsonPath("$.items[0].dailyRate").value(4.5))
                .andExpect(jsonPath("$.items[0].deposit").value(5.5))
                .andExpect(jsonPath("$.items[0].stock").value(50))
                .andExpect(jsonPath("$.items[1].id").value(thirdEquipmentId))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(20))
                .andExpect(jsonPath("$.totalItems").value(3))
                .andExpect(jsonPath("$.items[2].id").value(secondEquipmentId))
                .andExpect(jsonPath("$.*", hasSize(4)))
                .andExpect(jsonPath("$.items[0].*", hasSize(8)));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when there is an equipment that is retired")
    void search_whenThereIsAnEquipmentThatIsRetired_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);

        mvc.perform(get("/api/equipment"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(1)))
                .andExpect(jsonPath("$.items[0].id").value(secondEquipmentId))
                .andExpect(jsonPath("$.totalItems").value(1));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when q matches a stored name")
    void search_whenQMatchesAStoredName_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment").param("q", "ILLOW"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(1)))
                .andExpect(jsonPath("$.items[0].id").value(secondEquipmentId))
                .andExpect(jsonPath("$.totalItems").value(1));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when category is \"POWER_TOOLS\"")
    void search_whenCategoryIsPowerTools_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenSecondEquipment(staffUser);
        String thirdEquipmentId = givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment").param("category", "POWER_TOOLS"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(2)))
                .andExpect(jsonPath("$.items[0].id").value(equipmentId))
                .andExpect(jsonPath("$.items[1].id").value(thirdEquipmentId))
                .andExpect(jsonPath("$.totalItems").value(2));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when maxDailyRate is 5.5")
    void search_whenMaxDailyRateIs5Point5_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenSecondEquipment(staffUser);
        String thirdEquipmentId = givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment").param("maxDailyRate", "5.5"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(2)))
                .andExpect(jsonPath("$.items[0].id").value(equipmentId))
                .andExpect(jsonPath("$.items[1].id").value(thirdEquipmentId))
                .andExpect(jsonPath("$.totalItems").value(2));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when q matches a stored name and category is \"POWER_TOOLS\"")
    void search_whenQMatchesAStoredNameAndCategoryIsPowerTools_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        givenEquipment(staffUser);
        givenSecondEquipment(staffUser);
        givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment").param("q", "ILLOW").param("category", "POWER_TOOLS"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(0)));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when page is 0 and size is 2")
    void search_whenPageIs0AndSizeIs2_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenSecondEquipment(staffUser);
        String thirdEquipmentId = givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment").param("page", "0").param("size", "2"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(2)))
                .andExpect(jsonPath("$.items[0].id").value(equipmentId))
                .andExpect(jsonPath("$.items[1].id").value(thirdEquipmentId))
                .andExpect(jsonPath("$.size").value(2))
                .andExpect(jsonPath("$.totalItems").value(3));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when page is 1 and size is 2")
    void search_whenPageIs1AndSizeIs2_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        givenThirdEquipment(staffUser);

        mvc.perform(get("/api/equipment").param("page", "1").param("size", "2"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(1)))
                .andExpect(jsonPath("$.items[0].id").value(secondEquipmentId))
                .andExpect(jsonPath("$.page").value(1))
                .andExpect(jsonPath("$.size").value(2))
                .andExpect(jsonPath("$.totalItems").value(3));
    }

    @Test
    @DisplayName("GET /api/equipment answers 400 when page is too small")
    void search_whenPageIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment").param("page", "-1"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/equipment answers 400 when page is too large")
    void search_whenPageIsTooLarge_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment").param("page", "10001"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/equipment answers 400 when size is too small")
    void search_whenSizeIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment").param("size", "0"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/equipment answers 400 when size is too large")
    void search_whenSizeIsTooLarge_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment").param("size", "101"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 200")
    void get_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(get("/api/equipment/{id}", equipmentId))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(equipmentId))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Hazel"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50))
                .andExpect(jsonPath("$.*", hasSize(8)))
                .andExpect(jsonPath("$.specs.*", hasSize(1)));
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 404 when id names an equipment that is retired")
    void get_whenIdNamesAnEquipmentThatIsRetired_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);

        mvc.perform(get("/api/equipment/{id}", equipmentId))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment " + equipmentId + " not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 404 when id names no equipment")
    void get_whenIdNamesNoEquipment_returnsNotFound() throws Exception {
        mvc.perform(get("/api/equipment/{id}", 99999))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 99999 not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200")
    void availability_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.from").value("2020-01-15"))
                .andExpect(jsonPath("$.to").value("2020-01-20"))
                .andExpect(jsonPath("$.available").value(50))
                .andExpect(jsonPath("$.*", hasSize(4)));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 404 when id names an equipment that is retired")
    void availability_whenIdNamesAnEquipmentThatIsRetired_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment " + equipmentId + " not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when there are several rentals")
    void availability_whenThereAreSeveralRentals_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        givenRental(alice, equipmentId);
        givenSecondRental(alice, equipmentId);
        givenThirdRental(alice, equipmentId);
        givenBobsRental(bob, equipmentId);
        givenUnrelatedRental(alice, secondEquipmentId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(12).toString())
                        .param("to", today.plusDays(17).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(equipmentId))
                .andExpect(jsonPath("$.from").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.available").value(36))
                .andExpect(jsonPath("$.*", hasSize(4)));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when there is a rental that is cancelled")
    void availability_whenThereIsARentalThatIsCancelled_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenSecondRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(12).toString())
                        .param("to", today.plusDays(17).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.available").value(46));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when there is a rental that is paid")
    void availability_whenThereIsARentalThatIsPaid_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenSecondRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(12).toString())
                        .param("to", today.plusDays(17).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.available").value(44));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when there is a rental that is handed out")
    void availability_whenThereIsARentalThatIsHandedOut_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenSecondRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(12).toString())
                        .param("to", today.plusDays(17).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.available").value(44));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when there is a rental that is returned")
    void availability_whenThereIsARentalThatIsReturned_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenSecondRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(12).toString())
                        .param("to", today.plusDays(17).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.available").value(46));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when from is on the rental's endDate")
    void availability_whenFromIsOnRentalEndDate_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(17).toString())
                        .param("to", today.plusDays(22).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(22).toString()))
                .andExpect(jsonPath("$.available").value(48));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when from is the day after the rental's endDate")
    void availability_whenFromIsDayAfterRentalEndDate_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(18).toString())
                        .param("to", today.plusDays(23).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(18).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(23).toString()));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when to is the day before the rental's startDate")
    void availability_whenToIsDayBeforeRentalStartDate_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(6).toString())
                        .param("to", today.plusDays(11).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(6).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(11).toString()));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when to is on the rental's startDate")
    void availability_whenToIsOnRentalStartDate_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", today.plusDays(7).toString())
                        .param("to", today.plusDays(12).toString()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value(today.plusDays(7).toString()))
                .andExpect(jsonPath("$.to").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.available").value(48));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 404 when id names no equipment")
    void availability_whenIdNamesNoEquipment_returnsNotFound() throws Exception {
        mvc.perform(get("/api/equipment/{id}/availability", 99999)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 99999 not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 400 when from is after to")
    void availability_whenFromIsAfterTo_returnsBadRequest() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", "2020-01-21")
                        .param("to", "2020-01-20"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The period ends before it starts"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 400 when to is exactly 30 days after from")
    void availability_whenToIsExactly30DaysAfterFrom_returnsBadRequest() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(get("/api/equipment/{id}/availability", equipmentId)
                        .param("from", "2020-01-15")
                        .param("to", "2020-02-14"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("A period is at most 30 days"));
    }

    private MockHttpServletRequestBuilder createRequest() {
        return post("/api/equipment")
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
                        """);
    }

    @Test
    @DisplayName("POST /api/equipment answers 201")
    void create_returnsCreated() throws Exception {
        TestCaller staffUser = signInStaffUser();

        MvcResult response = mvc.perform(createRequest().with(staffUser))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", startsWith("/api/equipment/")))
                .andExpect(jsonPath("$.id").isNumber())
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Hazel"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50))
                .andExpect(jsonPath("$.*", hasSize(8)))
                .andExpect(jsonPath("$.specs.*", hasSize(1)))
                .andReturn();

        String newEquipmentId = read(response, "$.id");
        mvc.perform(get("/api/equipment/{id}", newEquipmentId))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(newEquipmentId))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Hazel"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50));
    }

    @Test
    @DisplayName("POST /api/equipment answers 409 when the same equipment exists already")
    void create_whenSameEquipmentExistsAlready_returnsConflict() throws Exception {
        TestCaller staffUser = signInStaffUser();
        givenEquipment(staffUser);
        Object before = TestDatabase.contents();

        mvc.perform(createRequest().with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.title").isString())
                .andExpect(jsonPath("$.detail").isString());

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/equipment answers 201 when there is an equipment that is retired")
    void create_whenThereIsAnEquipmentThatIsRetired_returnsCreated() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);

        mvc.perform(createRequest().with(staffUser))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.specs.name").value("Hazel"));
    }

    @Test
    @DisplayName("POST /api/equipment answers 401 when the caller is anonymous")
    void create_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(createRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/equipment answers 403 when the caller has the role CUSTOMER")
    void create_whenCallerHasRoleCustomer_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(createRequest().with(alice)).andExpect(status().isForbidden());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("create_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/equipment answers 400 when an input is invalid")
    void create_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller staffUser = signInStaffUser();

        mvc.perform(createRequest().with(staffUser).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> create_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("sku is malformed", "sku", "A10!"),
                Arguments.of("sku is missing", "sku", null),
                Arguments.of("name is blank", "name", " "),
                Arguments.of("name is too long", "name", "a".repeat(101)),
                Arguments.of("category is missing", "category", null),
                Arguments.of("dailyRate is too small", "dailyRate", 0.0),
                Arguments.of("dailyRate has too many digits", "dailyRate", 100000.0),
                Arguments.of("dailyRate is missing", "dailyRate", null),
                Arguments.of("deposit is too small", "deposit", -1.0),
                Arguments.of("deposit has too many digits", "deposit", 100000.0),
                Arguments.of("deposit is missing", "deposit", null),
                Arguments.of("stock is too small", "stock", 0),
                Arguments.of("stock is too large", "stock", 1001));
    }

    @Test
    @DisplayName("POST /api/equipment answers 201 when specs is missing")
    void create_whenSpecsIsMissing_returnsCreated() throws Exception {
        TestCaller staffUser = signInStaffUser();

        mvc.perform(createRequest().with(staffUser).with(jsonField("specs", null)))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").isNumber())
                .andExpect(jsonPath("$.specs.name").doesNotExist());
    }

    private MockHttpServletRequestBuilder updateRequest(Object id) {
        return put("/api/equipment/{id}", id)
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "sku": "A106",
                          "name": "Hazel",
                          "category": "GARDEN",
                          "specs": {"name": "Rowan"},
                          "dailyRate": 10.5,
                          "deposit": 11.5,
                          "stock": 56
                        }
                        """);
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 200")
    void update_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(updateRequest(equipmentId).with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(equipmentId))
                .andExpect(jsonPath("$.sku").value("A106"))
                .andExpect(jsonPath("$.name").value("Hazel"))
                .andExpect(jsonPath("$.category").value("GARDEN"))
                .andExpect(jsonPath("$.specs.name").value("Rowan"))
                .andExpect(jsonPath("$.dailyRate").value(10.5))
                .andExpect(jsonPath("$.deposit").value(11.5))
                .andExpect(jsonPath("$.stock").value(56))
                .andExpect(jsonPath("$.*", hasSize(8)))
                .andExpect(jsonPath("$.specs.*", hasSize(1)));

        mvc.perform(get("/api/equipment/{id}", equipmentId))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.sku").value("A106"))
                .andExpect(jsonPath("$.name").value("Hazel"))
                .andExpect(jsonPath("$.category").value("GARDEN"))
                .andExpect(jsonPath("$.specs.name").value("Rowan"))
                .andExpect(jsonPath("$.dailyRate").value(10.5))
                .andExpect(jsonPath("$.deposit").value(11.5))
                .andExpect(jsonPath("$.stock").value(56));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 404 when id names an equipment that is retired")
    void update_whenIdNamesAnEquipmentThatIsRetired_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(updateRequest(equipmentId).with(staffUser))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment " + equipmentId + " not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 409 when sku is that of a second equipment")
    void update_whenSkuIsThatOfASecondEquipment_returnsConflict() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenSecondEquipment(staffUser);
        Object before = TestDatabase.contents();

        mvc.perform(updateRequest(equipmentId).with(staffUser).with(jsonField("sku", "A102")))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.title").isString())
                .andExpect(jsonPath("$.detail").isString());

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 401 when the caller is anonymous")
    void update_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(updateRequest(equipmentId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 403 when the caller has the role CUSTOMER")
    void update_whenCallerHasRoleCustomer_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(updateRequest(equipmentId).with(alice)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 404 when id names no equipment")
    void update_whenIdNamesNoEquipment_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        Object before = TestDatabase.contents();

        mvc.perform(updateRequest(99999).with(staffUser))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("update_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /api/equipment/{id} answers 400 when an input is invalid")
    void update_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(updateRequest(equipmentId).with(staffUser).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> update_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("sku is malformed", "sku", "A10!"),
                Arguments.of("sku is missing", "sku", null),
                Arguments.of("name is blank", "name", " "),
                Arguments.of("name is too long", "name", "a".repeat(101)),
                Arguments.of("category is missing", "category", null),
                Arguments.of("dailyRate is too small", "dailyRate", 0.0),
                Arguments.of("dailyRate has too many digits", "dailyRate", 100000.0),
                Arguments.of("dailyRate is missing", "dailyRate", null),
                Arguments.of("deposit is too small", "deposit", -1.0),
                Arguments.of("deposit has too many digits", "deposit", 100000.0),
                Arguments.of("deposit is missing", "deposit", null),
                Arguments.of("stock is too small", "stock", 0),
                Arguments.of("stock is too large", "stock", 1001));
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 204")
    void retire_returnsNoContent() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser)).andExpect(status().isNoContent());

        mvc.perform(get("/api/equipment/{id}", equipmentId)).andExpect(status().isNotFound());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 404 when id names an equipment that is retired")
    void retire_whenIdNamesAnEquipmentThatIsRetired_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRetiredEquipment(staffUser, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment " + equipmentId + " not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 409 when there is a new rental")
    void retire_whenThereIsANewRental_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Equipment with open rentals cannot be retired"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 204 when there is a rental that is cancelled")
    void retire_whenThereIsARentalThatIsCancelled_returnsNoContent() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser)).andExpect(status().isNoContent());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 409 when there is a rental that is paid")
    void retire_whenThereIsARentalThatIsPaid_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Equipment with open rentals cannot be retired"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 409 when there is a rental that is handed out")
    void retire_whenThereIsARentalThatIsHandedOut_returnsConflict() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        Object before = TestDatabase.contents();

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Equipment with open rentals cannot be retired"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 204 when there is a rental that is returned")
    void retire_whenThereIsARentalThatIsReturned_returnsNoContent() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser)).andExpect(status().isNoContent());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 409 when there is another user's rental")
    void retire_whenThereIsAnotherUserRental_returnsConflict() throws Exception {
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenBobsRental(bob, equipmentId);
        Object before = TestDatabase.contents();

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Equipment with open rentals cannot be retired"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 204 when there is an unrelated rental")
    void retire_whenThereIsAnUnrelatedRental_returnsNoContent() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        givenUnrelatedRental(alice, secondEquipmentId);

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(staffUser)).andExpect(status().isNoContent());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 401 when the caller is anonymous")
    void retire_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(delete("/api/equipment/{id}", equipmentId)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 403 when the caller has the role CUSTOMER")
    void retire_whenCallerHasRoleCustomer_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);

        mvc.perform(delete("/api/equipment/{id}", equipmentId).with(alice)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 404 when id names no equipment")
    void retire_whenIdNamesNoEquipment_returnsNotFound() throws Exception {
        TestCaller staffUser = signInStaffUser();
        Object before = TestDatabase.contents();

        mvc.perform(delete("/api/equipment/{id}", 99999).with(staffUser))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 99999 not found"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:sw7Ph DKNfV:eGFlB npdJn:T35x0 EboQ9:Erb4a t8f28:S6lZo NOeI7:iyEll
// 4Ab5Y:LkJgl M6Jdz:K3nbK OZ4d0:YuCmI ugWMe:b08xk TQP5p:YZuuD H10fq:7pTk4
// iiViX:C8F1I Vz0mZ:fLAmW 7RGM3:vzmGp 2gKK9:bvfvX Iug5O:j617i W01RF:89YlE
// gcFCz:feqKU bt2yO:u0UXc gZSck:lxfXK pVjFk:9nXcF IUtSL:REF49 VpbYe:bjvno
// cypFB:FgF20 8vywp:dKh83 ZJedq:khHQQ yi8en:DfG9r BNBLy:GVyFD FtNjA:y1rfV
// VlYoX:EUerE Fd4rs:FAY35 W2Ja5:P5whu 5NROw:LWQ8B Pntto:Fl2BX HPrna:VEBnY
// o64HN:ogmQT rrUsf:By7kP CwkWg:GW58c A9Rwl:9EhPH OYVLr:Bcjjd ufexe:76Fwm
// amNKh:kJqMV AkwRz:GmfI7 KetPv:7r9pa 0PxRt:iDlAu zqDFP:ih0gs t8OyP:YBt3n
// qt6yL:ANh03 I4Y3d:sdYOe a1Ilw:j4oFi TnRXa:eVmHg uSudQ:QBgfi h0IEZ:QRder
// eKfpe:WV7en 9inkc:IQV2E hy1Qy:pPEOo 8Qg2o:O3AcZ XW2n0:dPBM6 ggZI8:ujdBp
// Uhkst:qyIWE
