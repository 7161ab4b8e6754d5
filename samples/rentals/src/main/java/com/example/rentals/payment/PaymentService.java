package com.example.rentals.payment;

import com.example.rentals.common.ConflictException;
import java.math.BigDecimal;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional
public class PaymentService {

    private final PaymentRepository payments;
    private final PaymentClient client;

    public PaymentService(PaymentRepository payments, PaymentClient client) {
        this.payments = payments;
        this.client = client;
    }

    public void charge(Long rentalId, BigDecimal amount, String cardToken) {
        String reference = client.charge("rental-" + rentalId, amount, cardToken);
        payments.save(new Payment(rentalId, Payment.Kind.CHARGE, amount, reference));
    }

    public void refund(Long rentalId, BigDecimal amount) {
        Payment charge = payments.findByRentalIdAndKind(rentalId, Payment.Kind.CHARGE)
                .orElseThrow(() -> new ConflictException("Rental " + rentalId + " has no charge to refund"));
        String reference = client.refund(charge.getProviderReference(), amount);
        payments.save(new Payment(rentalId, Payment.Kind.REFUND, amount, reference));
    }
}
