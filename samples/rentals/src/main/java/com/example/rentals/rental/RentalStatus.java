package com.example.rentals.rental;

public enum RentalStatus {
    RESERVED, PAID, HANDED_OUT, RETURNED, CANCELLED;

    boolean canBecome(RentalStatus next) {
        return switch (this) {
            case RESERVED -> next == PAID || next == CANCELLED;
            case PAID -> next == HANDED_OUT || next == CANCELLED;
            case HANDED_OUT -> next == RETURNED;
            case RETURNED, CANCELLED -> false;
        };
    }
}
