package com.example.helpdesk.common;

import org.springframework.beans.TypeMismatchException;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.validation.BindException;
import org.springframework.web.HttpMediaTypeException;
import org.springframework.web.bind.ServletRequestBindingException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

@RestControllerAdvice
public class ResultAdvice {

    @ExceptionHandler
    public Result<Void> brokenRule(RuleException exception) {
        return Result.fail(exception.getCode(), exception.getMessage());
    }

    @ExceptionHandler({
        BindException.class,
        HttpMediaTypeException.class,
        HttpMessageNotReadableException.class,
        ServletRequestBindingException.class,
        TypeMismatchException.class
    })
    public Result<Void> badRequest() {
        return Result.fail(400, "Invalid request");
    }

    @ExceptionHandler(AccessDeniedException.class)
    public Result<Void> denied() {
        return Result.fail(403, "Not allowed");
    }

    @ExceptionHandler(Exception.class)
    public Result<Void> anythingElse() {
        return Result.fail(500, "Something went wrong");
    }
}
