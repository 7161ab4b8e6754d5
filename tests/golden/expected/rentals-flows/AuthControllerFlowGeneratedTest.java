package com.example.rentals.account.generated;

import com.example.rentals.generated.FlowSteps;
import com.example.rentals.generated.TestDatabase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class AuthControllerFlowGeneratedTest extends FlowSteps {

    @Test
    @DisplayName("POST /api/auth/register answers 201")
    void register_returnsCreated() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """))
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

        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """))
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

        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "ALICE@EXAMPLE.COM",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """))
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("This email is already registered"));

        assertThat(TestDatabase.contents()).isEqualTo(before);
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when email is empty")
    void register_whenEmailIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when email is too long")
    void register_whenEmailIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.co<many>",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """.replace("<many>", "m".repeat(239))))
                .andExpect(status().isBadRequest());
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when email is malformed")
    void register_whenEmailIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "not-email",
                                  "password": "S3cret-pass!",
                                  "fullName": "Alice Walker"
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when password is malformed")
    void register_whenPasswordIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-",
                                  "fullName": "Alice Walker"
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when password is missing")
    void register_whenPasswordIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "fullName": "Alice Walker"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when fullName is blank")
    void register_whenFullNameIsBlank_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": " "
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/register answers 400 when fullName is too long")
    void register_whenFullNameIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": "<many>"
                                }
                                """.replace("<many>", "a".repeat(101))))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 200")
    void login_returnsOk() throws Exception {
        signInAlice();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").isString())
                .andExpect(jsonPath("$.tokenType").value("Bearer"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 401 when email is unknown")
    void login_whenEmailIsUnknown_returnsUnauthorized() throws Exception {
        signInAlice();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "grace@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.title").value("Unauthorized"))
                .andExpect(jsonPath("$.status").value(401))
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 200 when email differs from a stored one only in case")
    void login_whenEmailDiffersFromAStoredOneOnlyInCase_returnsOk() throws Exception {
        signInAlice();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "ALICE@EXAMPLE.COM", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").isString());
    }

    @Test
    @DisplayName("POST /api/auth/login answers 401 when password is wrong")
    void login_whenPasswordIsWrong_returnsUnauthorized() throws Exception {
        signInAlice();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "Wr0ng-guess!"}
                                """))
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.title").value("Unauthorized"))
                .andExpect(jsonPath("$.status").value(401))
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 400 when email is blank")
    void login_whenEmailIsBlank_returnsBadRequest() throws Exception {
        signInAlice();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": " ", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 400 when password is blank")
    void login_whenPasswordIsBlank_returnsBadRequest() throws Exception {
        signInAlice();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": " "}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:cRsb3 jgnSY:npdjl M5bOh:9LcU4 BbTDU:O173i E8zus:1qrtJ qKsu3:qnwUz
// 5mRFL:pUfwr i3T0E:qLN0u x0Z60:k1DGT Um5ia:IXXjH 7NOpu:EHmdO HL96p:gA9Yo
// ZdUA7:gBOWq McHoY:YKKe1 gYPZv:fCqPl 3OZsY:eSJP2 CbTUq:t6Vgw
