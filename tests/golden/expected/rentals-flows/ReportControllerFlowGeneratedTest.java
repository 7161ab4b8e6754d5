package com.example.rentals.report.generated;

import com.example.rentals.generated.FlowSteps;
import com.example.rentals.generated.TestCaller;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ReportControllerFlowGeneratedTest extends FlowSteps {

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there are no rentals")
    void revenue_whenThereAreNoRentals_returnsOk() throws Exception {
        TestCaller staffUser = signInStaffUser();

        mvc.perform(get("/api/reports/revenue").with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(0)));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there are several rentals")
    void revenue_whenThereAreSeveralRentals_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller bob = signInBob();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String secondEquipmentId = givenSecondEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        String thirdRentalId = givenThirdRental(alice, equipmentId);
        String bobsRentalId = givenBobsRental(bob, equipmentId);
        String unrelatedRentalId = givenUnrelatedRental(alice, secondEquipmentId);
        givenPaidRental(alice, rentalId);
        givenPaidRental(alice, secondRentalId);
        givenPaidRental(alice, thirdRentalId);
        givenPaidRental(bob, bobsRentalId);
        givenPaidRental(alice, unrelatedRentalId);

        mvc.perform(get("/api/reports/revenue").with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(2)))
                .andExpect(jsonPath("$[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$[0].charged").value(455.0))
                .andExpect(jsonPath("$[0].refunded").value(0))
                .andExpect(jsonPath("$[0].net").value(455.0))
                .andExpect(jsonPath("$[1].category").value("GARDEN"))
                .andExpect(jsonPath("$[1].charged").value(279.0))
                .andExpect(jsonPath("$[1].net").value(279.0))
                .andExpect(jsonPath("$[0].*", hasSize(4)));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there is a new rental")
    void revenue_whenThereIsANewRental_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        givenPaidRental(alice, secondRentalId);

        mvc.perform(get("/api/reports/revenue").with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$[0].charged").value(130.0))
                .andExpect(jsonPath("$[0].refunded").value(0))
                .andExpect(jsonPath("$[0].net").value(130.0));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there is a rental that is cancelled")
    void revenue_whenThereIsARentalThatIsCancelled_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        givenCancelledRental(alice, rentalId);
        givenPaidRental(alice, secondRentalId);

        mvc.perform(get("/api/reports/revenue").with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$[0].charged").value(130.0))
                .andExpect(jsonPath("$[0].refunded").value(0))
                .andExpect(jsonPath("$[0].net").value(130.0));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there is a rental that is handed out")
    void revenue_whenThereIsARentalThatIsHandedOut_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenPaidRental(alice, secondRentalId);

        mvc.perform(get("/api/reports/revenue").with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$[0].charged").value(195.0))
                .andExpect(jsonPath("$[0].refunded").value(0))
                .andExpect(jsonPath("$[0].net").value(195.0));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 200 when there is a rental that is returned")
    void revenue_whenThereIsARentalThatIsReturned_returnsOk() throws Exception {
        TestCaller alice = signInAlice();
        TestCaller staffUser = signInStaffUser();
        String equipmentId = givenEquipment(staffUser);
        String rentalId = givenRental(alice, equipmentId);
        String secondRentalId = givenSecondRental(alice, equipmentId);
        givenPaidRental(alice, rentalId);
        givenHandedOutRental(staffUser, rentalId);
        givenReturnedRental(staffUser, rentalId);
        givenPaidRental(alice, secondRentalId);

        mvc.perform(get("/api/reports/revenue").with(staffUser))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$[0].charged").value(195.0))
                .andExpect(jsonPath("$[0].refunded").value(11.0))
                .andExpect(jsonPath("$[0].net").value(184.0));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 401 when the caller is anonymous")
    void revenue_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/reports/revenue")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 403 when the caller has the role CUSTOMER")
    void revenue_whenCallerHasRoleCustomer_returnsForbidden() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/reports/revenue").with(alice)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 400 when days is too small")
    void revenue_whenDaysIsTooSmall_returnsBadRequest() throws Exception {
        TestCaller staffUser = signInStaffUser();

        mvc.perform(get("/api/reports/revenue").with(staffUser).param("days", "0"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    @Test
    @DisplayName("GET /api/reports/revenue answers 400 when days is too large")
    void revenue_whenDaysIsTooLarge_returnsBadRequest() throws Exception {
        TestCaller staffUser = signInStaffUser();

        mvc.perform(get("/api/reports/revenue").with(staffUser).param("days", "367"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:a2bJr NOzbK:s0FPs p6Jo1:hcA2o q1uJM:JOm10 jkTtT:eraBX cqz0w:f4jfb
// FgQzn:vjyWf 2DjeN:i2Z8u bEF0p:rATSG i5Op2:490PX 5bbqi:1jMFD
