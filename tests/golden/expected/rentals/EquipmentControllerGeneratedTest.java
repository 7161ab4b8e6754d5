package com.example.rentals.equipment.generated;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import com.example.rentals.equipment.Category;
import com.example.rentals.equipment.Equipment;
import com.example.rentals.equipment.EquipmentController;
import com.example.rentals.equipment.EquipmentRepository;
import com.example.rentals.equipment.EquipmentService;
import com.example.rentals.rental.Rental;
import com.example.rentals.rental.RentalRepository;
import com.example.rentals.rental.RentalStatus;
import com.example.rentals.security.SecurityConfig;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.http.MediaType;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.rentals.generated.Fixtures.aRental;
import static com.example.rentals.generated.Fixtures.anEquipment;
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

@WebMvcTest(EquipmentController.class)
@Import({EquipmentService.class, SecurityConfig.class})
@TestPropertySource(properties = "rentals.token.secret=madeUpSecret8113000000000000000000000000000000000000000000000000000000000000000000000000")
class EquipmentControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private EquipmentRepository equipmentRepository;

    @MockitoBean
    private JwtDecoder jwtDecoder;

    @MockitoBean
    private JwtEncoder jwtEncoder;

    @MockitoBean
    private PasswordEncoder passwordEncoder;

    @MockitoBean
    private RentalRepository rentalRepository;

    @Test
    @DisplayName("GET /api/equipment answers 200")
    void search_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenReturn(new PageImpl<>(List.of(anEquipment())));

        mvc.perform(get("/api/equipment")
                        .param("q", "spring")
                        .param("category", "POWER_TOOLS")
                        .param("maxDailyRate", "4.5"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(1)))
                .andExpect(jsonPath("$.items[0].id").value(7))
                .andExpect(jsonPath("$.items[0].sku").value("A100"))
                .andExpect(jsonPath("$.items[0].name").value("Willow"))
                .andExpect(jsonPath("$.items[0].category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.items[0].dailyRate").value(3.0))
                .andExpect(jsonPath("$.items[0].deposit").value(7.0))
                .andExpect(jsonPath("$.items[0].stock").value(100))
                .andExpect(jsonPath("$.page").value(0))
                .andExpect(jsonPath("$.size").value(1))
                .andExpect(jsonPath("$.totalItems").value(1));

        ArgumentCaptor<PageRequest> passedPageRequest = ArgumentCaptor.forClass(PageRequest.class);
        verify(equipmentRepository).findAll(any(Specification.class), passedPageRequest.capture());
        assertThat(passedPageRequest.getValue().getPageNumber()).isEqualTo(0);
        assertThat(passedPageRequest.getValue().getPageSize()).isEqualTo(20);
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
    @DisplayName("GET /api/equipment answers 200 when the equipment list is empty")
    void search_whenEquipmentListIsEmpty_returnsOk() throws Exception {
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenReturn(new PageImpl<>(new ArrayList<>()));

        mvc.perform(get("/api/equipment")
                        .param("q", "spring")
                        .param("category", "POWER_TOOLS")
                        .param("maxDailyRate", "4.5"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items", hasSize(0)))
                .andExpect(jsonPath("$.size").value(0))
                .andExpect(jsonPath("$.totalItems").value(0));
    }

    @Test
    @DisplayName("GET /api/equipment answers 200 when the equipment's specs is filled")
    void search_whenEquipmentSpecsIsFilled_returnsOk() throws Exception {
        Equipment equipment = anEquipment();
        Map<String, String> map = new LinkedHashMap<>();
        map.put("name", "Willow");
        equipment.setSpecs(map);
        when(equipmentRepository.findAll(any(Specification.class), any(Pageable.class)))
                .thenReturn(new PageImpl<>(List.of(equipment)));

        mvc.perform(get("/api/equipment")
                        .param("q", "spring")
                        .param("category", "POWER_TOOLS")
                        .param("maxDailyRate", "4.5"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.items[0].specs.name").value("Willow"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 200")
    void get_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));

        mvc.perform(get("/api/equipment/{id}", 7))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Willow"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.dailyRate").value(3.0))
                .andExpect(jsonPath("$.deposit").value(7.0))
                .andExpect(jsonPath("$.stock").value(100));
    }

    @Test
    @DisplayName("GET /api/equipment/{id} answers 404 when the equipment does not exist")
    void get_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.empty());

        mvc.perform(get("/api/equipment/{id}", 7))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 7 not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200")
    void availability_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(7L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20"))))
                .thenReturn(List.of(aRental()));

        mvc.perform(get("/api/equipment/{id}/availability", 7)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(7))
                .andExpect(jsonPath("$.from").value("2020-01-15"))
                .andExpect(jsonPath("$.to").value("2020-01-20"))
                .andExpect(jsonPath("$.available").value(100));

        ArgumentCaptor<Collection<RentalStatus>> passedCollection = ArgumentCaptor.forClass(Collection.class);
        verify(rentalRepository)
                .findOverlapping(eq(7L), passedCollection.capture(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20")));
        assertThat(passedCollection.getValue()).hasSize(3);
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 404 when the equipment does not exist")
    void availability_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.empty());

        mvc.perform(get("/api/equipment/{id}/availability", 7)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 7 not found"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when the rental list is empty")
    void availability_whenRentalListIsEmpty_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.findOverlapping(eq(7L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20"))))
                .thenReturn(new ArrayList<>());

        mvc.perform(get("/api/equipment/{id}/availability", 7)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(7));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 400 when to is before from")
    void availability_whenToIsBeforeFrom_returnsBadRequest() throws Exception {
        mvc.perform(get("/api/equipment/{id}/availability", 7)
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
        mvc.perform(get("/api/equipment/{id}/availability", 7)
                        .param("from", "2020-01-15")
                        .param("to", "2020-02-14"))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("A period is at most 30 days"));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when the rental's endDate is more than 7 years after the rental's startDate")
    void availability_whenRentalEndDateIsMoreThan7YearsAfterRentalStartDate_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "endDate", LocalDate.parse("2026-06-24"));
        when(rentalRepository.findOverlapping(eq(7L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20"))))
                .thenReturn(List.of(rental));

        mvc.perform(get("/api/equipment/{id}/availability", 7)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.available").value(97));
    }

    @Test
    @DisplayName("GET /api/equipment/{id}/availability answers 200 when the rental's startDate is exactly 4 days before to")
    void availability_whenRentalStartDateIsExactly4DaysBeforeTo_returnsOk() throws Exception {
        when(equipmentRepository.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));
        Rental rental = aRental();
        ReflectionTestUtils.setField(rental, "startDate", LocalDate.parse("2020-01-16"));
        when(rentalRepository.findOverlapping(eq(7L), any(), eq(LocalDate.parse("2020-01-15")), eq(LocalDate.parse("2020-01-20"))))
                .thenReturn(List.of(rental));

        mvc.perform(get("/api/equipment/{id}/availability", 7)
                        .param("from", "2020-01-15")
                        .param("to", "2020-01-20"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.equipmentId").value(7));
    }

    @Test
    @DisplayName("POST /api/equipment answers 201")
    void create_returnsCreated() throws Exception {
        when(equipmentRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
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
                                """))
                .andExpect(status().isCreated())
                .andExpect(header().string("Location", "/api/equipment/null"))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Maple"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50));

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

    @Test
    @DisplayName("POST /api/equipment answers 400 when sku is malformed")
    void create_whenSkuIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A10!",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when sku is missing")
    void create_whenSkuIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when name is empty")
    void create_whenNameIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when name is too long")
    void create_whenNameIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "<many>",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """.replace("<many>", "a".repeat(101))))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when category is missing")
    void create_whenCategoryIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when dailyRate is too small")
    void create_whenDailyRateIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 0.0,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when dailyRate has too many digits")
    void create_whenDailyRateHasTooManyDigits_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 100000.0,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when dailyRate is missing")
    void create_whenDailyRateIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when deposit is too small")
    void create_whenDepositIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": -1.0,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when deposit has too many digits")
    void create_whenDepositHasTooManyDigits_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 100000.0,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when deposit is missing")
    void create_whenDepositIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when stock is too small")
    void create_whenStockIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 0
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 400 when stock is too large")
    void create_whenStockIsTooLarge_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 1001
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/equipment answers 401 when the caller is anonymous")
    void create_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(post("/api/equipment")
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
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /api/equipment answers 403 when the caller lacks the role")
    void create_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("CUSTOMER"))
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
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /api/equipment answers 201 when specs is missing")
    void create_whenSpecsIsMissing_returnsCreated() throws Exception {
        when(equipmentRepository.save(any())).thenAnswer(call -> call.getArgument(0));

        mvc.perform(post("/api/equipment")
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.sku").value("A100"));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 200")
    void update_returnsOk() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));

        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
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
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(7))
                .andExpect(jsonPath("$.sku").value("A100"))
                .andExpect(jsonPath("$.name").value("Maple"))
                .andExpect(jsonPath("$.category").value("POWER_TOOLS"))
                .andExpect(jsonPath("$.specs.name").value("Maple"))
                .andExpect(jsonPath("$.dailyRate").value(4.5))
                .andExpect(jsonPath("$.deposit").value(5.5))
                .andExpect(jsonPath("$.stock").value(50));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when sku is malformed")
    void update_whenSkuIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A10!",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when sku is missing")
    void update_whenSkuIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when name is empty")
    void update_whenNameIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when name is too long")
    void update_whenNameIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "<many>",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """.replace("<many>", "a".repeat(101))))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when category is missing")
    void update_whenCategoryIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when dailyRate is too small")
    void update_whenDailyRateIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 0.0,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when dailyRate has too many digits")
    void update_whenDailyRateHasTooManyDigits_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 100000.0,
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when dailyRate is missing")
    void update_whenDailyRateIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "deposit": 5.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when deposit is too small")
    void update_whenDepositIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": -1.0,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when deposit has too many digits")
    void update_whenDepositHasTooManyDigits_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 100000.0,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when deposit is missing")
    void update_whenDepositIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "stock": 50
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when stock is too small")
    void update_whenStockIsTooSmall_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 0
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 400 when stock is too large")
    void update_whenStockIsTooLarge_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "sku": "A100",
                                  "name": "Maple",
                                  "category": "POWER_TOOLS",
                                  "specs": {"name": "Maple"},
                                  "dailyRate": 4.5,
                                  "deposit": 5.5,
                                  "stock": 1001
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 401 when the caller is anonymous")
    void update_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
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
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 403 when the caller lacks the role")
    void update_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("CUSTOMER"))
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
                                """))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("PUT /api/equipment/{id} answers 404 when the equipment does not exist")
    void update_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(7L)).thenReturn(Optional.empty());

        mvc.perform(put("/api/equipment/{id}", 7)
                        .with(user("alice").roles("STAFF"))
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
                                """))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 7 not found"));
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 204")
    void retire_returnsNoContent() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));

        mvc.perform(delete("/api/equipment/{id}", 7).with(user("alice").roles("STAFF")))
                .andExpect(status().isNoContent());

        ArgumentCaptor<Collection<RentalStatus>> passedCollection = ArgumentCaptor.forClass(Collection.class);
        verify(rentalRepository).existsByEquipmentIdAndStatusIn(eq(7L), passedCollection.capture());
        assertThat(passedCollection.getValue()).hasSize(3);
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 401 when the caller is anonymous")
    void retire_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(delete("/api/equipment/{id}", 7))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 403 when the caller lacks the role")
    void retire_whenCallerLacksRole_returnsForbidden() throws Exception {
        mvc.perform(delete("/api/equipment/{id}", 7).with(user("alice").roles("CUSTOMER")))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 404 when the equipment does not exist")
    void retire_whenEquipmentDoesNotExist_returnsNotFound() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(7L)).thenReturn(Optional.empty());

        mvc.perform(delete("/api/equipment/{id}", 7).with(user("alice").roles("STAFF")))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Equipment 7 not found"));
    }

    @Test
    @DisplayName("DELETE /api/equipment/{id} answers 409 when existsByEquipmentIdAndStatusIn returns true")
    void retire_whenExistsByEquipmentIdAndStatusInReturnsTrue_returnsConflict() throws Exception {
        when(equipmentRepository.findLockedByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));
        when(rentalRepository.existsByEquipmentIdAndStatusIn(eq(7L), any())).thenReturn(true);

        mvc.perform(delete("/api/equipment/{id}", 7).with(user("alice").roles("STAFF")))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("Equipment with open rentals cannot be retired"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:iwwjZ XAeyc:W45KK Zs2jZ:mM52u rvNLZ:vgiNf sq3PY:qMAoh Kazc1:tUm6b
// 4lhka:10xBC eicm3:ykYvX TQP5p:YZuuD H10fq:7pTk4 iiViX:C8F1I Vz0mZ:fLAmW
// q5uAo:LFZZt Rxfob:oaZvF 7RGM3:eVdUS enOkB:EFK9N W01RF:exzVn lw67Y:7vsxi
// YYzLo:OxTlf 55S27:6Dj4A VlYoX:zmyvS 4Qv3w:8qiGA V1lFW:BXlHO W2Ja5:zRr2a
// 6ioGI:0fOgi jgUCD:fCqTu FWmvh:tcEW1 DVSkf:453en 2GFHD:krBgI IMFjJ:7HMNh
// pHx6s:kvT4h gZyrh:9SMx1 cVsxx:rp0xQ QfUNX:x0sT4 KgJbe:YnyIf mvzTV:8dvXd
// l2UoU:Gssmk HPrna:sNt2w mt3Ew:IIc4k A9Rwl:KDDOC ufexe:HFkvZ I9gQq:qgTKI
// uegmo:fO42h vgl17:IcaWe jstMt:3hYJm GClni:CEhPd 53Qp2:CbOiS CqTYh:6DMw7
// 2a66v:wU4Bb Ed7SP:5dC3c QSONI:3d0Iv FvAgg:EJbHC osukj:4KG0c rNtcs:4IGPG
// KetPv:HZGjJ Cd2n2:eL0IU NeW0h:HlzwY I4Y3d:co8yq XW2n0:udX1l izNWs:ypELJ
// XZbMw:vMJqt bB4Bl:yE378
