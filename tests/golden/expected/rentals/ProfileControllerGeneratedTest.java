package com.example.rentals.account.generated;

import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

import com.example.rentals.account.Account;
import com.example.rentals.generated.WebTestBase;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.request.MockHttpServletRequestBuilder;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

import static com.example.rentals.generated.Fixtures.anAccount;
import static com.example.rentals.generated.Fixtures.jsonField;
import static com.example.rentals.generated.Fixtures.jwtWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;
import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.put;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class ProfileControllerGeneratedTest extends WebTestBase {

    private static final String USER_ID = "3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57";
    private final RequestPostProcessor asCustomer = jwtWith("ROLE_CUSTOMER", "sub", USER_ID, "role", "CUSTOMER");

    @Test
    @DisplayName("GET /api/me answers 200")
    void get_returnsOk() throws Exception {
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.of(anAccount()));

        mvc.perform(get("/api/me").with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(USER_ID))
                .andExpect(jsonPath("$.email").value("alicia@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alicia Miller"))
                .andExpect(jsonPath("$.phone").value("6085559876"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"))
                .andExpect(jsonPath("$.*", hasSize(5)));
    }

    @Test
    @DisplayName("GET /api/me answers 401 when the caller is anonymous")
    void get_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(get("/api/me")).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("GET /api/me answers 404 when the account does not exist")
    void get_whenAccountDoesNotExist_returnsNotFound() throws Exception {
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.empty());

        mvc.perform(get("/api/me").with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Account 3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57 not found"));
    }

    private MockHttpServletRequestBuilder updateRequest() {
        return put("/api/me")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                        {"fullName": "Alice Walker", "phone": "6085551023"}
                        """);
    }

    @Test
    @DisplayName("PUT /api/me answers 200")
    void update_returnsOk() throws Exception {
        Account account = anAccount();
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.of(account));

        mvc.perform(updateRequest().with(asCustomer))
                .andExpect(status().isOk())
                .andExpect(jsonPath("$.id").value(USER_ID))
                .andExpect(jsonPath("$.email").value("alicia@example.com"))
                .andExpect(jsonPath("$.fullName").value("Alice Walker"))
                .andExpect(jsonPath("$.phone").value("6085551023"))
                .andExpect(jsonPath("$.role").value("CUSTOMER"))
                .andExpect(jsonPath("$.*", hasSize(5)));

        assertThat(account.getFullName()).isEqualTo("Alice Walker");
        assertThat(account.getPhone()).isEqualTo("6085551023");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("update_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /api/me answers 400 when an input is invalid")
    void update_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(updateRequest().with(asCustomer).with(jsonField(field, value)))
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

    @Test
    @DisplayName("PUT /api/me answers 401 when the caller is anonymous")
    void update_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(updateRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/me answers 404 when the account does not exist")
    void update_whenAccountDoesNotExist_returnsNotFound() throws Exception {
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.empty());

        mvc.perform(updateRequest().with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Account 3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57 not found"));
    }

    @Test
    @DisplayName("PUT /api/me answers 200 when the inputs are at their upper limits")
    void update_whenInputsAreAtTheirUpperLimits_returnsOk() throws Exception {
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.of(anAccount()));

        mvc.perform(updateRequest().with(asCustomer).with(jsonField("fullName", "a".repeat(100))))
                .andExpect(status().isOk());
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
        Account account = anAccount();
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.of(account));
        when(passwordEncoder.matches("S3cret-pass!", "old-password-hash")).thenReturn(true);
        when(passwordEncoder.encode("N3w-secret!")).thenReturn("new-password-hash");

        mvc.perform(changePasswordRequest().with(asCustomer)).andExpect(status().isNoContent());

        assertThat(account.getPasswordHash()).isEqualTo("new-password-hash");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changePassword_whenAnInputIsInvalid_returnsBadRequest_cases")
    @DisplayName("PUT /api/me/password answers 400 when an input is invalid")
    void changePassword_whenAnInputIsInvalid_returnsBadRequest(
            String condition, String field, Object value) throws Exception {
        mvc.perform(changePasswordRequest().with(asCustomer).with(jsonField(field, value)))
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

    @Test
    @DisplayName("PUT /api/me/password answers 401 when the caller is anonymous")
    void changePassword_whenCallerIsAnonymous_returnsUnauthorized() throws Exception {
        mvc.perform(changePasswordRequest()).andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("PUT /api/me/password answers 404 when the account does not exist")
    void changePassword_whenAccountDoesNotExist_returnsNotFound() throws Exception {
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.empty());

        mvc.perform(changePasswordRequest().with(asCustomer))
                .andExpect(status().isNotFound())
                .andExpect(jsonPath("$.title").value("Not Found"))
                .andExpect(jsonPath("$.status").value(404))
                .andExpect(jsonPath("$.detail").value("Account 3f2b8c1e-7a4d-4e6f-9b0a-5c1d2e3f4a57 not found"));
    }

    @Test
    @DisplayName("PUT /api/me/password answers 400 when the password is wrong")
    void changePassword_whenPasswordIsWrong_returnsBadRequest() throws Exception {
        when(accountRepository.findById(UUID.fromString(USER_ID))).thenReturn(Optional.of(anAccount()));
        when(passwordEncoder.matches("S3cret-pass!", "old-password-hash")).thenReturn(false);

        mvc.perform(changePasswordRequest().with(asCustomer))
                .andExpect(status().isBadRequest())
                .andExpect(jsonPath("$.detail").value("The current password is wrong"));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:x5cD9 k9fag:f5wlk ypThY:kzVmD 7RGM3:IShrG WPpcQ:V06qm sYMF9:W2YZQ
// D7nss:DvsZQ ufexe:VfyHh t8OyP:SYCOb qt6yL:hcFsr KetPv:SDfWh gAyQM:S9iec
// BUUd1:YnnBP nygWH:khaI4 ZCoV2:K0its 58pcG:bGwA0 yPtZq:udaDM rqCan:qY1tz
// GVSyL:cq2Bs d4yG4:BtGii
