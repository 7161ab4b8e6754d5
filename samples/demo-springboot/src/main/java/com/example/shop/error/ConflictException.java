package com.example.shop.error;

/** The request is well-formed, but a rule of the shop forbids it. */
public class ConflictException extends RuntimeException {

    public ConflictException(String message) {
        super(message);
    }
}
