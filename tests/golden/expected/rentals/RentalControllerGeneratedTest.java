package com.example.rentals.rental.generated;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

import com.example.rentals.equipment.Equipment;
import com.example.rentals.generated.WebTestBase;
import com.example.rentals.payment.Payment;
import com.example.rentals.payment.Payment.Kind;
import com.example.rentals.payment.PaymentDeclinedException;
import com.example.rentals.rental.Rental;
import com.example.rentals.rental.RentalStatus;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.MediaType;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.rentals.generated.Fixtures.aPayment;
import static com.example.rentals.generated.Fixtures.aRental;
import static com.example.rentals.generated.Fixtures.aRentalPeriod;
import static com.example.rentals.generated.Fixtures.anEquipment;
import static com.example.rentals.generated.Fixtures.jsonField;
import static com.example.rentals.generated.Fixtures.jwtWith;
import static com.example.rentals.generated.Fixtures.parameter;
import static com.example.rentals.generated.Fixtures.withRentalId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class RentalControllerGeneratedTest extends WebTestBase {

    private static final String OTHER_ID = "9d6e5f40-2c1b-4a8d-8e7f-0a1b2c3d4e58";
    private static final String USER_ID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57";
    private final RequestPostProcessor asCustomer = jwtWith("ROLE_CUSTOMER", "sub", USER_ID, "role", "CUSTOMER");
    private final RequestPostProcessor asOtherCustomer =
            jwtWith("ROLE_CUSTOMER", "sub", OTHER_ID, "role", "CUSTOMER");
    private final RequestPostProcessor asOtherStaff = jwtWith("ROLE_STAFF", "sub", OTHER_ID, "role", "STAFF");
    private final RequestPostProcessor asStaff = user("alice").roles("STAFF");
    private final ArgumentCaptor<Payment> savedPayment = ArgumentCaptor.forClass(Payment.class);
    private final ArgumentCaptor<Rental> savedRental = ArgumentCaptor.forClass(Rental.class);
    private final LocalDate today = LocalDate.now();

    private MockHttpServletRequestBuilder reserveRequest() {
        return post("/api/rentals")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "equipmentId": 939,
                          "quantity": 2,
                          "startDate": "<startDate>",
                          "endDate": "<endDate>"
                        }
                        """.replace("<startDate>", today.plusDays(12).toString())
                        .replace("<endDate>", today.plusDays(17).toString()));
    }

    @Test
    @DisplayName("POST /api/rentals answers 201")
    void reserve_returnsCreated() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(today.plusDays(12)), eq(today.plusDays(17))))
                .thenReturn(List.of(aRental()));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest().with(asCustomer))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").value(461))
                .andExpect(jsonPath("$.customerId").value(USER_ID))
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.equipmentName").value("Alder"))
                .andExpect(jsonPath("$.quantity").value(2))
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()))
                .andExpect(jsonPath("$.endDate").value(today.plusDays(17).toString()))
                .andExpect(jsonPath("$.price").value(36.0))
                .andExpect(jsonPath("$.deposit").value(14.0))
                .andExpect(jsonPath("$.damageFee").value(0))
                .andExpect(jsonPath("$.status").value("RESERVED"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        ArgumentCaptor<Collection<RentalStatus>> passedCollection = ArgumentCaptor.forClass(Collection.class);
        verify(rentalRepository)
                .findOverlapping(eq(939L), passedCollection.capture(), eq(today.plusDays(12)), eq(today.plusDays(17)));
        assertThat(passedCollection.getValue()).hasSize(3);
        verify(rentalRepository).save(savedRental.capture());
        assertThat(savedRental.getValue().getCustomerId()).isEqualTo(UUID.fromString(USER_ID));
        assertThat(savedRental.getValue().getEquipment().getId()).isEqualTo(939L);
        assertThat(savedRental.getValue().getQuantity()).isEqualTo(2);
        assertThat(savedRental.getValue().getStartDate()).isEqualTo(today.plusDays(12));
        assertThat(savedRental.getValue().getEndDate()).isEqualTo(today.plusDays(17));
        assertThat(savedRental.getValue().getPrice()).isEqualByComparingTo("36.00");
        assertThat(savedRental.getValue().getDeposit()).isEqualByComparingTo("14.0");
        assertThat(savedRental.getValue().getDamageFee()).isEqualByComparingTo("0");
        assertThat(savedRental.getValue().getStatus()).isEqualTo(RentalStatus.RESERVED);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("reserve_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/rentals answers 400 when an input is invalid")
    void reserve_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(reserveRequest().with(asCustomer).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> reserve_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("equipmentId is missing", "equipmentId", null),
                Arguments.of("quantity is too small", "quantity", 0),
                Arguments.of("quantity is too large", "quantity", 11),
                Arguments.of("startDate is in the past", "startDate", "2020-01-15"),
                Arguments.of("startDate is missing", "startDate", null),
                Arguments.of("endDate is missing", "endDate", null));
    }

    @Test
    @DisplayName("POST /api/rentals answers 401 when the caller is anonymous")
    void reserve_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(reserveRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals answers 403 when the caller lacks the role")
    void reserve_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(reserveRequest().with(jwtWith("ROLE_STAFF", "sub", USER_ID, "role", "STAFF")))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/rentals answers 404 when the equipment does not exist")
    void reserve_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.empty());

        mvc.perform(reserveRequest().with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 939 not found"));

        verify(rentalRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when the inputs are at their upper limits")
    void reserve_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), any(), any())).thenReturn(List.of(aRental()));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest().with(asCustomer).with(jsonField("quantity", 10))).andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when the inputs are at their lower limits")
    void reserve_whenInputsAreAtTheirLowerLimits_returnsCreated() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), any(), any())).thenReturn(List.of(aRental()));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest().with(asCustomer).with(jsonField("quantity", 1))).andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /api/rentals still answers 201 when the equipment's stock is 2")
    void reserve_whenEquipmentStockIs2_stillReturnsCreated() throws Exception {
        Equipment equipment = anEquipment();
        equipment.setStock(2);
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(equipment));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(today.plusDays(12)), eq(today.plusDays(17))))
                .thenReturn(List.of(aRental()));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest().with(asCustomer))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").value(461));

        verify(rentalRepository).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when endDate is exactly 6 days after startDate")
    void reserve_whenEndDateIsExactly6DaysAfterStartDate_returnsCreated() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(today.plusDays(12)), eq(today.plusDays(18))))
                .thenReturn(List.of(aRental()));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest()
                        .with(asCustomer)
                        .with(jsonField("endDate", today.plusDays(18).toString())))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.price").value(37.8));

        verify(rentalRepository).save(savedRental.capture());
        assertThat(savedRental.getValue().getPrice()).isEqualByComparingTo("37.80");
    }

    @Test
    @DisplayName("POST /api/rentals answers 400 when endDate is before startDate")
    void reserve_whenEndDateIsBeforeStartDate_returnsBadRequest() throws Exception {
        mvc.perform(reserveRequest().with(asCustomer).with(jsonField("endDate", today.plusDays(9).toString())))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.detail").value("The period ends before it starts"));

        verify(rentalRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals answers 400 when endDate is exactly 30 days after startDate")
    void reserve_whenEndDateIsExactly30DaysAfterStartDate_returnsBadRequest() throws Exception {
        mvc.perform(reserveRequest()
                        .with(asCustomer)
                        .with(jsonField("endDate", today.plusDays(42).toString())))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.detail").value("A period is at most 30 days"));

        verify(rentalRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals still answers 201 when the stored startDate is less than 2 days before startDate")
    void reserve_whenStoredStartDateIsLessThan2DaysBeforeStartDate_stillReturnsCreated() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "startDate", today.plusDays(13));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(today.plusDays(12)), eq(today.plusDays(17))))
                .thenReturn(List.of(rental));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest().with(asCustomer))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.startDate").value(today.plusDays(12).toString()));

        verify(rentalRepository).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals answers 409 when the equipment's stock is 0 and the stored endDate is less than 2 months ahead")
    void reserve_whenEquipmentStockIs0AndStoredEndDateIsLessThan2MonthsAhead_returnsConflict() throws Exception {
        Equipment equipment = anEquipment();
        equipment.setStock(0);
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(equipment));
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "endDate", today.plusDays(54));
        when(rentalRepository.findOverlapping(eq(939L), any(), any(), any())).thenReturn(List.of(rental));

        mvc.perform(reserveRequest().with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Not enough units are free in this period"));

        verify(rentalRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals answers 409 when the equipment's stock is 1")
    void reserve_whenEquipmentStockIs1_returnsConflict() throws Exception {
        Equipment equipment = anEquipment();
        equipment.setStock(1);
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(equipment));

        mvc.perform(reserveRequest().with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("Not enough units are free in this period"));

        verify(rentalRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals answers 201 when endDate is less than 30 days after startDate")
    void reserve_whenEndDateIsLessThan30DaysAfterStartDate_returnsCreated() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(today.plusDays(12)), eq(today.plusDays(41))))
                .thenReturn(List.of(aRental()));
        when(rentalRepository.save(any())).thenAnswer(call -> withRentalId(call.getArgument(0)));

        mvc.perform(reserveRequest()
                        .with(asCustomer)
                        .with(jsonField("endDate", today.plusDays(41).toString())))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.price").value(162.0));

        verify(rentalRepository).save(savedRental.capture());
        assertThat(savedRental.getValue().getPrice()).isEqualByComparingTo("162.00");
    }

    @Test
    @DisplayName("GET /api/rentals answers 200")
    void listOwn_returnsOk() throws Exception {
        when(rentalRepository.findByCustomerIdOrderByIdDesc(eq(UUID.fromString(USER_ID)), any()))
                .thenAnswer(call -> new PageImpl<>(List.of(aRental()), call.getArgument(1), 1));

        mvc.perform(get("/api/rentals").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(1)))
                .andExpect(jsonPath("$.items[0].id").value(461))
                .andExpect(jsonPath("$.items[0].customerId").value(USER_ID))
                .andExpect(jsonPath("$.items[0].equipmentId").value(939))
                .andExpect(jsonPath("$.items[0].equipmentName").value("Alder"))
                .andExpect(jsonPath("$.items[0].quantity").value(3))
                .andExpect(jsonPath("$.items[0].startDate").value("2019-06-20"))
                .andExpect(jsonPath("$.items[0].endDate").value("2019-06-22"))
                .andExpect(jsonPath("$.items[0].price").value(40.0))
                .andExpect(jsonPath("$.items[0].deposit").value(7.0))
                .andExpect(jsonPath("$.items[0].damageFee").value(41.0))
                .andExpect(jsonPath("$.items[0].status").value("RESERVED"))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(20))
                .andExpect(jsonPath("$.totalItems").value(1))
                .andExpect(jsonPath("$.*", hasSize(4)))
                .andExpect(jsonPath("$.items[0].*", hasSize(12)));

        ArgumentCaptor<PageRequest> passedPageRequest = ArgumentCaptor.forClass(PageRequest.class);
        verify(rentalRepository)
                .findByCustomerIdOrderByIdDesc(eq(UUID.fromString(USER_ID)), passedPageRequest.capture());
        assertThat(passedPageRequest.getValue().getPageNumber()).isEqualTo(0);
        assertThat(passedPageRequest.getValue().getPageSize()).isEqualTo(20);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("listOwn_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("GET /api/rentals answers 400 when an input is invalid")
    void listOwn_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, String value) throws Exception {
        mvc.perform(get("/api/rentals").with(asCustomer).with(parameter(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    static Stream<Arguments> listOwn_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("page is too small", "page", "-1"),
                Arguments.of("page is too large", "page", "10001"),
                Arguments.of("size is too small", "size", "0"),
                Arguments.of("size is too large", "size", "101"));
    }

    @Test
    @DisplayName("GET /api/rentals answers 401 when the caller is anonymous")
    void listOwn_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/rentals")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when the customer has no rentals")
    void listOwn_whenCustomerHasNoRentals_returnsOk() throws Exception {
        when(rentalRepository.findByCustomerIdOrderByIdDesc(eq(UUID.fromString(USER_ID)), any()))
                .thenAnswer(call -> new PageImpl<>(new ArrayList<>(), call.getArgument(1), 0));

        mvc.perform(get("/api/rentals").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(0)))
                .andExpect(jsonPath("$.totalItems").value(0));
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when the rentals fill more pages")
    void listOwn_whenRentalsFillMorePages_returnsOk() throws Exception {
        when(rentalRepository.findByCustomerIdOrderByIdDesc(eq(UUID.fromString(USER_ID)), any()))
                .thenAnswer(call -> new PageImpl<>(List.of(aRental()), call.getArgument(1), 137));

        mvc.perform(get("/api/rentals").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.totalItems").value(137));
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when the inputs are at their upper limits")
    void listOwn_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(rentalRepository.findByCustomerIdOrderByIdDesc(eq(UUID.fromString(USER_ID)), any()))
                .thenAnswer(call -> new PageImpl<>(List.of(aRental()), call.getArgument(1), 1));

        mvc.perform(get("/api/rentals").with(asCustomer).param("page", "10000").param("size", "100"))
                .andExpect(status().isOk());
    }

    @Test
    @DisplayName("GET /api/rentals answers 200 when the inputs are at their lower limits")
    void listOwn_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(rentalRepository.findByCustomerIdOrderByIdDesc(eq(UUID.fromString(USER_ID)), any()))
                .thenAnswer(call -> new PageImpl<>(List.of(aRental()), call.getArgument(1), 1));

        mvc.perform(get("/api/rentals").with(asCustomer).param("page", "0").param("size", "1"))
                .andExpect(status().isOk());
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(rentalRepository.findById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(get("/api/rentals/{id}", 461).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461))
                .andExpect(jsonPath("$.customerId").value(USER_ID))
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.equipmentName").value("Alder"))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.startDate").value("2019-06-20"))
                .andExpect(jsonPath("$.endDate").value("2019-06-22"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.damageFee").value(41.0))
                .andExpect(jsonPath("$.status").value("RESERVED"))
                .andExpect(jsonPath("$.*", hasSize(12)));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 401 when the caller is anonymous")
    void get_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/rentals/{id}", 461)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 403 when the caller is someone else")
    void get_whenCallerIsSomeoneElse_returnsForbidden() throws Exception {
        when(rentalRepository.findById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(get("/api/rentals/{id}", 461).with(asOtherCustomer))
                .andExpect(status().isForbidden())
                .andExpect(header().string("WWW-Authenticate", "Bearer error=\"insufficient_scope\", error_description=\"The request requires higher privileges than provided by the access token.\", error_uri=\"https://tools.ietf.org/html/rfc6750#section-3.1\""));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} answers 404 when the rental does not exist")
    void get_whenRentalDoesNotExist_returnsNotFound() throws Exception {
        when(rentalRepository.findById(461L)).thenReturn(Optional.empty());

        mvc.perform(get("/api/rentals/{id}", 461).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 461 not found"));
    }

    @Test
    @DisplayName("GET /api/rentals/{id} still answers 200 when the caller has ROLE_STAFF and the caller is someone else")
    void get_whenCallerHasRoleStaffAndCallerIsSomeoneElse_stillReturnsOk() throws Exception {
        when(rentalRepository.findById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(get("/api/rentals/{id}", 461).with(asOtherStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461));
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
        Rental rental = aRental();
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentClient.charge("rental-461", new BigDecimal("47.0"), "a1b2c3d4")).thenReturn("old-charge");

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461))
                .andExpect(jsonPath("$.customerId").value(USER_ID))
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.equipmentName").value("Alder"))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.startDate").value("2019-06-20"))
                .andExpect(jsonPath("$.endDate").value("2019-06-22"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.damageFee").value(41.0))
                .andExpect(jsonPath("$.status").value("PAID"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        verify(paymentRepository).save(savedPayment.capture());
        assertThat(savedPayment.getValue().getProviderReference()).isEqualTo("old-charge");
        assertThat(rental.getStatus()).isEqualTo(RentalStatus.PAID);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pay_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/rentals/{id}/pay answers 400 when an input is invalid")
    void pay_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(payRequest(461).with(asCustomer).with(jsonField(field, value)))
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
    @DisplayName("POST /api/rentals/{id}/pay answers 401 when the caller is anonymous")
    void pay_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(payRequest(461)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 403 when the caller is someone else")
    void pay_whenCallerIsSomeoneElse_returnsForbidden() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(payRequest(461).with(asOtherCustomer))
                .andExpect(status().isForbidden())
                .andExpect(header().string("WWW-Authenticate", "Bearer error=\"insufficient_scope\", error_description=\"The request requires higher privileges than provided by the access token.\", error_uri=\"https://tools.ietf.org/html/rfc6750#section-3.1\""));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 404 when the rental does not exist")
    void pay_whenRentalDoesNotExist_returnsNotFound() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.empty());

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 461 not found"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 402 when charge throws PaymentDeclinedException")
    void pay_whenChargeThrowsPaymentDeclinedException_returnsPaymentRequired() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));
        when(paymentClient.charge("rental-461", new BigDecimal("47.0"), "a1b2c3d4"))
                .thenThrow(new PaymentDeclinedException());

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isPaymentRequired())
                .andExpect(jsonPath("$.title").value("Payment Required"))
                .andExpect(jsonPath("$.status").value(402))
                .andExpect(jsonPath("$.detail").value("The payment was declined"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay still answers 200 when the caller has ROLE_STAFF and the caller is someone else")
    void pay_whenCallerHasRoleStaffAndCallerIsSomeoneElse_stillReturnsOk() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));
        when(paymentClient.charge("rental-461", new BigDecimal("47.0"), "a1b2c3d4")).thenReturn("old-charge");

        mvc.perform(payRequest(461).with(asOtherStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461));

        verify(paymentRepository).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 200 when the inputs are at their upper limits")
    void pay_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));
        when(paymentClient.charge("rental-461", new BigDecimal("47.0"), "a".repeat(100))).thenReturn("old-charge");

        mvc.perform(payRequest(461).with(asCustomer).with(jsonField("cardToken", "a".repeat(100))))
                .andExpect(status().isOk());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when the rental's status is PAID")
    void pay_whenRentalStatusIsPaid_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is PAID cannot become PAID"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when the rental's status is HANDED_OUT")
    void pay_whenRentalStatusIsHandedOut_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is HANDED_OUT cannot become PAID"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when the rental's status is RETURNED")
    void pay_whenRentalStatusIsReturned_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.RETURNED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become PAID"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/pay answers 409 when the rental's status is CANCELLED")
    void pay_whenRentalStatusIsCancelled_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.CANCELLED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(payRequest(461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become PAID"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 200")
    void cancel_returnsOk() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.of(aPayment()));
        when(paymentClient.refund("old-reference", new BigDecimal("47.0"))).thenReturn("old-refund");

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461))
                .andExpect(jsonPath("$.customerId").value(USER_ID))
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.equipmentName").value("Alder"))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.startDate").value("2019-06-20"))
                .andExpect(jsonPath("$.endDate").value("2019-06-22"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.damageFee").value(41.0))
                .andExpect(jsonPath("$.status").value("CANCELLED"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        verify(paymentRepository).save(savedPayment.capture());
        assertThat(savedPayment.getValue().getProviderReference()).isEqualTo("old-refund");
        assertThat(rental.getStatus()).isEqualTo(RentalStatus.CANCELLED);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 401 when the caller is anonymous")
    void cancel_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/api/rentals/{id}/cancel", 461)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 403 when the caller is someone else")
    void cancel_whenCallerIsSomeoneElse_returnsForbidden() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asOtherCustomer))
                .andExpect(status().isForbidden())
                .andExpect(header().string("WWW-Authenticate", "Bearer error=\"insufficient_scope\", error_description=\"The request requires higher privileges than provided by the access token.\", error_uri=\"https://tools.ietf.org/html/rfc6750#section-3.1\""));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 404 when the rental does not exist")
    void cancel_whenRentalDoesNotExist_returnsNotFound() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.empty());

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 461 not found"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when the payment does not exist")
    void cancel_whenPaymentDoesNotExist_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.empty());

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Rental 461 has no charge to refund"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 402 when refund throws PaymentDeclinedException")
    void cancel_whenRefundThrowsPaymentDeclinedException_returnsPaymentRequired() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.of(aPayment()));
        when(paymentClient.refund("old-reference", new BigDecimal("47.0"))).thenThrow(new PaymentDeclinedException());

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isPaymentRequired())
                .andExpect(jsonPath("$.title").value("Payment Required"))
                .andExpect(jsonPath("$.status").value(402))
                .andExpect(jsonPath("$.detail").value("The payment was declined"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel still answers 200 when the caller has ROLE_STAFF and the caller is someone else")
    void cancel_whenCallerHasRoleStaffAndCallerIsSomeoneElse_stillReturnsOk() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.of(aPayment()));
        when(paymentClient.refund("old-reference", new BigDecimal("47.0"))).thenReturn("old-refund");

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asOtherStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461));

        verify(paymentRepository).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 200 when the rental's status is RESERVED")
    void cancel_whenRentalStatusIsReserved_returnsOk() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.status").value("CANCELLED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when the rental's status is HANDED_OUT")
    void cancel_whenRentalStatusIsHandedOut_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is HANDED_OUT cannot become CANCELLED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when the rental's status is RETURNED")
    void cancel_whenRentalStatusIsReturned_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.RETURNED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become CANCELLED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/cancel answers 409 when the rental's status is CANCELLED")
    void cancel_whenRentalStatusIsCancelled_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.CANCELLED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/cancel", 461).with(asCustomer))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become CANCELLED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 200")
    void handOut_returnsOk() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(asStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461))
                .andExpect(jsonPath("$.customerId").value(USER_ID))
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.equipmentName").value("Alder"))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.startDate").value("2019-06-20"))
                .andExpect(jsonPath("$.endDate").value("2019-06-22"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.damageFee").value(41.0))
                .andExpect(jsonPath("$.status").value("HANDED_OUT"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        assertThat(rental.getStatus()).isEqualTo(RentalStatus.HANDED_OUT);
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 401 when the caller is anonymous")
    void handOut_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/api/rentals/{id}/hand-out", 461)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 403 when the caller lacks the role")
    void handOut_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(user("alice").roles("CUSTOMER")))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 404 when the rental does not exist")
    void handOut_whenRentalDoesNotExist_returnsNotFound() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.empty());

        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(asStaff))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 461 not found"));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when the rental's status is RESERVED")
    void handOut_whenRentalStatusIsReserved_returnsConflict() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("A rental that is RESERVED cannot become HANDED_OUT"));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when the rental's status is HANDED_OUT")
    void handOut_whenRentalStatusIsHandedOut_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is HANDED_OUT cannot become HANDED_OUT"));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when the rental's status is RETURNED")
    void handOut_whenRentalStatusIsReturned_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.RETURNED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become HANDED_OUT"));
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/hand-out answers 409 when the rental's status is CANCELLED")
    void handOut_whenRentalStatusIsCancelled_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.CANCELLED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(post("/api/rentals/{id}/hand-out", 461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become HANDED_OUT"));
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
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.of(aPayment()));
        when(paymentClient.refund("old-reference", new BigDecimal("7.0"))).thenReturn("old-refund");

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(461))
                .andExpect(jsonPath("$.customerId").value(USER_ID))
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.equipmentName").value("Alder"))
                .andExpect(jsonPath("$.quantity").value(3))
                .andExpect(jsonPath("$.startDate").value("2019-06-20"))
                .andExpect(jsonPath("$.endDate").value("2019-06-22"))
                .andExpect(jsonPath("$.price").value(40.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.damageFee").value(0.0))
                .andExpect(jsonPath("$.status").value("RETURNED"))
                .andExpect(jsonPath("$.*", hasSize(12)));

        verify(paymentRepository).save(savedPayment.capture());
        assertThat(savedPayment.getValue().getProviderReference()).isEqualTo("old-refund");
        assertThat(rental.getDamageFee()).isEqualByComparingTo("0.0");
        assertThat(rental.getStatus()).isEqualTo(RentalStatus.RETURNED);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("takeBack_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/rentals/{id}/return answers 400 when an input is invalid")
    void takeBack_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(takeBackRequest(461).with(asStaff).with(jsonField(field, value)))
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
    @DisplayName("POST /api/rentals/{id}/return answers 401 when the caller is anonymous")
    void takeBack_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(takeBackRequest(461)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 403 when the caller lacks the role")
    void takeBack_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(takeBackRequest(461).with(user("alice").roles("CUSTOMER"))).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 404 when the rental does not exist")
    void takeBack_whenRentalDoesNotExist_returnsNotFound() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.empty());

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Rental 461 not found"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when the payment does not exist")
    void takeBack_whenPaymentDoesNotExist_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.empty());

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Rental 461 has no charge to refund"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 402 when refund throws PaymentDeclinedException")
    void takeBack_whenRefundThrowsPaymentDeclinedException_returnsPaymentRequired() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));
        when(paymentRepository.findByRentalIdAndKind(461L, Kind.CHARGE)).thenReturn(Optional.of(aPayment()));
        when(paymentClient.refund("old-reference", new BigDecimal("7.0"))).thenThrow(new PaymentDeclinedException());

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isPaymentRequired())
                .andExpect(jsonPath("$.title").value("Payment Required"))
                .andExpect(jsonPath("$.status").value(402))
                .andExpect(jsonPath("$.detail").value("The payment was declined"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 200 when the rental's deposit is 0.0")
    void takeBack_whenRentalDepositIs0_returnsOk() throws Exception {
        Rental rental = new Rental(UUID.fromString(USER_ID), anEquipment(), 3, aRentalPeriod(), new BigDecimal("40.0"), new BigDecimal("0.0"));
        ReflectionTestUtils.setField(rental, "id", 461L);
        rental.setDamageFee(new BigDecimal("41.0"));
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.deposit").value(0.0));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 400 when damageFee is 8.0")
    void takeBack_whenDamageFeeIs8_returnsBadRequest() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.HANDED_OUT);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(takeBackRequest(461).with(asStaff).with(jsonField("damageFee", 8.0)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.detail").value("The damage fee is more than the deposit"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when the rental's status is RESERVED")
    void takeBack_whenRentalStatusIsReserved_returnsConflict() throws Exception {
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(aRental()));

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is RESERVED cannot become RETURNED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when the rental's status is PAID")
    void takeBack_whenRentalStatusIsPaid_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.PAID);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is PAID cannot become RETURNED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when the rental's status is RETURNED")
    void takeBack_whenRentalStatusIsReturned_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.RETURNED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is RETURNED cannot become RETURNED"));

        verify(paymentRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/rentals/{id}/return answers 409 when the rental's status is CANCELLED")
    void takeBack_whenRentalStatusIsCancelled_returnsConflict() throws Exception {
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "status", RentalStatus.CANCELLED);
        when(rentalRepository.findLockedById(461L)).thenReturn(Optional.of(rental));

        mvc.perform(takeBackRequest(461).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.detail").value("A rental that is CANCELLED cannot become RETURNED"));

        verify(paymentRepository, never()).save(any());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:Osftw Z35g4:FN2z7 k9fag:f5wlk ypThY:kzVmD Q2IXu:aFhYF YpdxC:NDdy4
// drp2r:zfeXN s3Iqp:dwW42 38I5S:NWH7S cK0US:mss47 wahlN:m8nSG Z4AVU:3TrTo
// zade3:rZdaE 0AKGM:xPdlu i3k1u:kRKq1 zUCkI:3js0k wk1lv:YqS5T YXDEE:ygYIv
// jYYnR:vArYu ShvI2:NFl87 vTL0q:h6MSu z4N9N:KIbTk P8yM1:Uuuc9 2SdrE:s6cOY
// XfxbF:9m1YN uvUM0:OiNMX rZ50T:dvC6D Bryap:UgeBo ve0eL:dSxlf igoek:sFEg5
// mn6Hz:Nap4k XVbbq:bnueI 5JkKA:VeHp2 mhQ9h:ERjht P4aJX:ybfNm 7RGM3:LIDL8
// WPpcQ:FwDRq sk1EI:GbETM KHtqh:tyKKy M3dla:AooQN lHSDj:Trmt4 0vt2M:IfHRF
// QCX7R:z2ABq m6dzB:c3RPh 6WnZ8:4aP7Z 7Eicr:QLy66 RcmRS:Nl6Pp sOqmb:BxEBl
// 4Ha1C:pxo8M 0iIKu:nB3jk 4Acdb:GMfuo lta4u:LVax4 UxfEf:OgMwa hxwNy:2clfN
// 49Ylq:VHMli ApcMi:uewRU ZtcUZ:0210d HJIuj:c73Cd li3po:Uc2l8 d4FJi:T6urP
// 1jase:Zt9cA VzPTj:Pxwzn 7NIjr:PfSFE UzvXa:rN83w V5U79:UBZmh SKNCi:I0Pke
// Dfsqp:AHQ9W lJnXm:rEW8d 6owU7:IkHHu WChh9:OGRO7 6zJxY:g9XNq ouS2j:jLW5x
// i2bT2:J94BO EKsgr:ysT62 wCZCR:Tddsw iKKp7:mDM0q ryTHk:vZJLK H0f5o:Ds7ky
// LkzAd:lpmy5 Ae7G4:bPBg7 RLrob:q1AnL fZIez:fXcSr pROEs:rqyVQ wKBZp:jPJpB
// Fnmzj:D3WbK 91dvb:ivY8X C2RvW:I8HAq vAm5h:gm1xZ
