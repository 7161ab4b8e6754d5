package com.example.contexts.generated;

import com.example.contexts.BackOfficeController;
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
@ContextConfiguration(classes = {BackOfficeController.class, TariffService.class})
@AutoConfigureMockMvc(addFilters = false)
class BackOfficeControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @Test
    @DisplayName("GET /back-office/currency answers 200")
    void currency_returnsOk() throws Exception {
        mvc.perform(get("/back-office/currency"))
                .andExpect(status().isOk())
                .andExpect(content().string("EUR"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:ZDhBt XAeyc:W45KK TO7Ti:DDJJ3
