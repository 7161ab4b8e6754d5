package com.example.mappings;

import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.method.HandlerTypePredicate;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

@SpringBootApplication
public class MappingsApplication implements WebMvcConfigurer {

    @Override
    public void configurePathMatch(PathMatchConfigurer configurer) {
        configurer.addPathPrefix("${routes.root}/admin", HandlerTypePredicate.forBasePackage("com.example.mappings.admin"));
        configurer.addPathPrefix("/legacy", type -> type.getSimpleName().startsWith("Old") && !type.getName().contains("Kept"));
    }
}
