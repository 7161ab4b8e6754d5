package com.example.rentals.equipment.generated;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import com.example.rentals.equipment.Category;
import com.example.rentals.equipment.Equipment;
import com.example.rentals.generated.WebTestBase;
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
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.http.MediaType;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.rentals.generated.Fixtures.aRental;
import static com.example.rentals.generated.Fixtures.anEquipment;
import static com.example.rentals.generated.Fixtures.jsonField;
import static com.example.rentals.generated.Fixtures.parameter;
import static com.example.rentals.generated.Fixtures.withEquipmentId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class EquipmentControllerGeneratedTest extends WebTestBase {

    private final RequestPostProcessor asCustomer = user("alice").roles("CUSTOMER");
    private final RequestPostProcessor asStaff = user("alice").roles("STAFF");
    private final ArgumentCaptor<Collection<RentalStatus>> passedCollection =
            ArgumentCaptor.forClass(Collection.class);

    private MockHttpServletRequestBuilder searchRequest() {
        return get("/api/equipment")
                .param("q", "spring")
                .param("category", "POWER_TOOLS")
                .param("maxDailyRate", "4.5");
    }

    @Test
    @DisplayName("GET /api/equipment answers 200")
    void search_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenAnswer(call -> new PageImpl<>(List.of(anEquipment()), call.getArgument(1), 1));

        mvc.perform(searchRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(1)))
                .andExpect(jsonPath("$.items[0].id").value(939))
                .andExpect(jsonPath("$.items[0].sku").value("A100"))
                .andExpect(jsonPath("$.items[0].name").value("Alder"))
                .andExpect(jsonPath("$.items[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.items[0].dailyRate").value(3.0))
                .andExpect(jsonPath("$.items[0].deposit").value(7.0))
                .andExpect(jsonPath("$.items[0].stock").value(100))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(20))
                .andExpect(jsonPath("$.totalItems").value(1))
                .andExpect(jsonPath("$.*", hasSize(4)))
                .andExpect(jsonPath("$.items[0].*", hasSize(8)));

        ArgumentCaptor<PageRequest> passedPageRequest = ArgumentCaptor.forClass(PageRequest.class);
        verify(equipmentRepository).findAll(any(Specification.class), passedPageRequest.capture());
        assertThat(passedPageRequest.getValue().getSort()).hasToString("dailyRate: ASC,id: ASC");
        assertThat(passedPageRequest.getValue().getPageNumber()).isEqualTo(0);
        assertThat(passedPageRequest.getValue().getPageSize()).isEqualTo(20);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("search_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("GET /api/equipment answers 400 when an input is invalid")
    void search_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, String value) throws Exception {
        mvc.perform(get("/api/equipment").with(parameter(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Validation failure"));
    }

    static Stream<Arguments> search_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("page is too small", "page", "-1"),
                Arguments.of("page is too large", "page", "10001"),
                Arguments.of("size is too small", "size", "0"),
                Arguments.of("size is too large", "size", "101"));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when there are no equipment entries")
    void search_whenThereAreNoEquipmentEntries_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenAnswer(call -> new PageImpl<>(new ArrayList<>(), call.getArgument(1), 0));

        mvc.perform(searchRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(0)))
                .andExpect(jsonPath("$.totalItems").value(0));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when the equipment entries fill more pages")
    void search_whenEquipmentEntriesFillMorePages_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenAnswer(call -> new PageImpl<>(List.of(anEquipment()), call.getArgument(1), 137));

        mvc.perform(searchRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.totalItems").value(137));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when the inputs are at their upper limits")
    void search_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenAnswer(call -> new PageImpl<>(List.of(anEquipment()), call.getArgument(1), 1));

        mvc.perform(get("/api/equipment").param("page", "10000").param("size", "100")).andExpect(status().isOk());
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when the inputs are at their lower limits")
    void search_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenAnswer(call -> new PageImpl<>(List.of(anEquipment()), call.getArgument(1), 1));

        mvc.perform(get("/api/equipment").param("page", "0").param("size", "1")).andExpect(status().isOk());
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));

        mvc.perform(get("/api/equipment/{id}", 939))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(939))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Alder"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.dailyRate").value(3.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.stock").value(100))
                .andExpect(jsonPath("$.*", hasSize(8)));
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 404 when the equipment does not exist")
    void get_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.empty());

        mvc.perform(get("/api/equipment/{id}", 939))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 939 not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200")
    void availability_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20"))))
                .thenReturn(List.of(aRental()));

        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(939))
                .andExpect(jsonPath("$.from").value("2020-01-15"))
                .andExpect(jsonPath("$.to").value("2020-01-20"))
                .andExpect(jsonPath("$.available").value(100))
                .andExpect(jsonPath("$.*", hasSize(4)));

        verify(rentalRepository)
                .findOverlapping(eq(939L), passedCollection.capture(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20")));
        assertThat(passedCollection.getValue()).hasSize(3);
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 404 when the equipment does not exist")
    void availability_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.empty());

        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 939 not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 400 when to is before from")
    void availability_whenToIsBeforeFrom_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-14"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The period ends before it starts"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 400 when to is exactly 30 days after from")
    void availability_whenToIsExactly30DaysAfterFrom_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2020-01-15")
                        .param("to", "2020-02-14"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.detail").value("A period is at most 30 days"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability still answers 200 when the rental's startDate is more than 3 days before to")
    void availability_whenRentalStartDateIsMoreThan3DaysBeforeTo_stillReturnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "startDate", LocalDate.parse("2020-01-16"));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20"))))
                .thenReturn(List.of(rental));

        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(939));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when from is before to and to is more than 4 days after the rental's startDate")
    void availability_whenFromIsBeforeToAndToIsMoreThan4DaysAfterRentalStartDate_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(LocalDate.parse("2019-06-20")), eq(LocalDate.parse("2019-06-25"))))
                .thenReturn(List.of(aRental()));

        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2019-06-20")
                        .param("to", "2019-06-25"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.from").value("2019-06-20"))
                .andExpect(jsonPath("$.to").value("2019-06-25"))
                .andExpect(jsonPath("$.available").value(97));

        verify(rentalRepository)
                .findOverlapping(eq(939L), any(), eq(LocalDate.parse("2019-06-20")), eq(LocalDate.parse("2019-06-25")));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when to is less than 30 days after from")
    void availability_whenToIsLessThan30DaysAfterFrom_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(939L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-02-13"))))
                .thenReturn(List.of(aRental()));

        mvc.perform(get("/api/equipment/{id}/availability", 939)
                        .param("from", "2020-01-15")
                        .param("to", "2020-02-13"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.to").value("2020-02-13"));

        verify(rentalRepository)
                .findOverlapping(eq(939L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-02-13")));
    }

    private MockHttpServletRequestBuilder createRequest() {
        return post("/api/equipment")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "sku": "A100",
                          "name": "Maple",
                          "category": "POWER_TOOLS",
                          "specs": {"name": "Maple"},
                          "dailyRate": 4.5,
                          "deposit": 5.5,
                          "stock": 50
                        }
                        """);
    }

    @Test
    @DisplayName("POST /api/equipment answers 201")
    void create_returnsCreated() throws Exception {
        when(equipmentRepository.save(any())).thenAnswer(call -> withEquipmentId(call.getArgument(0)));

        mvc.perform(createRequest().with(asStaff))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/api/equipment/939"))
                .andExpect(jsonPath("$.id").value(939))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Maple"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50))
                .andExpect(jsonPath("$.*", hasSize(8)))
                .andExpect(jsonPath("$.specs.*", hasSize(1)));

        ArgumentCaptor<Equipment> savedEquipment = ArgumentCaptor.forClass(Equipment.class);
        verify(equipmentRepository).save(savedEquipment.capture());
        assertThat(savedEquipment.getValue().getSku()).isEqualTo("A100");
        assertThat(savedEquipment.getValue().getName()).isEqualTo("Maple");
        assertThat(savedEquipment.getValue().getCategory()).isEqualTo(Category.POWER_TOOLS);
        assertThat(savedEquipment.getValue().getSpecs()).containsEntry("name", "Maple");
        assertThat(savedEquipment.getValue().getDailyRate()).isEqualByComparingTo("4.5");
        assertThat(savedEquipment.getValue().getDeposit()).isEqualByComparingTo("5.5");
        assertThat(savedEquipment.getValue().getStock()).isEqualTo(50);
        assertThat(savedEquipment.getValue().isRetired()).isFalse();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("create_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/equipment answers 400 when an input is invalid")
    void create_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(createRequest().with(asStaff).with(jsonField(field, value)))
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
    @DisplayName("POST /api/equipment answers 401 when the caller is anonymous")
    void create_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(createRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/equipment answers 403 when the caller lacks the role")
    void create_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(createRequest().with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/equipment answers 201 when the inputs are at their upper limits")
    void create_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(equipmentRepository.save(any())).thenAnswer(call -> withEquipmentId(call.getArgument(0)));

        mvc.perform(createRequest()
                        .with(asStaff)
                        .with(jsonField("name", "a".repeat(100)))
                        .with(jsonField("stock", 1000)))
                .andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /api/equipment answers 201 when the inputs are at their lower limits")
    void create_whenInputsAreAtTheirLowerLimits_returnsCreated() throws Exception {
        when(equipmentRepository.save(any())).thenAnswer(call -> withEquipmentId(call.getArgument(0)));

        mvc.perform(createRequest().with(asStaff).with(jsonField("stock", 1))).andExpect(status().isCreated());
    }

    @Test
    @DisplayName("POST /api/equipment answers 201 when specs is missing")
    void create_whenSpecsIsMissing_returnsCreated() throws Exception {
        when(equipmentRepository.save(any())).thenAnswer(call -> withEquipmentId(call.getArgument(0)));

        mvc.perform(createRequest().with(asStaff).with(jsonField("specs", null)))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.specs.name").doesNotExist())
                .andExpect(jsonPath("$.id").value(939));

        verify(equipmentRepository).save(any());
    }

    private MockHttpServletRequestBuilder updateRequest(Object id) {
        return put("/api/equipment/{id}", id)
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "sku": "A100",
                          "name": "Maple",
                          "category": "POWER_TOOLS",
                          "specs": {"name": "Maple"},
                          "dailyRate": 4.5,
                          "deposit": 5.5,
                          "stock": 50
                        }
                        """);
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 200")
    void update_returnsOk() throws Exception {
        Equipment equipment = anEquipment();
        equipment.setSku("A101");
        equipment.setCategory(Category.GARDEN);
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(equipment));

        mvc.perform(updateRequest(939).with(asStaff))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(939))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Maple"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50))
                .andExpect(jsonPath("$.*", hasSize(8)))
                .andExpect(jsonPath("$.specs.*", hasSize(1)));

        assertThat(equipment.getSku()).isEqualTo("A100");
        assertThat(equipment.getName()).isEqualTo("Maple");
        assertThat(equipment.getCategory()).isEqualTo(Category.POWER_TOOLS);
        assertThat(equipment.getDailyRate()).isEqualByComparingTo("4.5");
        assertThat(equipment.getDeposit()).isEqualByComparingTo("5.5");
        assertThat(equipment.getStock()).isEqualTo(50);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("update_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /api/equipment/{id} answers 400 when an input is invalid")
    void update_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(updateRequest(939).with(asStaff).with(jsonField(field, value)))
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
    @DisplayName("PUT /api/equipment/{id} answers 401 when the caller is anonymous")
    void update_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(updateRequest(939)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 403 when the caller lacks the role")
    void update_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(updateRequest(939).with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 404 when the equipment does not exist")
    void update_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.empty());

        mvc.perform(updateRequest(939).with(asStaff))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 939 not found"));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 200 when the inputs are at their upper limits")
    void update_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));

        mvc.perform(updateRequest(939)
                        .with(asStaff)
                        .with(jsonField("name", "a".repeat(100)))
                        .with(jsonField("stock", 1000)))
                .andExpect(status().isOk());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 200 when the inputs are at their lower limits")
    void update_whenInputsAreAtTheirLowerLimits_returnsOk() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));

        mvc.perform(updateRequest(939).with(asStaff).with(jsonField("stock", 1))).andExpect(status().isOk());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 204")
    void retire_returnsNoContent() throws Exception {
        Equipment equipment = anEquipment();
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(equipment));

        mvc.perform(delete("/api/equipment/{id}", 939).with(asStaff)).andExpect(status().isNoContent());

        verify(rentalRepository).existsByEquipmentIdAndStatusIn(eq(939L), passedCollection.capture());
        assertThat(passedCollection.getValue()).hasSize(3);
        assertThat(equipment.isRetired()).isTrue();
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 401 when the caller is anonymous")
    void retire_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(delete("/api/equipment/{id}", 939)).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 403 when the caller lacks the role")
    void retire_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(delete("/api/equipment/{id}", 939).with(asCustomer)).andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 404 when the equipment does not exist")
    void retire_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.empty());

        mvc.perform(delete("/api/equipment/{id}", 939).with(asStaff))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 939 not found"));
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 409 when there is such a rental")
    void retire_whenThereIsSuchARental_returnsConflict() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(939L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.existsByEquipmentIdAndStatusIn(eq(939L), any())).thenReturn(true);

        mvc.perform(delete("/api/equipment/{id}", 939).with(asStaff))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Equipment with open rentals cannot be retired"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:KlJSm ypThY:2sRvH drp2r:zfeXN FUlF4:N15bY YroKT:l0XxB eicm3:ve0aa
// kzvOg:GhYwO HfJur:rzbBH DKNfV:WOTaf ea4ai:0KCwR BQF9m:Ejfy0 Ua7Kd:C5b8r
// 7RGM3:d1vXg enOkB:WnLON W01RF:igDv5 lw67Y:SOMP0 55S27:qbqYF VlYoX:MzKCl
// 26YB2:aeeTG DJXHk:mNAij Ys5mw:lxQCG Fd4rs:OK3QO W2Ja5:3IkKe rrUsf:Z6WDt
// CwkWg:GW58c HPrna:VEBnY mt3Ew:HNvLV RMtlW:hdjlp 4oaYI:3LvF7 A9Rwl:bDfrx
// OYVLr:bAgcH ufexe:N9UUh t8OyP:Caxqx qt6yL:ANh03 KetPv:oL9RV Cd2n2:qryhJ
// NeW0h:yObMl BUUd1:avmG6 TMD9H:VrEGQ I4Y3d:NmQ69 XW2n0:us97y izNWs:eifT7
// XZbMw:THcTF JApCr:t81Ck
