package com.example.rentals.common;

/** The request is well formed, but the stored state does not allow it. */
public class ConflictException extends RuntimeException {

    public ConflictException(String message) {
        super(message);
    }
}
