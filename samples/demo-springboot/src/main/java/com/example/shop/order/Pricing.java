package com.example.shop.order;

import com.example.shop.error.ConflictException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.springframework.stereotype.Component;

@Component
public class Pricing {

    private static final int BULK_QUANTITY = 10;
    private static final int MAX_MONTHS = 12;

    public BigDecimal total(BigDecimal unitPrice, int quantity, boolean welcomeDiscount) {
        int percentOff = quantity >= BULK_QUANTITY ? 5 : 0;
        if (welcomeDiscount) {
            percentOff += 10;
        }
        return unitPrice
                .multiply(BigDecimal.valueOf(quantity))
                .multiply(BigDecimal.valueOf(100 - percentOff, 2))
                .setScale(2, RoundingMode.HALF_UP);
    }

    public InstalmentPlan instalments(BigDecimal total, int months) {
        if (months < 0 || months > MAX_MONTHS) {
            throw new ConflictException("An order is paid within " + MAX_MONTHS + " months");
        }
        return new InstalmentPlan(months, total.divide(BigDecimal.valueOf(months), 2, RoundingMode.UP));
    }
}
