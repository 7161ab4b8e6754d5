package com.example.shop.order;

public enum OrderStatus {
    PLACED,
    SHIPPED,
    CANCELLED
}
