package com.example.mappings.api;

import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;

@HttpExchange("/rates")
public interface RatesClient {

    @GetExchange("/today")
    String today();
}
