package com.example.helpdesk.login.generated;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;

import com.example.helpdesk.login.Agent;
import com.example.helpdesk.security.LoginUser;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.test.web.servlet.request.RequestPostProcessor;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static LoginUser aLoginUser() {
        return new LoginUser(553L, "Alicia Miller", new ArrayList<>());
    }

    public static Agent anAgent() {
        Agent agent = new Agent();
        agent.setId(885L);
        agent.setName("Sequoia");
        agent.setPasswordHash("old-password-hash");
        agent.setPermissions("old-permissions");
        return agent;
    }

    /** Changes one field of the request's JSON body. Null leaves it out. */
    public static RequestPostProcessor jsonField(String path, Object value) {
        return request -> {
            DocumentContext body = JsonPath.parse(new String(request.getContentAsByteArray(), StandardCharsets.UTF_8));
            String changed = (value == null ? body.delete(path) : body.set(path, value)).jsonString();
            request.setContent(changed.getBytes(StandardCharsets.UTF_8));
            request.removeHeader("Content-Length");
            return request;
        };
    }

    public static Authentication signedIn(Object principal, String authority) {
        return new UsernamePasswordAuthenticationToken(principal, null,
                AuthorityUtils.createAuthorityList(authority));
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW Cr3ik:zzZHK WoAyR:hzunP LMntd:ZYfNE 5qeQe:ZIVrH
