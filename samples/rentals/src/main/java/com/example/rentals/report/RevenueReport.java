package com.example.rentals.report;

import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;

@Repository
public class RevenueReport {

    private static final String BY_CATEGORY = """
            select category, charged, refunded, charged - refunded as net
            from (select e.category,
                         coalesce(sum(p.amount) filter (where p.kind = 'CHARGE'), 0) as charged,
                         coalesce(sum(p.amount) filter (where p.kind = 'REFUND'), 0) as refunded
                  from payments p
                  join rentals r on r.id = p.rental_id
                  join equipment e on e.id = r.equipment_id
                  where p.created_at >= now() - make_interval(days => ?)
                  group by e.category) totals
            order by net desc, category
            """;

    private final JdbcTemplate jdbc;

    public RevenueReport(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public List<RevenueRow> byCategory(int days) {
        return jdbc.query(BY_CATEGORY, (row, number) -> new RevenueRow(row.getString("category"),
                row.getBigDecimal("charged"), row.getBigDecimal("refunded"), row.getBigDecimal("net")), days);
    }
}
