package com.example.library.generated;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class KioskControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /kiosk/directions answers 200")
    void directions_returnsOk() throws Exception {
        mvc.perform(get("/kiosk/directions").param("floor", "GROUND"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("Straight on"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("GET /kiosk/directions answers 200 when floor is GALLERY")
    void directions_whenFloorIsGallery_returnsOk() throws Exception {
        mvc.perform(get("/kiosk/directions").param("floor", "GALLERY"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(200))
                .andExpect(jsonPath("$.message").value("Up the stairs"));
    }

    @Test
    @DisplayName("GET /kiosk/directions fails with code 400 when floor is missing")
    void directions_whenFloorIsMissing_failsWithCode400() throws Exception {
        mvc.perform(get("/kiosk/directions"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.code").value(400))
                .andExpect(jsonPath("$.message").value("Choose a floor"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:CsFw0 t3xpL:RyFgH tLur6:D2o2f raYIL:hOBVa
