package com.example.contexts.generated;

import java.util.Optional;

import com.example.contexts.Account;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

import static org.mockito.Mockito.when;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.content;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

class AccountControllerGeneratedTest extends WebTestBase {

    @Test
    @DisplayName("POST /accounts/sign-in answers 200")
    void signIn_returnsOk() throws Exception {
        when(accountRepository.findByName("Maple"))
                .thenReturn(Optional.of(new Account("Maple", "$2a$04$generatedTestsSaltAAAuQxL7PfM692UZStSUQLMx2jpE58CK34y")));

        mvc.perform(post("/accounts/sign-in").param("name", "Maple").param("password", "S3cret-pass!"))
                .andExpect(status().isOk())
                .andExpect(content().string("Maple"));
    }

    @Test
    @DisplayName("POST /accounts/sign-in answers 401 when there is no account with that name")
    void signIn_whenThereIsNoAccountWithThatName_returnsUnauthorized() throws Exception {
        when(accountRepository.findByName("Maple")).thenReturn(Optional.empty());

        mvc.perform(post("/accounts/sign-in").param("name", "Maple").param("password", "S3cret-pass!"))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /accounts/sign-in answers 401 when password is wrong")
    void signIn_whenPasswordIsWrong_returnsUnauthorized() throws Exception {
        when(accountRepository.findByName("Maple"))
                .thenReturn(Optional.of(new Account("Maple", "$2a$04$generatedTestsSaltAAAuQxL7PfM692UZStSUQLMx2jpE58CK34y")));

        mvc.perform(post("/accounts/sign-in").param("name", "Maple").param("password", "Wr0ng-guess!"))
                .andExpect(status().isUnauthorized());
    }

    @Test
    @DisplayName("POST /accounts/welcome answers 200")
    void welcome_returnsOk() throws Exception {
        mvc.perform(post("/accounts/welcome").param("name", "Maple"))
                .andExpect(status().isOk())
                .andExpect(content().string(""));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:yAOgT wi90C:bZqIC ySgCP:5eWE9 kcQXp:bXfUq 70FTA:1W1qg
