package com.example.rentals.equipment;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.util.Map;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

@Entity
public class Equipment {

    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;
    private String sku;
    private String name;
    @Enumerated(EnumType.STRING)
    private Category category;
    @JdbcTypeCode(SqlTypes.JSON)
    private Map<String, String> specs = Map.of();
    private BigDecimal dailyRate;
    private BigDecimal deposit;
    private int stock;
    private boolean retired;

    public Long getId() { return id; }
    public String getSku() { return sku; }
    public String getName() { return name; }
    public Category getCategory() { return category; }
    public Map<String, String> getSpecs() { return specs; }
    public BigDecimal getDailyRate() { return dailyRate; }
    public BigDecimal getDeposit() { return deposit; }
    public int getStock() { return stock; }
    public boolean isRetired() { return retired; }

    public void setSku(String sku) { this.sku = sku; }
    public void setName(String name) { this.name = name; }
    public void setCategory(Category category) { this.category = category; }
    public void setSpecs(Map<String, String> specs) { this.specs = specs; }
    public void setDailyRate(BigDecimal dailyRate) { this.dailyRate = dailyRate; }
    public void setDeposit(BigDecimal deposit) { this.deposit = deposit; }
    public void setStock(int stock) { this.stock = stock; }
    public void setRetired(boolean retired) { this.retired = retired; }
}
