package com.example.rentals.report;

import java.math.BigDecimal;

public record RevenueRow(String category, BigDecimal charged, BigDecimal refunded, BigDecimal net) {
}
