package com.example.rentals.rental;

import com.example.rentals.common.InvalidRequestException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A run of whole days. Both ends count. */
public record RentalPeriod(LocalDate start, LocalDate end) {

    private static final int MAX_DAYS = 30;

    public RentalPeriod {
        if (end.isBefore(start)) {
            throw new InvalidRequestException("The period ends before it starts");
        }
        if (ChronoUnit.DAYS.between(start, end) >= MAX_DAYS) {
            throw new InvalidRequestException("A period is at most " + MAX_DAYS + " days");
        }
    }

    public long days() {
        return ChronoUnit.DAYS.between(start, end) + 1;
    }

    public List<LocalDate> dates() {
        return start.datesUntil(end.plusDays(1)).toList();
    }
}
