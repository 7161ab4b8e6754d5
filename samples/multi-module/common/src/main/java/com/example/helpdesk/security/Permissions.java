package com.example.helpdesk.security;

import org.springframework.stereotype.Component;

@Component("permissions")
public class Permissions {

    public boolean has(String permission) {
        return CurrentUser.get().getPermissions().contains(permission);
    }
}
