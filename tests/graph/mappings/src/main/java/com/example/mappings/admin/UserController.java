package com.example.mappings.admin;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record UserController() {

    @GetMapping("users")
    void list() {}
}
