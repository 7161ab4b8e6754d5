package com.example.shop.order;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;

public record NewOrder(@NotNull Long productId, @Min(1) @Max(100) int quantity, @Size(max = 20) String coupon) {}
