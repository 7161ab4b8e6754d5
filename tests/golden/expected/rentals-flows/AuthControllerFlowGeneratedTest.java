package com.example.rentals.account.generated;

import java.util.stream.Stream;

import com.example.rentals.generated.FlowSteps;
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
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class AuthControllerFlowGeneratedTest extends FlowSteps {

    private MockHttpServletRequestBuilder registerRequest() {
        return post("/api/auth/register")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {
                          "email": "alice@example.com",
                          "password": "S3cret-pass!",
                          "fullName": "Alice Walker"
                        }
                        """);
    }

    @Test
    @DisplayName("POST /api/auth/register answers 201")
    void register_returnsCreated() throws Exception {
        mvc.perform(registerRequest())
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").isString())
                .andExpect(jsonPath("$.email").value("alice@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alice Walker"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"))
                .andExpect(jsonPath("$.*", hasSize(5)));

        assertStored("accounts",
                "email", "alice@example.com",
                "full_name", "Alice Walker",
                "role", "CUSTOMER");
    }

    @Test
    @DisplayName("POST /api/auth/register answers 409 when the same account exists already")
    void register_whenSameAccountExistsAlready_returnsConflict() throws Exception {
        signInAlice();
        Object before = TestDatabase.contents();

        mvc.perform(registerRequest())
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("This email is already registered"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/auth/register answers 409 when email differs from a stored one only in case")
    void register_whenEmailDiffersFromAStoredOneOnlyInCase_returnsConflict() throws Exception {
        signInAlice();
        Object before = TestDatabase.contents();

        mvc.perform(registerRequest().with(jsonField("email", "ALICE@EXAMPLE.COM")))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("This email is already registered"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("register_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/auth/register answers 400 when an input is invalid")
    void register_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(registerRequest().with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> register_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("email is empty", "email", ""),
                Arguments.of("email is too long", "email", "a".repeat(64) + "@" + "b".repeat(50) + "." + "b".repeat(63) + "." + "b".repeat(63) + ".example.com"),
                Arguments.of("email is malformed", "email", "not-email"),
                Arguments.of("password is malformed", "password", "S3cret-"),
                Arguments.of("password is missing", "password", null),
                Arguments.of("fullName is blank", "fullName", " "),
                Arguments.of("fullName is too long", "fullName", "a".repeat(101)));
    }

    private MockHttpServletRequestBuilder loginRequest() {
        return post("/api/auth/login")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"email": "alice@example.com", "password": "S3cret-pass!"}
                        """);
    }

    @Test
    @DisplayName("POST /api/auth/login answers 200")
    void login_returnsOk() throws Exception {
        signInAlice();

        mvc.perform(loginRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").isString())
                .andExpect(jsonPath("$.tokenType").value("Bearer"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 401 when email is unknown")
    void login_whenEmailIsUnknown_returnsUnauthorized() throws Exception {
        signInAlice();

        mvc.perform(loginRequest().with(jsonField("email", "grace@example.com")))
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.title").value("Unauthorized"))
                .andExpect(jsonPath("$.status").value(401))
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 200 when email differs from a stored one only in case")
    void login_whenEmailDiffersFromAStoredOneOnlyInCase_returnsOk() throws Exception {
        signInAlice();

        mvc.perform(loginRequest().with(jsonField("email", "ALICE@EXAMPLE.COM")))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").isString());
    }

    @Test
    @DisplayName("POST /api/auth/login answers 401 when password is wrong")
    void login_whenPasswordIsWrong_returnsUnauthorized() throws Exception {
        signInAlice();

        mvc.perform(loginRequest().with(jsonField("password", "Wr0ng-guess!")))
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.title").value("Unauthorized"))
                .andExpect(jsonPath("$.status").value(401))
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("login_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/auth/login answers 400 when an input is invalid")
    void login_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        signInAlice();

        mvc.perform(loginRequest().with(jsonField(field, value)))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    static Stream<Arguments> login_whenAnInputIsInvalid_returnsBadRequest_cases() {
        return Stream.of(
                Arguments.of("email is blank", "email", " "),
                Arguments.of("password is blank", "password", " "));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:cRsb3 8FQZR:dWnDW jgnSY:c1Kqn M5bOh:NLAmn BbTDU:eKyHc f0NNT:pIlDF
// Rhot9:2AsDQ Mbz54:EcNce HL96p:LxzwL ZdUA7:xbkwz McHoY:0Fmgi gYPZv:bwEkm
// e40Le:NIjzA xancf:XYfyu
