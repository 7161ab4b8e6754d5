package com.example.helpdesk.common;

import org.springframework.data.redis.core.StringRedisTemplate;

public final class Settings {

    private Settings() {}

    public static boolean isOn(String name) {
        return "on".equals(Beans.get(StringRedisTemplate.class).opsForValue().get("setting:" + name));
    }
}
