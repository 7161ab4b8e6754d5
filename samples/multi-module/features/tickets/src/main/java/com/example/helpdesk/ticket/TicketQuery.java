package com.example.helpdesk.ticket;

import lombok.Data;

@Data
public class TicketQuery {

    private String title;
    private Integer priority;
}
