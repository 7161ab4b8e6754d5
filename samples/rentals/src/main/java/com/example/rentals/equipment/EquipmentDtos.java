package com.example.rentals.equipment;

import jakarta.validation.constraints.Digits;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;

public final class EquipmentDtos {

    private EquipmentDtos() {
    }

    public record EquipmentRequest(
            @NotNull @Pattern(regexp = "[A-Z0-9-]{3,20}") String sku,
            @NotBlank @Size(max = 100) String name,
            @NotNull Category category,
            @Size(max = 20) Map<String, @NotBlank String> specs,
            @NotNull @Positive @Digits(integer = 5, fraction = 2) BigDecimal dailyRate,
            @NotNull @PositiveOrZero @Digits(integer = 5, fraction = 2) BigDecimal deposit,
            @Min(1) @Max(1000) int stock) {
    }

    public record EquipmentResponse(Long id, String sku, String name, Category category, Map<String, String> specs,
                                    BigDecimal dailyRate, BigDecimal deposit, int stock) {

        static EquipmentResponse of(Equipment item) {
            return new EquipmentResponse(item.getId(), item.getSku(), item.getName(), item.getCategory(),
                    item.getSpecs(), item.getDailyRate(), item.getDeposit(), item.getStock());
        }
    }

    public record AvailabilityResponse(Long equipmentId, LocalDate from, LocalDate to, int available) {
    }
}
