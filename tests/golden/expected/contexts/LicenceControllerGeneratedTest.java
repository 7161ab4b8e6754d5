package com.example.contexts.generated;

import com.example.contexts.LicenceController;
import com.example.contexts.LicenceService;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = LicenceController.class)
@AutoConfigureMockMvc(addFilters = false)
class LicenceControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private LicenceService licenceService;

    @Test
    @DisplayName("GET /licence/holder answers 200")
    void holder_returnsOk() throws Exception {
        when(licenceService.holder()).thenReturn("old-holder");

        mvc.perform(get("/licence/holder"))
                .andExpect(status().isOk())
                .andExpect(content().string("old-holder"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:WQrSX XAeyc:W45KK a2fyd:hcNNE nGxcZ:X9R1u
