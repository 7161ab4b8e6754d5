package com.example.rentals.equipment;

import jakarta.persistence.LockModeType;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.JpaSpecificationExecutor;
import org.springframework.data.jpa.repository.Lock;

public interface EquipmentRepository extends JpaRepository<Equipment, Long>, JpaSpecificationExecutor<Equipment> {

    Optional<Equipment> findByIdAndRetiredFalse(Long id);

    /** Locks the row, so that two requests cannot both take the last unit. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    Optional<Equipment> findLockedByIdAndRetiredFalse(Long id);
}
