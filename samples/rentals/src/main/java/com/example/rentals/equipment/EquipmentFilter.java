package com.example.rentals.equipment;

import jakarta.persistence.criteria.Predicate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.util.StringUtils;

/** What a catalogue search asks for. Every part is optional. */
public record EquipmentFilter(String text, Category category, BigDecimal maxDailyRate) {

    Specification<Equipment> toSpecification() {
        return (root, query, cb) -> {
            List<Predicate> conditions = new ArrayList<>();
            conditions.add(cb.isFalse(root.get("retired")));
            if (StringUtils.hasText(text)) {
                conditions.add(cb.gt(cb.locate(cb.lower(root.get("name")), text.toLowerCase(Locale.ROOT)), 0));
            }
            if (category != null) {
                conditions.add(cb.equal(root.get("category"), category));
            }
            if (maxDailyRate != null) {
                conditions.add(cb.lessThanOrEqualTo(root.get("dailyRate"), maxDailyRate));
            }
            return cb.and(conditions.toArray(Predicate[]::new));
        };
    }
}
