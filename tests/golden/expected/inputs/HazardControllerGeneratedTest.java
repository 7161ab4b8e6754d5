package com.example.inputs.hazard.generated;

import com.example.inputs.hazard.HazardController;
import com.example.inputs.web.ShelfConverter;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {HazardController.class, ShelfConverter.class})
class HazardControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @Test
    @DisplayName("GET /hazards/loop answers 200")
    void loop_returnsOk() throws Exception {
        mvc.perform(get("/hazards/loop").param("mode", "new-mode"))
                .andExpect(status().isOk())
                .andExpect(content().string("done"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:QOv9Z XAeyc:W45KK RH42U:wr5zx
