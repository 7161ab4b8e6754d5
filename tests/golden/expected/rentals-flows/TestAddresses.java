package com.example.rentals.generated;

import java.sql.Connection;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/** Points the application at the throw-away servers: its settings, and the beans that it would build by hand. */
final class TestAddresses implements InstantiationAwareBeanPostProcessor {

    private static final String DRIVER = "org.postgresql.Driver";

    private static final String USER = "postgres";

    /** The options of the application's own URL that change how its statements behave. */
    private static final String OPTIONS = "";

    private final String url;

    private final String password;

    private final ConfigurableEnvironment environment;

    private final List<AutoCloseable> opened = new ArrayList<>();

    TestAddresses(TestServers servers, ConfigurableApplicationContext context) throws Exception {
        environment = context.getEnvironment();
        Map<String, Object> settings = new HashMap<>();
        url = servers.startDatabase();
        password = servers.password;
        replaceDatabase(settings);
        environment.getPropertySources().addFirst(new MapPropertySource("test servers", settings));
    }

    /** What this returns takes the place of the bean, whose own code then never runs. */
    @Override
    public Object postProcessBeforeInstantiation(Class<?> type, String name) {
        // A data source that only routes or wraps gets its connections from other beans.
        if (DataSource.class.isAssignableFrom(type) && (type.isInterface() || hasUrl(type))) {
            return closedLater(dataSource(type));
        }
        return null;
    }

    void close() throws Exception {
        for (int i = opened.size() - 1; i >= 0; i--) {
            opened.get(i).close();
        }
    }

    Connection connect() throws Exception {
        Driver driver = (Driver) Class.forName(DRIVER).getConstructor().newInstance();
        String address = url + OPTIONS;
        Properties account = new Properties();
        account.put("user", USER);
        account.put("password", password);
        return closedLater(driver.connect(address, account));
    }

    private void replaceDatabase(Map<String, Object> settings) {
        List<String> urlKeys = keysMatching(Pattern.compile("[\\w.\\[\\]-]*(?i:url)"));
        urlKeys.removeIf(key -> !valueOf(key).startsWith("jdbc:"));
        urlKeys.add("spring.datasource.url");
        for (String key : urlKeys) {
            String prefix = key.replaceFirst("[^._]*$", "");
            settings.put(key, url + OPTIONS);
            for (String sibling : keysMatching(Pattern.compile(Pattern.quote(prefix) + "(?i:user(name)?)"))) {
                settings.put(sibling, USER);
            }
            for (String sibling : keysMatching(Pattern.compile(Pattern.quote(prefix) + "(?i:password)"))) {
                settings.put(sibling, password);
            }
        }
        settings.put("spring.datasource.username", USER);
        settings.put("spring.datasource.password", password);
        settings.put("spring.datasource.driver-class-name", DRIVER);
        settings.put("spring.datasource.jndi-name", "false");
        // A migration tool that has an address or an account of its own makes its own connections.
        for (String tool : new String[] {"spring.flyway.", "spring.liquibase."}) {
            if (environment.containsProperty(tool + "url") || environment.containsProperty(tool + "user")) {
                settings.put(tool + "url", url + OPTIONS);
                settings.put(tool + "user", USER);
                settings.put(tool + "password", password);
                settings.put(tool + "driver-class-name", DRIVER);
            }
        }
    }

    /** A pool of the wanted class. Pools differ in what they call their settings. */
    private Object dataSource(Class<?> type) {
        Object pool = type.isInterface() ? new HikariDataSource() : BeanUtils.instantiateClass(type);
        Map<String, Object> values = new HashMap<>();
        values.put("url", url + OPTIONS);
        values.put("jdbcUrl", url + OPTIONS);
        values.put("driverClassName", DRIVER);
        values.put("driverClass", DRIVER);
        values.put("username", USER);
        values.put("user", USER);
        values.put("password", password);
        values.put("minimumIdle", 2);
        values.put("autoCommit", environment.getProperty("spring.datasource.hikari.auto-commit", "true"));
        BeanWrapper properties = new BeanWrapperImpl(pool);
        values.keySet().removeIf(name -> !properties.isWritableProperty(name));
        properties.setPropertyValues(values);
        return pool;
    }

    private static boolean hasUrl(Class<?> type) {
        return BeanUtils.getPropertyDescriptor(type, "url") != null
                || BeanUtils.getPropertyDescriptor(type, "jdbcUrl") != null;
    }

    private <T> T closedLater(T resource) {
        if (resource instanceof AutoCloseable) {
            opened.add((AutoCloseable) resource);
        }
        return resource;
    }

    /** The value with its placeholders filled in, as far as they can be. */
    private String valueOf(String key) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source.containsProperty(key)) {
                return environment.resolvePlaceholders(String.valueOf(source.getProperty(key)));
            }
        }
        return "";
    }

    private List<String> keysMatching(Pattern pattern) {
        List<String> keys = new ArrayList<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource) {
                for (String key : ((EnumerablePropertySource<?>) source).getPropertyNames()) {
                    if (pattern.matcher(key).matches()) {
                        keys.add(key);
                    }
                }
            }
        }
        return keys;
    }
}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:Gqrzh 8BInZ:E0f6h 8QqRT:Urs3M BfwIQ:XmdOD wdZB1:6fxC5 rTlC4:0d4Kx
// 2BMXT:8Vp7A etniP:xW6xT 9mkFD:2jMNH GCBsO:GxYxO v1D74:bTBSG nNQc5:0TC27
// DIA8t:AL7t0 eTKxT:PQJkH jigUL:PIsMB 7HVGT:chVDG yxjec:eS7oX VR2Cd:3DpVH
