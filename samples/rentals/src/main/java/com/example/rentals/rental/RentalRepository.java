package com.example.rentals.rental;

import jakarta.persistence.LockModeType;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.EntityGraph;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;

public interface RentalRepository extends JpaRepository<Rental, Long> {

    @EntityGraph(attributePaths = "equipment")
    Page<Rental> findByCustomerIdOrderByIdDesc(UUID customerId, Pageable pageable);

    boolean existsByEquipmentIdAndStatusIn(Long equipmentId, Collection<RentalStatus> statuses);

    @Query("""
            select r from Rental r
            where r.equipment.id = :equipmentId
              and r.status in :statuses
              and r.startDate <= :to and r.endDate >= :from
            """)
    List<Rental> findOverlapping(Long equipmentId, Collection<RentalStatus> statuses, LocalDate from, LocalDate to);

    /** Locks the row, so that a payment and a cancellation cannot cross. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Rental> findLockedById(Long id);
}
