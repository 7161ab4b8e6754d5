package com.example.shop.order;

import java.math.BigDecimal;

public record InstalmentPlan(int months, BigDecimal monthlyAmount) {}
