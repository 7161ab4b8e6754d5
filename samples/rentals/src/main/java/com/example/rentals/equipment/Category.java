package com.example.rentals.equipment;

public enum Category { POWER_TOOLS, GARDEN, CLEANING, LADDERS }
