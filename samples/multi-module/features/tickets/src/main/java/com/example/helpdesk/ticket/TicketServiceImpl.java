package com.example.helpdesk.ticket;

import com.baomidou.mybatisplus.core.conditions.query.LambdaQueryWrapper;
import com.baomidou.mybatisplus.extension.service.impl.ServiceImpl;
import com.example.helpdesk.common.RuleException;
import com.example.helpdesk.common.Settings;
import com.example.helpdesk.security.CurrentUser;
import java.util.List;
import org.springframework.stereotype.Service;

@Service
public class TicketServiceImpl extends ServiceImpl<TicketMapper, Ticket> implements TicketService {

    private static final int MAX_OPEN_TICKETS = 5;

    @Override
    public List<Ticket> search(TicketQuery query) {
        return list(new LambdaQueryWrapper<Ticket>()
                .like(query.getTitle() != null, Ticket::getTitle, query.getTitle())
                .eq(query.getPriority() != null, Ticket::getPriority, query.getPriority())
                .orderByDesc(Ticket::getId));
    }

    @Override
    public Ticket report(Ticket ticket) {
        if (Settings.isOn("read-only")) {
            throw new RuleException(423, "The helpdesk is closed for maintenance");
        }
        Long reporterId = CurrentUser.get().getId();
        long open = lambdaQuery().eq(Ticket::getReporterId, reporterId).eq(Ticket::isClosed, false).count();
        if (open >= MAX_OPEN_TICKETS) {
            throw new RuleException(429, "Too many open tickets");
        }
        ticket.setId(null);
        ticket.setReporterId(reporterId);
        ticket.setClosed(false);
        save(ticket);
        return ticket;
    }

    @Override
    public void close(Long id) {
        Ticket ticket = getById(id);
        if (ticket == null) {
            throw new RuleException(404, "No such ticket");
        }
        if (!CurrentUser.get().getId().equals(ticket.getReporterId())) {
            throw new RuleException(403, "Only the reporter closes a ticket");
        }
        ticket.setClosed(true);
        updateById(ticket);
    }
}
