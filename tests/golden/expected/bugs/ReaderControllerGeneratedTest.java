package com.example.library.generated;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

import static com.example.library.generated.Fixtures.aReader;
import static com.example.library.generated.Fixtures.jsonField;
import static com.example.library.generated.Fixtures.signedIn;
import static org.hamcrest.Matchers.hasSize;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.authentication;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.csrf;
import static org.springframework.security.test.web.servlet.request.SecurityMockMvcRequestPostProcessors.user;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ReaderControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("GET /readers/me answers 200")
    void card_returnsOk() throws Exception {
        mvc.perform(get("/readers/me").with(authentication(signedIn(aReader(), "ROLE_USER"))))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.cardNumber").value(3))
                .andExpect(jsonPath("$.*", hasSize(1)));
    }

    @Test
    @DisplayName("GET /readers/me answers 401 when the caller is anonymous")
    void card_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/readers/me")).andExpect(status().isUnauthorized());
    }

    private MockHttpServletRequestBuilder moveRequest() {
        return put("/readers/me/address")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "address": {"street": "12 Main Street", "postcode": "53703"}
                        }
                        """);
    }

    @Test
    @DisplayName("PUT /readers/me/address answers 200")
    void move_returnsOk() throws Exception {
        mvc.perform(moveRequest().with(user("alice")).with(csrf()))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.street").value("12 Main Street"))
                .andExpect(jsonPath("$.postcode").value("53703"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("PUT /readers/me/address answers 400 when address is missing")
    void move_whenAddressIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(moveRequest().with(user("alice")).with(csrf()).with(jsonField("address", null)))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("PUT /readers/me/address answers 401 when the caller is anonymous")
    void move_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(moveRequest().with(csrf())).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /readers/me/address answers 403 when the CSRF token is missing")
    void move_whenCsrfTokenIsMissing_returnsForbidden() throws Exception {
        mvc.perform(moveRequest().with(user("alice"))).andExpect(status().isForbidden());
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:MhHbx UJnrk:97JXO Ic31T:O2XS9 gHKHf:cdcIm TST5T:z82eG 3cpYs:UDtUS
// tFgnQ:d3H0V 3yUdE:mWeR4
