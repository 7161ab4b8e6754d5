package com.example.helpdesk.security;

import java.util.List;
import lombok.Value;

@Value
public class LoginUser {

    Long id;
    String name;
    List<String> permissions;
}
