package com.example.helpdesk.ticket.generated;

import java.util.ArrayList;

import com.example.helpdesk.security.LoginUser;
import com.example.helpdesk.ticket.Ticket;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static LoginUser aLoginUser() {
        return new LoginUser(7L, "Willow", new ArrayList<>());
    }

    public static Ticket aTicket() {
        Ticket ticket = new Ticket();
        ticket.setId(7L);
        ticket.setTitle("Winter sale");
        ticket.setPriority(3);
        ticket.setReporterId(7L);
        ticket.setClosed(false);
        return ticket;
    }

    public static Authentication signedIn(Object principal, String authority) {
        return new UsernamePasswordAuthenticationToken(principal, null,
                AuthorityUtils.createAuthorityList(authority));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW Cr3ik:Yrq57 Ti4m0:UefcD 5qeQe:ZIVrH
