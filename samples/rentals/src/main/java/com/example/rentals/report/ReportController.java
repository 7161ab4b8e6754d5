package com.example.rentals.report;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/reports")
public class ReportController {

    @Autowired
    private RevenueReport revenueReport;

    @GetMapping("/revenue")
    public List<RevenueRow> revenue(@RequestParam(defaultValue = "30") @Min(1) @Max(366) int days) {
        return revenueReport.byCategory(days);
    }
}
