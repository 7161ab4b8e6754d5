package com.example.rentals.payment;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.math.BigDecimal;

/** One movement of money for a rental. */
@Entity
@Table(name = "payments")
public class Payment {

    public enum Kind { CHARGE, REFUND }

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;
    private Long rentalId;
    @Enumerated(EnumType.STRING)
    private Kind kind;
    private BigDecimal amount;
    private String providerReference;

    protected Payment() {
    }

    public Payment(Long rentalId, Kind kind, BigDecimal amount, String providerReference) {
        this.rentalId = rentalId;
        this.kind = kind;
        this.amount = amount;
        this.providerReference = providerReference;
    }

    public String getProviderReference() { return providerReference; }
}
