package com.example.helpdesk.ticket;

import com.example.helpdesk.common.Result;
import java.util.List;
import javax.validation.Valid;
import lombok.RequiredArgsConstructor;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/tickets")
@RequiredArgsConstructor
public class TicketController {

    private final TicketService ticketService;

    @GetMapping
    @PreAuthorize("@permissions.has('ticket:read')")
    public Result<List<Ticket>> search(TicketQuery query) {
        return Result.ok(ticketService.search(query));
    }

    @PostMapping
    @PreAuthorize("@permissions.has('ticket:write')")
    public Result<Ticket> report(@Valid @RequestBody Ticket ticket) {
        return Result.ok(ticketService.report(ticket));
    }

    @PutMapping("/{id}/close")
    @PreAuthorize("@permissions.has('ticket:write')")
    public Result<Void> close(@PathVariable Long id) {
        ticketService.close(id);
        return Result.ok(null);
    }

    @DeleteMapping("/{id}")
    @PreAuthorize("@permissions.has('ticket:delete')")
    public Result<Void> delete(@PathVariable Long id) {
        return ticketService.getBaseMapper().deleteById(id) > 0 ? Result.ok(null) : Result.fail(404, "No such ticket");
    }
}
