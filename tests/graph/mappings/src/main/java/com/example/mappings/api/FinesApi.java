package com.example.mappings.api;

import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

@HttpExchange(url = "/fines")
public interface FinesApi {

    @PostExchange(url = "/pay", contentType = "text/plain")
    void pay();
}
