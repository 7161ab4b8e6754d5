package com.example.rentals.equipment;

import com.example.rentals.common.ConflictException;
import com.example.rentals.common.NotFoundException;
import com.example.rentals.equipment.EquipmentDtos.AvailabilityResponse;
import com.example.rentals.equipment.EquipmentDtos.EquipmentRequest;
import com.example.rentals.equipment.EquipmentDtos.EquipmentResponse;
import com.example.rentals.rental.Rental;
import com.example.rentals.rental.RentalPeriod;
import com.example.rentals.rental.RentalRepository;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional(readOnly = true)
public class EquipmentService {

    private final EquipmentRepository equipment;
    private final RentalRepository rentals;

    public EquipmentService(EquipmentRepository equipment, RentalRepository rentals) {
        this.equipment = equipment;
        this.rentals = rentals;
    }

    public Page<EquipmentResponse> search(EquipmentFilter filter, int page, int size) {
        PageRequest cheapestFirst = PageRequest.of(page, size, Sort.by("dailyRate", "id"));
        return equipment.findAll(filter.toSpecification(), cheapestFirst).map(EquipmentResponse::of);
    }

    public EquipmentResponse get(Long id) {
        return EquipmentResponse.of(find(id));
    }

    public AvailabilityResponse availability(Long id, RentalPeriod period) {
        return new AvailabilityResponse(id, period.start(), period.end(), freeUnits(find(id), period));
    }

    /** The units that are free on every day of the period. */
    public int freeUnits(Equipment item, RentalPeriod period) {
        List<Rental> overlapping = rentals.findOverlapping(item.getId(), Rental.OPEN, period.start(), period.end());
        int peak = 0;
        for (LocalDate day : period.dates()) {
            int taken = 0;
            for (Rental rental : overlapping) {
                if (rental.covers(day)) {
                    taken += rental.getQuantity();
                }
            }
            peak = Math.max(peak, taken);
        }
        return Math.max(0, item.getStock() - peak);
    }

    /** A SKU that is in use is refused by the database's unique index. */
    @Transactional
    public EquipmentResponse create(EquipmentRequest request) {
        Equipment item = new Equipment();
        copy(request, item);
        return EquipmentResponse.of(equipment.save(item));
    }

    @Transactional
    public EquipmentResponse update(Long id, EquipmentRequest request) {
        Equipment item = lock(id);
        copy(request, item);
        return EquipmentResponse.of(item);
    }

    /** Takes an item out of the catalogue. Its row stays, because past rentals refer to it. */
    @Transactional
    public void retire(Long id) {
        Equipment item = lock(id);
        if (rentals.existsByEquipmentIdAndStatusIn(id, Rental.OPEN)) {
            throw new ConflictException("Equipment with open rentals cannot be retired");
        }
        item.setRetired(true);
    }

    @Transactional(propagation = Propagation.MANDATORY)
    public Equipment lock(Long id) {
        return equipment.findLockedByIdAndRetiredFalse(id).orElseThrow(() -> new NotFoundException("Equipment", id));
    }

    private static void copy(EquipmentRequest request, Equipment item) {
        item.setSku(request.sku());
        item.setName(request.name());
        item.setCategory(request.category());
        item.setSpecs(request.specs() == null ? Map.of() : request.specs());
        item.setDailyRate(request.dailyRate());
        item.setDeposit(request.deposit());
        item.setStock(request.stock());
    }

    private Equipment find(Long id) {
        return equipment.findByIdAndRetiredFalse(id).orElseThrow(() -> new NotFoundException("Equipment", id));
    }
}
