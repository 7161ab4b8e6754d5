package com.example.rentals.account.generated;

import java.util.Optional;

import com.example.rentals.account.Account;
import com.example.rentals.account.AccountRepository;
import com.example.rentals.account.AccountService;
import com.example.rentals.account.AuthController;
import com.example.rentals.account.Role;
import com.example.rentals.security.SecurityConfig;
import com.example.rentals.security.TokenService;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.rentals.generated.Fixtures.anAccount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest(AuthController.class)
@Import({AccountService.class, SecurityConfig.class, TokenService.class})
@TestPropertySource(properties = "rentals.token.secret=madeUpSecret8113000000000000000000000000000000000000000000000000000000000000000000000000")
class AuthControllerGeneratedTest {

    @Autowired
    private MockMvc mvc;

    @MockitoBean
    private AccountRepository accountRepository;

    @MockitoBean
    private JwtDecoder jwtDecoder;

    @MockitoBean
    private JwtEncoder jwtEncoder;

    @MockitoBean
    private PasswordEncoder passwordEncoder;

    @Test
    @DisplayName("POST /api/auth/register answers 201")
    void register_returnsCreated() throws Exception {
        when(passwordEncoder.encode("S3cret-pass!")).thenReturn("old-encode");
        when(accountRepository.save(any())).thenAnswer(call -> call.getArgument(0));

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
                .andExpect(jsonPath("$.email").value("alice@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alice Walker"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"));

        verify(accountRepository).existsByEmailIgnoreCase("alice@example.com");
        ArgumentCaptor<Account> savedAccount = ArgumentCaptor.forClass(Account.class);
        verify(accountRepository).save(savedAccount.capture());
        assertThat(savedAccount.getValue().getEmail()).isEqualTo("alice@example.com");
        assertThat(savedAccount.getValue().getPasswordHash()).isEqualTo("old-encode");
        assertThat(savedAccount.getValue().getFullName()).isEqualTo("Alice Walker");
        assertThat(savedAccount.getValue().getRole()).isEqualTo(Role.CUSTOMER);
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
                                  "password": " ",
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
    @DisplayName("POST /api/auth/register answers 400 when fullName is empty")
    void register_whenFullNameIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/register")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "email": "alice@example.com",
                                  "password": "S3cret-pass!",
                                  "fullName": ""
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
    @DisplayName("POST /api/auth/register answers 409 when existsByEmailIgnoreCase returns true")
    void register_whenExistsByEmailIgnoreCaseReturnsTrue_returnsConflict() throws Exception {
        when(accountRepository.existsByEmailIgnoreCase("alice@example.com")).thenReturn(true);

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

        verify(accountRepository, never()).save(any());
    }

    @Test
    @DisplayName("POST /api/auth/login answers 200")
    void login_returnsOk() throws Exception {
        when(accountRepository.findByEmailIgnoreCase("alice@example.com")).thenReturn(Optional.of(anAccount()));
        when(passwordEncoder.matches("S3cret-pass!", "S3cret-pass!")).thenReturn(true);
        Jwt jwt = mock(Jwt.class);
        when(jwtEncoder.encode(any())).thenReturn(jwt);
        doReturn("old-value").when(jwt).getTokenValue();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").value("old-value"))
                .andExpect(jsonPath("$.tokenType").value("Bearer"));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 400 when email is empty")
    void login_whenEmailIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 400 when password is empty")
    void login_whenPasswordIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": ""}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 401 when the account does not exist")
    void login_whenAccountDoesNotExist_returnsUnauthorized() throws Exception {
        when(accountRepository.findByEmailIgnoreCase("alice@example.com")).thenReturn(Optional.empty());

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isUnauthorized())
                .andExpect(jsonPath("$.title").value("Unauthorized"))
                .andExpect(jsonPath("$.status").value(401))
                .andExpect(jsonPath("$.detail").value("Wrong email or password"));
    }

    @Test
    @DisplayName("POST /api/auth/login answers 200 when the account's passwordHash is \"1\"")
    void login_whenAccountPasswordHashIs1_returnsOk() throws Exception {
        Account account = anAccount();
        account.setPasswordHash("1");
        when(accountRepository.findByEmailIgnoreCase("alice@example.com")).thenReturn(Optional.of(account));
        when(passwordEncoder.matches("S3cret-pass!", "1")).thenReturn(true);
        Jwt jwt = mock(Jwt.class);
        when(jwtEncoder.encode(any())).thenReturn(jwt);
        doReturn("old-value").when(jwt).getTokenValue();

        mvc.perform(post("/api/auth/login")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"email": "alice@example.com", "password": "S3cret-pass!"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.accessToken").value("old-value"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:PkQDh XAeyc:W45KK 90Rw6:SGjPd rvNLZ:vgiNf sq3PY:qMAoh Kazc1:tUm6b
// jgnSY:Xwbue E8zus:1qrtJ qKsu3:qnwUz 5mRFL:pUfwr i3T0E:ayMFn x0Z60:k1DGT
// 9c3tS:Vy8Vk 7NOpu:EHmdO ulKQa:03UpV HL96p:0EtgT fTRQa:XMzud FHvjq:8m6HS
// ZlPLR:tqkhL jWExK:DNGY6
