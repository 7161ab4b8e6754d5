package com.example.helpdesk.ticket;

import com.baomidou.mybatisplus.extension.service.IService;
import java.util.List;

public interface TicketService extends IService<Ticket> {

    List<Ticket> search(TicketQuery query);

    Ticket report(Ticket ticket);

    void close(Long id);
}
