package com.example.rentals.rental;

import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.FutureOrPresent;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;

public final class RentalDtos {

    private RentalDtos() {
    }

    public record ReserveRequest(
            @NotNull Long equipmentId,
            @Min(1) @Max(10) int quantity,
            @NotNull @FutureOrPresent LocalDate startDate,
            @NotNull LocalDate endDate) {
    }

    public record PayRequest(@NotBlank @Size(max = 100) String cardToken) {
    }

    public record ReturnRequest(@NotNull @PositiveOrZero @Digits(integer = 6, fraction = 2) BigDecimal damageFee) {
    }

    public record RentalResponse(Long id, UUID customerId, Long equipmentId, String equipmentName, int quantity,
                                 LocalDate startDate, LocalDate endDate, BigDecimal price, BigDecimal deposit,
                                 BigDecimal damageFee, RentalStatus status, Instant createdAt) {

        static RentalResponse of(Rental rental) {
            return new RentalResponse(rental.getId(), rental.getCustomerId(), rental.getEquipment().getId(),
                    rental.getEquipment().getName(), rental.getQuantity(), rental.getStartDate(), rental.getEndDate(),
                    rental.getPrice(), rental.getDeposit(), rental.getDamageFee(), rental.getStatus(),
                    rental.getCreatedAt());
        }
    }
}
