package com.example.rentals.account.generated;

import java.util.Optional;
import java.util.UUID;

import com.example.rentals.account.Account;
import com.example.rentals.account.AccountRepository;
import com.example.rentals.account.AccountService;
import com.example.rentals.account.ProfileController;
import com.example.rentals.security.SecurityConfig;
import com.example.rentals.security.TokenService;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.context.annotation.Import;
import org.springframework.http.MediaType;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.web.servlet.MockMvc;

import static com.example.rentals.generated.Fixtures.anAccount;
import static com.example.rentals.generated.Fixtures.jwtWith;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

@WebMvcTest(ProfileController.class)
@Import({AccountService.class, SecurityConfig.class})
@TestPropertySource(properties = "rentals.token.secret=madeUpSecret8113000000000000000000000000000000000000000000000000000000000000000000000000")
class ProfileControllerGeneratedTest {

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

    @MockitoBean
    private TokenService tokenService;

    @Test
    @DisplayName("GET /api/me answers 200")
    void get_returnsOk() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.of(anAccount()));

        mvc.perform(get("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER")))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"))
                .andExpect(jsonPath("$.email").value("bob@example.com"))
                .andExpect(jsonPath("$.fullName").value("Robert Miller"))
                .andExpect(jsonPath("$.phone").value("6085559876"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"));
    }

    @Test
    @DisplayName("GET /api/me answers 401 when the caller is anonymous")
    void get_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/me"))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/me answers 404 when the account does not exist")
    void get_whenAccountDoesNotExist_returnsNotFound() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.empty());

        mvc.perform(get("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER")))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Account 3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57 not found"));
    }

    @Test
    @DisplayName("GET /api/me answers 200 when the account's fullName is \"1\"")
    void get_whenAccountFullNameIs1_returnsOk() throws Exception {
        Account account = anAccount();
        account.setFullName("1");
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.of(account));

        mvc.perform(get("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER")))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.fullName").value("1"));
    }

    @Test
    @DisplayName("PUT /api/me answers 200")
    void update_returnsOk() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.of(anAccount()));

        mvc.perform(put("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Alice Walker", "phone": "6085551023"}
                                """))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57"))
                .andExpect(jsonPath("$.email").value("bob@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alice Walker"))
                .andExpect(jsonPath("$.phone").value("6085551023"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"));
    }

    @Test
    @DisplayName("PUT /api/me answers 400 when fullName is empty")
    void update_whenFullNameIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "", "phone": "6085551023"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me answers 400 when fullName is too long")
    void update_whenFullNameIsTooLong_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "<many>", "phone": "6085551023"}
                                """.replace("<many>", "a".repeat(101))))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me answers 400 when phone is malformed")
    void update_whenPhoneIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Alice Walker", "phone": "608555102!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me answers 401 when the caller is anonymous")
    void update_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(put("/api/me")
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Alice Walker", "phone": "6085551023"}
                                """))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/me answers 404 when the account does not exist")
    void update_whenAccountDoesNotExist_returnsNotFound() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.empty());

        mvc.perform(put("/api/me")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"fullName": "Alice Walker", "phone": "6085551023"}
                                """))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Account 3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57 not found"));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 204")
    void changePassword_returnsNoContent() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.of(anAccount()));
        when(passwordEncoder.matches("S3cret-pass!", "S3cret-pass!")).thenReturn(true);

        mvc.perform(put("/api/me/password")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "S3cret-pass!",
                                  "newPassword": "N3w-secret!"
                                }
                                """))
                .andExpect(status().isNoContent());

        verify(passwordEncoder).encode("N3w-secret!");
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when currentPassword is empty")
    void changePassword_whenCurrentPasswordIsEmpty_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/me/password")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"currentPassword": "", "newPassword": "N3w-secret!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when newPassword is malformed")
    void changePassword_whenNewPasswordIsMalformed_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/me/password")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"currentPassword": "S3cret-pass!", "newPassword": " "}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when newPassword is missing")
    void changePassword_whenNewPasswordIsMissing_returnsBadRequest() throws Exception {
        mvc.perform(put("/api/me/password")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {"currentPassword": "S3cret-pass!"}
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("Invalid request content."));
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
    @DisplayName("PUT /api/me/password answers 404 when the account does not exist")
    void changePassword_whenAccountDoesNotExist_returnsNotFound() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.empty());

        mvc.perform(put("/api/me/password")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "S3cret-pass!",
                                  "newPassword": "N3w-secret!"
                                }
                                """))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Account 3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57 not found"));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when matches returns false")
    void changePassword_whenMatchesReturnsFalse_returnsBadRequest() throws Exception {
        when(accountRepository.findById(UUID.fromString("3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57")))
                .thenReturn(Optional.of(anAccount()));
        when(passwordEncoder.matches("S3cret-pass!", "S3cret-pass!")).thenReturn(false);

        mvc.perform(put("/api/me/password")
                        .with(jwtWith("ROLE_CUSTOMER", "sub", "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57", "role", "CUSTOMER"))
                        .contentType(MediaType.APPLICATION_JSON)
                        .content("""
                                {
                                  "currentPassword": "S3cret-pass!",
                                  "newPassword": "N3w-secret!"
                                }
                                """))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.title").value("Bad Request"))
                .andExpect(jsonPath("$.status").value(400))
                .andExpect(jsonPath("$.detail").value("The current password is wrong"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:2f8tA XAeyc:W45KK 90Rw6:SGjPd rvNLZ:vgiNf sq3PY:qMAoh Kazc1:tUm6b
// 5CMh2:rN6CU 7RGM3:hgBec WPpcQ:V06qm sYMF9:HoyBD GZhXB:iVJF6 ufexe:zxAxI
// hn3Yi:f1OXe uc74M:TgpNc rBH8d:7oj7Y KetPv:7BXnW gAyQM:oHCNG ZCoV2:KTPYo
// yQnL0:r8PyB SYyC9:i8mRX HyFzX:BliZ7 rqCan:Fj7G0 GVSyL:g8mYi AexWj:v5jI5
