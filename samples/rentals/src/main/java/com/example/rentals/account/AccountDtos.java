package com.example.rentals.account;

import jakarta.validation.constraints.Email;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.util.UUID;

public final class AccountDtos {

    /** BCrypt reads at most 72 bytes, so passwords are limited to 72 printable ASCII characters. */
    private static final String PASSWORD = "[ -~]{8,72}";

    private AccountDtos() {
    }

    public record RegisterRequest(
            @NotBlank @Email @Size(max = 254) String email,
            @NotNull @Pattern(regexp = PASSWORD) String password,
            @NotBlank @Size(max = 100) String fullName) {
    }

    public record LoginRequest(@NotBlank String email, @NotBlank String password) {
    }

    public record TokenResponse(String accessToken, String tokenType) {
    }

    public record ProfileRequest(
            @NotBlank @Size(max = 100) String fullName,
            @Pattern(regexp = "\\+?[0-9]{7,15}") String phone) {
    }

    public record PasswordRequest(
            @NotBlank String currentPassword,
            @NotNull @Pattern(regexp = PASSWORD) String newPassword) {
    }

    public record AccountResponse(UUID id, String email, String fullName, String phone, Role role) {

        static AccountResponse of(Account account) {
            return new AccountResponse(
                    account.getId(), account.getEmail(), account.getFullName(), account.getPhone(), account.getRole());
        }
    }
}
