package com.example.rentals.payment;

public class PaymentUnavailableException extends RuntimeException {

    public PaymentUnavailableException(Throwable cause) {
        super("The payment provider is unavailable", cause);
    }
}
