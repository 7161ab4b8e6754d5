package com.example.helpdesk.login.generated;

import java.util.ArrayList;

import com.example.helpdesk.login.Agent;
import com.example.helpdesk.security.LoginUser;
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

    public static Agent anAgent() {
        Agent agent = new Agent();
        agent.setId(7L);
        agent.setName("Willow");
        agent.setPasswordHash("S3cret-pass!");
        agent.setPermissions("old-permissions");
        return agent;
    }

    public static Authentication signedIn(Object principal, String authority) {
        return new UsernamePasswordAuthenticationToken(principal, null,
                AuthorityUtils.createAuthorityList(authority));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW Cr3ik:Yrq57 WoAyR:YgKMG 5qeQe:ZIVrH
