package com.example.contexts.generated;

import com.example.contexts.BackOfficeConfiguration;
import com.example.contexts.PartnerController;
import com.example.contexts.TariffService;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {PartnerController.class, BackOfficeConfiguration.class, TariffService.class})
@AutoConfigureMockMvc(addFilters = false)
class PartnerControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @Test
    @DisplayName("GET /partners/surcharge answers 200")
    void surcharge_returnsOk() throws Exception {
        mvc.perform(get("/partners/surcharge").param("grams", "4"))
                .andExpect(status().isOk())
                .andExpect(content().string("0"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:cqPmh XAeyc:W45KK HHljC:oM0Bd
