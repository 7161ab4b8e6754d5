package com.example.rentals.account;

import com.example.rentals.account.AccountDtos.AccountResponse;
import com.example.rentals.account.AccountDtos.LoginRequest;
import com.example.rentals.account.AccountDtos.PasswordRequest;
import com.example.rentals.account.AccountDtos.ProfileRequest;
import com.example.rentals.account.AccountDtos.RegisterRequest;
import com.example.rentals.account.AccountDtos.TokenResponse;
import com.example.rentals.common.ConflictException;
import com.example.rentals.common.InvalidRequestException;
import com.example.rentals.common.NotFoundException;
import com.example.rentals.security.TokenService;
import java.util.UUID;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class AccountService {

    private final AccountRepository accounts;
    private final PasswordEncoder passwordEncoder;
    private final TokenService tokens;

    public AccountService(AccountRepository accounts, PasswordEncoder passwordEncoder, TokenService tokens) {
        this.accounts = accounts;
        this.passwordEncoder = passwordEncoder;
        this.tokens = tokens;
    }

    @Transactional
    public AccountResponse register(RegisterRequest request) {
        if (accounts.existsByEmailIgnoreCase(request.email())) {
            throw new ConflictException("This email is already registered");
        }
        String hash = passwordEncoder.encode(request.password());
        Account account = new Account(request.email(), hash, request.fullName(), Role.CUSTOMER);
        return AccountResponse.of(accounts.save(account));
    }

    @Transactional(readOnly = true)
    public TokenResponse login(LoginRequest request) {
        Account account = accounts.findByEmailIgnoreCase(request.email())
                .filter(found -> passwordEncoder.matches(request.password(), found.getPasswordHash()))
                .orElseThrow(() -> new BadCredentialsException("Wrong email or password"));
        return new TokenResponse(tokens.issue(account), "Bearer");
    }

    @Transactional(readOnly = true)
    public AccountResponse profile(UUID id) {
        return AccountResponse.of(find(id));
    }

    @Transactional
    public AccountResponse updateProfile(UUID id, ProfileRequest request) {
        Account account = find(id);
        account.setFullName(request.fullName());
        account.setPhone(request.phone());
        return AccountResponse.of(account);
    }

    @Transactional
    public void changePassword(UUID id, PasswordRequest request) {
        Account account = find(id);
        if (!passwordEncoder.matches(request.currentPassword(), account.getPasswordHash())) {
            throw new InvalidRequestException("The current password is wrong");
        }
        account.setPasswordHash(passwordEncoder.encode(request.newPassword()));
    }

    private Account find(UUID id) {
        return accounts.findById(id).orElseThrow(() -> new NotFoundException("Account", id));
    }
}
