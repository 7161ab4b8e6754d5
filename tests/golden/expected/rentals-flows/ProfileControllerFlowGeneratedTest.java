package com.example.rentals.account.generated;

import com.example.rentals.generated.FlowSteps;
import com.example.rentals.generated.TestCaller;
import com.example.rentals.generated.TestDatabase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ProfileControllerFlowGeneratedTest extends FlowSteps {

    @Test
    @DisplayName("GET /api/me answers 200")
    void get_returnsOk() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(get("/api/me").with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(alice.id()))
                .andExpect(jsonPath("$.email").value("alice@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alice Walker"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"))
                .andExpect(jsonPath("$.*", hasSize(5)));
    }

    @Test
    @DisplayName("GET /api/me answers 401 when the caller is anonymous")
    void get_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/me"))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/me answers 200")
    void update_returnsOk() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Grace Walker", "phone": "6085551029"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(alice.id()))
                .andExpect(jsonPath("$.email").value("alice@example.com"))
                .andExpect(jsonPath("$.fullName").value("Grace Walker"))
                .andExpect(jsonPath("$.phone").value("6085551029"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"))
                .andExpect(jsonPath("$.*", hasSize(5)));

        mvc.perform(get("/api/me").with(alice))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.fullName").value("Grace Walker"))
                .andExpect(jsonPath("$.phone").value("6085551029"));
    }

    @Test
    @DisplayName("PUT /api/me answers 401 when the caller is anonymous")
    void update_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(put("/api/me")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Grace Walker", "phone": "6085551029"}
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/me answers 400 when fullName is blank")
    void update_whenFullNameIsBlank_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": " ", "phone": "6085551029"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me answers 400 when fullName is too long")
    void update_whenFullNameIsTooLong_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "<many>", "phone": "6085551029"}
                                """.replace("<many>", "a".repeat(101))))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me answers 400 when phone is malformed")
    void update_whenPhoneIsMalformed_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Grace Walker", "phone": "608555102!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 204")
    void changePassword_returnsNoContent() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me/password")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "S3cret-pass!",
                                  "newPassword": "N3w-secret!"
                                }
                                """))
                .andExpect(status().isNoContent());

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "N3w-secret!"}
                                """))
                .andExpect(status().isOk());
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when currentPassword is wrong")
    void changePassword_whenCurrentPasswordIsWrong_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();
        Object before = TestDatabase.contents();

        mvc.perform(put("/api/me/password")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "Wr0ng-guess!",
                                  "newPassword": "N3w-secret!"
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The current password is wrong"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("PUT /api/me/password answers 401 when the caller is anonymous")
    void changePassword_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(put("/api/me/password")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "S3cret-pass!",
                                  "newPassword": "N3w-secret!"
                                }
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when currentPassword is blank")
    void changePassword_whenCurrentPasswordIsBlank_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me/password")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"currentPassword": " ", "newPassword": "N3w-secret!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when newPassword is malformed")
    void changePassword_whenNewPasswordIsMalformed_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me/password")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "S3cret-pass!",
                                  "newPassword": "N3w-sec"
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when newPassword is missing")
    void changePassword_whenNewPasswordIsMissing_returnsBadRequest() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(put("/api/me/password")
                        .with(alice)
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"currentPassword": "S3cret-pass!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:gsocW 7RGM3:6TOsB WPpcQ:V06qm ufexe:eXwK4 KetPv:FaTU1 WWhSX:HhLkR
// uc74M:dPurS rBH8d:BnwXn ZCoV2:cRlwn ibZm8:LRRPm rqCan:Fj7G0 fKMP9:BTdY3
// SYyC9:tBpdD HyFzX:Riuzc
