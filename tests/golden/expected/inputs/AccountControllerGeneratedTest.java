package com.example.inputs.account.generated;

import cn.dev33.satoken.stp.StpUtil;
import com.example.inputs.account.AccountController;
import com.example.inputs.web.ShelfConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.web.servlet.MockMvc;

import static org.hamcrest.Matchers.hasSize;
import static org.mockito.Mockito.mockStatic;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest
@ContextConfiguration(classes = {AccountController.class, ShelfConverter.class})
class AccountControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    private MockedStatic<StpUtil> stpUtil;

    @BeforeEach
    void setUpCollaborators() {
        stpUtil = mockStatic(StpUtil.class);
    }

    @AfterEach
    void closeStaticMocks() {
        stpUtil.close();
    }

    @Test
    @DisplayName("GET /account answers 200")
    void me_returnsOk() throws Exception {
        stpUtil.when(() -> StpUtil.getLoginIdAsLong()).thenReturn(6L);

        mvc.perform(get("/account"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(6))
                .andExpect(jsonPath("$.*", hasSize(1)));
    }

    @Test
    @DisplayName("GET /account/invoices answers 200")
    void invoices_returnsOk() throws Exception {
        stpUtil.when(() -> StpUtil.getLoginIdAsString()).thenReturn("old-string");

        mvc.perform(get("/account/invoices"))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$", hasSize(1)))
                .andExpect(jsonPath("$[0]").value("Invoice for old-string"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:7oaou XAeyc:W45KK Gmgze:uiZUN OuboG:LeXjV f7C94:2cYV9 d9AAZ:x4eK1
// q3zLO:oPl9r
