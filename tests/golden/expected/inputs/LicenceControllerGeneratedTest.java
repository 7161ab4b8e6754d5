package com.example.inputs.licence.generated;

import java.util.Optional;

import com.example.inputs.licence.LicenceController;
import com.example.inputs.licence.LicenceService;
import com.example.inputs.licence.SeatRepository;
import com.example.inputs.licence.Tenants;
import com.example.inputs.web.ShelfConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.web.servlet.MockMvc;

import static org.mockito.Mockito.doNothing;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {LicenceController.class, LicenceService.class, Tenants.class,
        ShelfConverter.class})
class LicenceControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private SeatRepository seatRepository;

    @MockitoSpyBean
    private LicenceService licenceService;

    private MockedStatic<Tenants> tenants;

    @BeforeEach
    void setUpCollaborators() {
        tenants = mockStatic(Tenants.class);
    }

    @AfterEach
    void closeStaticMocks() {
        tenants.close();
    }

    @Test
    @DisplayName("GET /licences/price answers 200")
    void price_returnsOk() throws Exception {
        mvc.perform(get("/licences/price").param("seats", "4"))
                .andExpect(status().isOk())
                .andExpect(content().string("48"));
    }

    @Test
    @DisplayName("POST /licences/activate answers 200")
    void activate_returnsOk() throws Exception {
        // No generated request gets through the real checkKey.
        doNothing().when(licenceService).checkKey("A100");

        mvc.perform(post("/licences/activate").param("key", "A100").param("seats", "4"))
                .andExpect(status().isOk())
                .andExpect(content().string("team licence"));

        verify(licenceService).checkKey("A100");
    }

    @Test
    @DisplayName("POST /licences/activate still answers 200 when seats is 50")
    void activate_whenSeatsIs50_stillReturnsOk() throws Exception {
        // No generated request gets through the real checkKey.
        doNothing().when(licenceService).checkKey("A100");

        mvc.perform(post("/licences/activate").param("key", "A100").param("seats", "50"))
                .andExpect(status().isOk())
                .andExpect(content().string("team licence"));

        verify(licenceService).checkKey("A100");
    }

    @Test
    @DisplayName("POST /licences/activate answers 200 when seats is 51")
    void activate_whenSeatsIs51_returnsOk() throws Exception {
        // No generated request gets through the real checkKey.
        doNothing().when(licenceService).checkKey("A100");

        mvc.perform(post("/licences/activate").param("key", "A100").param("seats", "51"))
                .andExpect(status().isOk())
                .andExpect(content().string("site licence"));

        verify(licenceService).checkKey("A100");
    }

    @Test
    @DisplayName("POST /licences/activate answers 403")
    void activate_returnsForbidden() throws Exception {
        mvc.perform(post("/licences/activate").param("key", "A100").param("seats", "4"))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("POST /licences/seats answers 200")
    void claimSeat_returnsOk() throws Exception {
        // No generated request gets through the real getEdition.
        doReturn("old-edition").when(licenceService).getEdition("A100");
        when(seatRepository.findByHolder("new-holder")).thenReturn(Optional.of("old-holder"));

        mvc.perform(post("/licences/seats").param("key", "A100").param("holder", "new-holder"))
                .andExpect(status().isOk())
                .andExpect(content().string("old-edition: seat kept"));
    }

    @Test
    @DisplayName("POST /licences/seats answers 200 when the result of findByHolder does not exist")
    void claimSeat_whenResultOfFindByHolderDoesNotExist_returnsOk() throws Exception {
        // No generated request gets through the real getEdition.
        doReturn("old-edition").when(licenceService).getEdition("A100");
        when(seatRepository.findByHolder("new-holder")).thenReturn(Optional.empty());

        mvc.perform(post("/licences/seats").param("key", "A100").param("holder", "new-holder"))
                .andExpect(status().isOk())
                .andExpect(content().string("old-edition: new seat"));
    }

    @Test
    @DisplayName("POST /licences/seats answers 403")
    void claimSeat_returnsForbidden() throws Exception {
        mvc.perform(post("/licences/seats").param("key", "A100").param("holder", "new-holder"))
                .andExpect(status().isForbidden());
    }

    @Test
    @DisplayName("GET /licences/holder answers 200")
    void holder_returnsOk() throws Exception {
        tenants.when(() -> Tenants.current()).thenReturn("old-current");

        mvc.perform(get("/licences/holder"))
                .andExpect(status().isOk())
                .andExpect(content().string("Licensed to old-current"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:cElXc XAeyc:W45KK mllNf:b74kE a2fyd:1RMKT jV1mD:uvbSH OuboG:56RxM
// f7C94:Z5dHg sVKKU:3VkJc rAdDn:bNk3F dLEZR:5nZ3R Uxsxq:WT6FJ 3KTmG:00ovl
// eVhLB:SAMp0 cofrm:oUtxL emXjh:zsUAi nGxcZ:8RJoP
