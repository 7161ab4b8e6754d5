package com.example.rentals.security;

import com.example.rentals.account.Role;
import java.util.UUID;
import org.springframework.security.oauth2.jwt.Jwt;

/** The signed-in account that makes a request. */
public record Caller(UUID id, Role role) {

    public static Caller of(Jwt jwt) {
        return new Caller(UUID.fromString(jwt.getSubject()), Role.valueOf(jwt.getClaimAsString("role")));
    }

    public boolean isStaff() {
        return role == Role.STAFF;
    }
}
