package com.example.rentals.rental;

import com.example.rentals.common.PageResponse;
import com.example.rentals.rental.RentalDtos.PayRequest;
import com.example.rentals.rental.RentalDtos.RentalResponse;
import com.example.rentals.rental.RentalDtos.ReserveRequest;
import com.example.rentals.rental.RentalDtos.ReturnRequest;
import com.example.rentals.security.Caller;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/rentals")
public class RentalController {

    private final RentalService rentalService;

    public RentalController(RentalService rentalService) {
        this.rentalService = rentalService;
    }

    @PostMapping
    @PreAuthorize("hasRole('CUSTOMER')")
    @ResponseStatus(HttpStatus.CREATED)
    public RentalResponse reserve(@AuthenticationPrincipal Jwt jwt, @Valid @RequestBody ReserveRequest request) {
        return rentalService.reserve(Caller.of(jwt), request);
    }

    @GetMapping
    public PageResponse<RentalResponse> listOwn(
            @AuthenticationPrincipal Jwt jwt,
            @RequestParam(defaultValue = "0") @Min(0) @Max(10_000) int page,
            @RequestParam(defaultValue = "20") @Min(1) @Max(100) int size) {
        return PageResponse.of(rentalService.listOwn(Caller.of(jwt), page, size));
    }

    @GetMapping("/{id}")
    public RentalResponse get(@AuthenticationPrincipal Jwt jwt, @PathVariable Long id) {
        return rentalService.get(Caller.of(jwt), id);
    }

    @PostMapping("/{id}/pay")
    public RentalResponse pay(
            @AuthenticationPrincipal Jwt jwt, @PathVariable Long id, @Valid @RequestBody PayRequest request) {
        return rentalService.pay(Caller.of(jwt), id, request.cardToken());
    }

    @PostMapping("/{id}/cancel")
    public RentalResponse cancel(@AuthenticationPrincipal Jwt jwt, @PathVariable Long id) {
        return rentalService.cancel(Caller.of(jwt), id);
    }

    @PostMapping("/{id}/hand-out")
    @PreAuthorize("hasRole('STAFF')")
    public RentalResponse handOut(@PathVariable Long id) {
        return rentalService.handOut(id);
    }

    @PostMapping("/{id}/return")
    @PreAuthorize("hasRole('STAFF')")
    public RentalResponse takeBack(@PathVariable Long id, @Valid @RequestBody ReturnRequest request) {
        return rentalService.takeBack(id, request.damageFee());
    }
}
