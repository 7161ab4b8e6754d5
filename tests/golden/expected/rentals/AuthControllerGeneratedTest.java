package com.example.rentals.account.generated;

import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

import com.example.rentals.account.Account;
import com.example.rentals.account.Role;
import com.example.rentals.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.ArgumentCaptor;
import org.springframework.http.MediaType;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;

import static com.example.rentals.generated.Fixtures.jsonField;
import static com.example.rentals.generated.Fixtures.withAccountId;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class AuthControllerGeneratedTest extends WebTestBase {

    private static final String USER_ID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57";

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
        when(passwordEncoder.encode("S3cret-pass!")).thenReturn("new-password-hash");
        when(accountRepository.save(any())).thenAnswer(call -> withAccountId(call.getArgument(0)));

        mvc.perform(registerRequest())
                .andExpect(status().isCreated())
                .andExpect(jsonPath("$.id").value(USER_ID))
                .andExpect(jsonPath("$.email").value("alice@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alice Walker"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"))
                .andExpect(jsonPath("$.*", hasSize(5)));

        ArgumentCaptor<Account> savedAccount = ArgumentCaptor.forClass(Account.class);
        verify(accountRepository).save(savedAccount.capture());
        assertThat(savedAccount.getValue().getEmail()).isEqualTo("alice@example.com");
        assertThat(savedAccount.getValue().getPasswordHash()).isEqualTo("new-password-hash");
        assertThat(savedAccount.getValue().getFullName()).isEqualTo("Alice Walker");
        assertThat(savedAccount.getValue().getRole()).isEqualTo(Role.CUSTOMER);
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

    @Test
    @DisplayName("POST /api/auth/register answers 409 when there is an account with that email")
    void register_whenThereIsAnAccountWithThatEmail_returnsConflict() throws Exception {
        when(accountRepository.existsByEmailIgnoreCase("alice@example.com")).thenReturn(true);

        mvc.perform(registerRequest())
                .andExpect(status().isConflict())
                .andExpect(jsonPath("$.title").value("Conflict"))
                .andExpect(jsonPath("$.status").value(409))
                .andExpect(jsonPath("$.detail").value("This email is already registered"));

        verify(accountRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/auth/register answers 201 when the inputs are at their upper limits")
    void register_whenInputsAreAtTheirUpperLimits_returnsCreated() throws Exception {
        when(passwordEncoder.encode("S3cret-pass!")).thenReturn("new-password-hash");
        when(accountRepository.save(any())).thenAnswer(call -> withAccountId(call.getArgument(0)));

        mvc.perform(registerRequest().with(jsonField("fullName", "a".repeat(100)))).andExpect(status().isCreated());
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
        Account account = new Account("alice@example.com", "old-password-hash", "Alicia Miller", Role.CUSTOMER);
        ReflectionTestUtils.setField(account, "id", UUID.fromString(USER_ID));
        account.setPhone("6085559876");
        when(accountRepository.findByEmailIgnoreCase("alice@example.com")).thenReturn(Optional.of(account));
        when(passwordEncoder.matches("S3cret-pass!", "old-password-hash")).thenReturn(true);
        Jwt jwt = mock(Jwt.class);
        when(jwtEncoder.encode(any())).thenReturn(jwt);
        doReturn("a1b2c3d4").when(jwt).getTokenValue();

        mvc.perform(loginRequest())
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").value("a1b2c3d4"))
                .andExpect(jsonPath("$.tokenType").value("Bearer"))
                .andExpect(jsonPath("$.*", hasSize(2)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("login_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("POST /api/auth/login answers 400 when an input is invalid")
    void login_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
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

    @Test
    @DisplayName("POST /api/auth/login answers 401 when there is no account with that email")
    void login_whenThereIsNoAccountWithThatEmail_returnsUnauthorized() throws Exception {
        when(accountRepository.findByEmailIgnoreCase("alice@example.com")).thenReturn(Optional.empty());

        mvc.perform(loginRequest())
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.title").value("Unauthorized"))
                .andExpect(jsonPath("$.status").value(401))
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 401 when the password is wrong")
    void login_whenPasswordIsWrong_returnsUnauthorized() throws Exception {
        Account account = new Account("alice@example.com", "old-password-hash", "Alicia Miller", Role.CUSTOMER);
        ReflectionTestUtils.setField(account, "id", UUID.fromString(USER_ID));
        account.setPhone("6085559876");
        when(accountRepository.findByEmailIgnoreCase("alice@example.com")).thenReturn(Optional.of(account));
        when(passwordEncoder.matches("S3cret-pass!", "old-password-hash")).thenReturn(false);

        mvc.perform(loginRequest())
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:FV4Rr k9fag:f5wlk 8FQZR:dWnDW jgnSY:WfYUA f0NNT:pIlDF Rhot9:2AsDQ
// XXDNW:wfVQs e5S7c:IXA0Z Mbz54:EcNce HL96p:VkpD6 e40Le:G5wT2 xancf:XYfyu
// DpuHt:ifASH gYPZv:0Ob2l
