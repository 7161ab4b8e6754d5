package com.example.inputs.web.generated;

import com.example.inputs.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.test.web.servlet.MvcResult;

import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.asyncDispatch;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.header;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class WebControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /web/pages answers 200")
    void page_returnsOk() throws Exception {
        mvc.perform(get("/web/pages"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.offset").value(0))
                .andExpect(jsonPath("$.order").value("natural"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("GET /web/pages answers 200 when sort is given")
    void page_whenSortIsGiven_returnsOk() throws Exception {
        mvc.perform(get("/web/pages").param("sort", "id"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.order").value("sorted"));
    }

    @Test
    @DisplayName("GET /web/shelves/{shelf} answers 200")
    void shelf_returnsOk() throws Exception {
        mvc.perform(get("/web/shelves/{shelf}", "A:1"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.aisle").value("A"))
                .andExpect(jsonPath("$.level").value(1))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("GET /web/shelves/{shelf} answers 400 when shelf is \"new-shelf\"")
    void shelf_whenShelfIsNewShelf_returnsBadRequest() throws Exception {
        mvc.perform(get("/web/shelves/{shelf}", "new-shelf")).andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("GET /web/opening answers 200")
    void opening_returnsOk() throws Exception {
        mvc.perform(get("/web/opening").param("day", "2020/01/15"))
                .andExpect(status().isOk())
                .andExpect(content().string("open"));
    }

    @Test
    @DisplayName("GET /web/opening answers 200 when day is a Sunday")
    void opening_whenDayIsASunday_returnsOk() throws Exception {
        mvc.perform(get("/web/opening").param("day", "2020/01/19"))
                .andExpect(status().isOk())
                .andExpect(content().string("closed"));
    }

    @Test
    @DisplayName("GET /web/later answers 200")
    void later_returnsOk() throws Exception {
        MvcResult result = mvc.perform(get("/web/later").header("X-Name", "Maple")).andReturn();
        mvc.perform(asyncDispatch(result))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.greeting").value("Hello, Maple"))
                .andExpect(jsonPath("$.*", hasSize(1)));
    }

    @Test
    @DisplayName("GET /web/export answers 200")
    void export_returnsOk() throws Exception {
        mvc.perform(get("/web/export"))
                .andExpect(status().isOk())
                .andExpect(header().string("Content-Disposition", "attachment; filename=\"shelves.csv\""))
                .andExpect(content().string("aisle,level\nA,1\n"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:kcvTn RAncW:QHJsD ghRCd:v65GV be3O0:LUOVH IlE0n:10Uvx dJO6w:EdTBw
// EjFFU:iaTa4 LN1gx:oSse4 TPW0f:66XCI
