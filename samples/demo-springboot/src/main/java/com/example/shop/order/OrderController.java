package com.example.shop.order;

import jakarta.validation.Valid;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/orders")
public class OrderController {

    private final OrderService orderService;

    public OrderController(OrderService orderService) {
        this.orderService = orderService;
    }

    @PostMapping
    public ResponseEntity<Order> place(Principal caller, @Valid @RequestBody NewOrder request) {
        Order order = orderService.place(caller.getName(), request);
        return ResponseEntity.created(URI.create("/orders/" + order.getId())).body(order);
    }

    @GetMapping
    public List<Order> list(Principal caller) {
        return orderService.list(caller.getName());
    }

    @GetMapping("/{id}")
    public Order get(Principal caller, @PathVariable Long id) {
        return orderService.get(caller.getName(), id);
    }

    @GetMapping("/{id}/instalments")
    public InstalmentPlan instalments(Principal caller, @PathVariable Long id, @RequestParam int months) {
        return orderService.instalments(caller.getName(), id, months);
    }

    @PostMapping("/{id}/cancel")
    public Order cancel(Principal caller, @PathVariable Long id) {
        return orderService.cancel(caller.getName(), id);
    }

    @PostMapping("/{id}/ship")
    @PreAuthorize("hasRole('ADMIN')")
    public Order ship(@PathVariable Long id) {
        return orderService.ship(id);
    }
}
