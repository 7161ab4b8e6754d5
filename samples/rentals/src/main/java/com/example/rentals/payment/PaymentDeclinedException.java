package com.example.rentals.payment;

public class PaymentDeclinedException extends RuntimeException {

    public PaymentDeclinedException() {
        super("The payment was declined");
    }
}
