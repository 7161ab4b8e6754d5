package com.example.rentals.rental;

import com.example.rentals.common.ConflictException;
import com.example.rentals.common.InvalidRequestException;
import com.example.rentals.common.NotFoundException;
import com.example.rentals.equipment.Equipment;
import com.example.rentals.equipment.EquipmentService;
import com.example.rentals.payment.PaymentService;
import com.example.rentals.rental.RentalDtos.RentalResponse;
import com.example.rentals.rental.RentalDtos.ReserveRequest;
import com.example.rentals.security.Caller;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class RentalService {

    private final RentalRepository rentals;
    private final EquipmentService equipmentService;
    private final PaymentService paymentService;

    public RentalService(RentalRepository rentals, EquipmentService equipmentService, PaymentService paymentService) {
        this.rentals = rentals;
        this.equipmentService = equipmentService;
        this.paymentService = paymentService;
    }

    @Transactional
    public RentalResponse reserve(Caller caller, ReserveRequest request) {
        RentalPeriod period = new RentalPeriod(request.startDate(), request.endDate());
        Equipment item = equipmentService.lock(request.equipmentId());
        if (request.quantity() > equipmentService.freeUnits(item, period)) {
            throw new ConflictException("Not enough units are free in this period");
        }
        BigDecimal price = price(item, request.quantity(), period);
        BigDecimal deposit = item.getDeposit().multiply(BigDecimal.valueOf(request.quantity()));
        Rental rental = new Rental(caller.id(), item, request.quantity(), period, price, deposit);
        return RentalResponse.of(rentals.save(rental));
    }

    /** A week or more is 10% cheaper. */
    private static BigDecimal price(Equipment item, int quantity, RentalPeriod period) {
        BigDecimal price = item.getDailyRate().multiply(BigDecimal.valueOf(period.days() * quantity));
        if (period.days() >= 7) {
            price = price.multiply(new BigDecimal("0.90"));
        }
        return price.setScale(2, RoundingMode.HALF_UP);
    }

    @Transactional(readOnly = true)
    public Page<RentalResponse> listOwn(Caller caller, int page, int size) {
        return rentals.findByCustomerIdOrderByIdDesc(caller.id(), PageRequest.of(page, size)).map(RentalResponse::of);
    }

    @Transactional(readOnly = true)
    public RentalResponse get(Caller caller, Long id) {
        Rental rental = rentals.findById(id).orElseThrow(() -> new NotFoundException("Rental", id));
        checkAccess(caller, rental);
        return RentalResponse.of(rental);
    }

    @Transactional
    public RentalResponse pay(Caller caller, Long id, String cardToken) {
        Rental rental = lock(id);
        checkAccess(caller, rental);
        rental.moveTo(RentalStatus.PAID);
        paymentService.charge(id, rental.total(), cardToken);
        return RentalResponse.of(rental);
    }

    @Transactional
    public RentalResponse cancel(Caller caller, Long id) {
        Rental rental = lock(id);
        checkAccess(caller, rental);
        boolean paid = rental.getStatus() == RentalStatus.PAID;
        rental.moveTo(RentalStatus.CANCELLED);
        if (paid) {
            paymentService.refund(id, rental.total());
        }
        return RentalResponse.of(rental);
    }

    @Transactional
    public RentalResponse handOut(Long id) {
        Rental rental = lock(id);
        rental.moveTo(RentalStatus.HANDED_OUT);
        return RentalResponse.of(rental);
    }

    /** Takes the equipment back, and refunds what the damage leaves of the deposit. */
    @Transactional
    public RentalResponse takeBack(Long id, BigDecimal damageFee) {
        Rental rental = lock(id);
        rental.moveTo(RentalStatus.RETURNED);
        if (damageFee.compareTo(rental.getDeposit()) > 0) {
            throw new InvalidRequestException("The damage fee is more than the deposit");
        }
        rental.setDamageFee(damageFee);
        BigDecimal refund = rental.getDeposit().subtract(damageFee);
        if (refund.signum() > 0) {
            paymentService.refund(id, refund);
        }
        return RentalResponse.of(rental);
    }

    private Rental lock(Long id) {
        return rentals.findLockedById(id).orElseThrow(() -> new NotFoundException("Rental", id));
    }

    private static void checkAccess(Caller caller, Rental rental) {
        boolean owner = rental.getCustomerId().equals(caller.id());
        if (!owner && !caller.isStaff()) {
            throw new AccessDeniedException("This rental belongs to another customer");
        }
    }
}
