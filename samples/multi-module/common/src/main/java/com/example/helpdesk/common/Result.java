package com.example.helpdesk.common;

import lombok.Value;

/** Every answer has the HTTP status 200; the code tells success from failure. */
@Value
public class Result<T> {

    int code;
    String message;
    T data;

    public static <T> Result<T> ok(T data) {
        return new Result<>(200, "ok", data);
    }

    public static <T> Result<T> fail(int code, String message) {
        return new Result<>(code, message, null);
    }
}
