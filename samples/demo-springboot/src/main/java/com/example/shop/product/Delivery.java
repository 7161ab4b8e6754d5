package com.example.shop.product;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;

public record Delivery(@Min(1) @Max(1000) int quantity) {}
