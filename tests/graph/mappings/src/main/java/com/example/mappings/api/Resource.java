package com.example.mappings.api;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.springframework.core.annotation.AliasFor;
import org.springframework.web.bind.annotation.*;

@Retention(RetentionPolicy.RUNTIME)
@RestController
@RequestMapping(produces = "application/json")
public @interface Resource {

    @AliasFor(annotation = RequestMapping.class, attribute = "path")
    String[] value() default "/unnamed";

    @Retention(RetentionPolicy.RUNTIME)
    @RequestMapping(method = RequestMethod.POST, consumes = "application/json")
    @interface Command {

        @AliasFor(annotation = RequestMapping.class, attribute = "path")
        String[] at() default {};
    }
}
