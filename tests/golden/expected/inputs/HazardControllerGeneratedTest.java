package com.example.inputs.hazard.generated;

import com.example.inputs.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class HazardControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /hazards/loop answers 200")
    void loop_returnsOk() throws Exception {
        mvc.perform(get("/hazards/loop").param("mode", "new-mode"))
                .andExpect(status().isOk())
                .andExpect(content().string("done"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:URvno RH42U:wr5zx
