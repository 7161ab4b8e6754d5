package com.example.helpdesk.security;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import lombok.SneakyThrows;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Service;

/** A token is a session's id and its signature. The session is in Redis. */
@Service
public class TokenService {

    @Autowired
    private StringRedisTemplate redis;

    @Value("${helpdesk.token-secret}")
    private String secret;

    @Value("${helpdesk.session-minutes}")
    private int sessionMinutes;

    public String open(Long userId, String name, String permissions) {
        String session = UUID.randomUUID().toString();
        String user = userId + "|" + permissions + "|" + name;
        redis.opsForValue().set("session:" + session, user, Duration.ofMinutes(sessionMinutes));
        return session + "." + sign(session);
    }

    public Optional<LoginUser> userOf(String token) {
        String[] parts = token.split("\\.");
        if (parts.length != 2 || !MessageDigest.isEqual(bytes(sign(parts[0])), bytes(parts[1]))) {
            return Optional.empty();
        }
        return Optional.ofNullable(redis.opsForValue().get("session:" + parts[0]))
                .map(user -> user.split("\\|", 3))
                .map(user -> new LoginUser(Long.valueOf(user[0]), user[2], Arrays.asList(user[1].split(","))));
    }

    @SneakyThrows
    private String sign(String text) {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(bytes(secret), "HmacSHA256"));
        return Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(bytes(text)));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
