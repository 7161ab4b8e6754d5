package com.example.helpdesk.common;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.stereotype.Component;

/** Gives static code the application's beans. */
@Component
public class Beans implements ApplicationContextAware {

    private static ApplicationContext context;

    public static <T> T get(Class<T> type) {
        return context.getBean(type);
    }

    @Override
    public void setApplicationContext(ApplicationContext applicationContext) {
        context = applicationContext;
    }
}
