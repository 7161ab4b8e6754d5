package com.example.mappings.api;

import org.springframework.web.bind.annotation.*;

@RequestMapping(LoansApi.BASE)
public interface LoansApi {

    String BASE = "/loans";

    @PostMapping("/{id}/renew")
    String renew(@PathVariable long id);

    @GetMapping("/overdue")
    default String overdue() {
        return "";
    }
}
