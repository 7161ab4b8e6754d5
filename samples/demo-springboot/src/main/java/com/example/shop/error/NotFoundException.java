package com.example.shop.error;

public class NotFoundException extends RuntimeException {

    public NotFoundException(String kind, Long id) {
        super(kind + " " + id + " does not exist");
    }
}
