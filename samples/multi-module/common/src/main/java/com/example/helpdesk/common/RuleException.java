package com.example.helpdesk.common;

import lombok.Getter;

@Getter
public class RuleException extends RuntimeException {

    private final int code;

    public RuleException(int code, String message) {
        super(message);
        this.code = code;
    }
}
