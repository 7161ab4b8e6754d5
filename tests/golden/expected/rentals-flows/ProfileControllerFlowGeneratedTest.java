package com.example.rentals.account.generated;

import java.util.stream.Stream;

import com.example.rentals.generated.FlowSteps;
import com.example.rentals.generated.TestCaller;
import com.example.rentals.generated.TestDatabase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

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
        mvc.perform(get("/api/me")).andExpect(status().isUnauthorized());
    }

    private MockHttpServletRequestBuilder updateRequest() {
        return put("/api/me")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"fullName": "Grace Walker", "phone": "6085551029"}
                        """);
    }

    @Test
    @DisplayName("PUT /api/me answers 200")
    void update_returnsOk() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(updateRequest().with(alice))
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
        mvc.perform(updateRequest()).andExpect(status().isUnauthorized());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("update_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /api/me answers 400 when an input is invalid")
    void update_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(updateRequest().with(alice).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> update_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("fullName is blank", "fullName", " "),
                Arguments.of("fullName is too long", "fullName", "a".repeat(101)),
                Arguments.of("phone is malformed", "phone", "608555102!"));
    }

    private MockHttpServletRequestBuilder changePasswordRequest() {
        return put("/api/me/password")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "currentPassword": "S3cret-pass!",
                          "newPassword": "N3w-secret!"
                        }
                        """);
    }

    @Test
    @DisplayName("PUT /api/me/password answers 204")
    void changePassword_returnsNoContent() throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(changePasswordRequest().with(alice)).andExpect(status().isNoContent());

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

        mvc.perform(changePasswordRequest().with(alice).with(jsonField("currentPassword", "Wr0ng-guess!")))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The current password is wrong"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("PUT /api/me/password answers 401 when the caller is anonymous")
    void changePassword_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(changePasswordRequest()).andExpect(status().isUnauthorized());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changePassword_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /api/me/password answers 400 when an input is invalid")
    void changePassword_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        TestCaller alice = signInAlice();

        mvc.perform(changePasswordRequest().with(alice).with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> changePassword_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("currentPassword is blank", "currentPassword", " "),
                Arguments.of("newPassword is malformed", "newPassword", "N3w-sec"),
                Arguments.of("newPassword is missing", "newPassword", null));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:gsocW 7RGM3:6TOsB WPpcQ:V06qm D7nss:TfTux ufexe:BuwpZ KetPv:SDfWh
// t8OyP:nsrvD qt6yL:hcFsr nygWH:khaI4 ZCoV2:n3LbI ibZm8:P5194 rqCan:qY1tz
// 58pcG:6EaGi yPtZq:udaDM
