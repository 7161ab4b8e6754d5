package com.example.rentals.rental;

import com.example.rentals.common.ConflictException;
import com.example.rentals.equipment.Equipment;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.Table;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.CreationTimestamp;

@Entity
@Table(name = "rentals")
public class Rental {

    /** The states in which a rental holds its units. */
    public static final Set<RentalStatus> OPEN =
            Set.of(RentalStatus.RESERVED, RentalStatus.PAID, RentalStatus.HANDED_OUT);

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;
    private UUID customerId;
    @ManyToOne(fetch = FetchType.LAZY, optional = false)
    private Equipment equipment;
    private int quantity;
    private LocalDate startDate;
    private LocalDate endDate;
    private BigDecimal price;
    private BigDecimal deposit;
    private BigDecimal damageFee = BigDecimal.ZERO;
    @Enumerated(EnumType.STRING)
    private RentalStatus status = RentalStatus.RESERVED;
    @CreationTimestamp
    private Instant createdAt;

    protected Rental() {
    }

    public Rental(UUID customerId, Equipment equipment, int quantity, RentalPeriod period,
                  BigDecimal price, BigDecimal deposit) {
        this.customerId = customerId;
        this.equipment = equipment;
        this.quantity = quantity;
        this.startDate = period.start();
        this.endDate = period.end();
        this.price = price;
        this.deposit = deposit;
    }

    public void moveTo(RentalStatus next) {
        if (!status.canBecome(next)) {
            throw new ConflictException("A rental that is " + status + " cannot become " + next);
        }
        status = next;
    }

    public boolean covers(LocalDate day) {
        return !day.isBefore(startDate) && !day.isAfter(endDate);
    }

    public BigDecimal total() {
        return price.add(deposit);
    }

    public Long getId() { return id; }
    public UUID getCustomerId() { return customerId; }
    public Equipment getEquipment() { return equipment; }
    public int getQuantity() { return quantity; }
    public LocalDate getStartDate() { return startDate; }
    public LocalDate getEndDate() { return endDate; }
    public BigDecimal getPrice() { return price; }
    public BigDecimal getDeposit() { return deposit; }
    public BigDecimal getDamageFee() { return damageFee; }
    public RentalStatus getStatus() { return status; }
    public Instant getCreatedAt() { return createdAt; }

    public void setDamageFee(BigDecimal damageFee) { this.damageFee = damageFee; }
}
