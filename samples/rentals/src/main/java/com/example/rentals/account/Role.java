package com.example.rentals.account;

public enum Role { CUSTOMER, STAFF }
