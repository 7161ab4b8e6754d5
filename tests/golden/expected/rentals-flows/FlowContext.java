package com.example.rentals.generated;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import org.hibernate.SessionFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.test.autoconfigure.web.servlet.MockMvcBuilderCustomizer;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.DelegatingPasswordEncoder;
import org.springframework.test.util.ReflectionTestUtils;
import jakarta.persistence.EntityManagerFactory;

/** Starts the application on throw-away servers, and brings it back to the state that it started with. */
public final class FlowContext implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    /** The beans that would run scheduled methods and message listeners behind the tests' backs. */
    private static final List<String> BACKGROUND_STARTERS = Arrays.asList(
            "org.springframework.context.annotation.internalScheduledAnnotationProcessor",
            "org.springframework.scheduling.config.internalScheduledAnnotationProcessor",
            "org.springframework.amqp.rabbit.config.internalRabbitListenerAnnotationProcessor",
            "org.springframework.jms.config.internalJmsListenerAnnotationProcessor",
            "org.springframework.kafka.config.internalKafkaListenerAnnotationProcessor");

    private static final long LONGEST_WAIT_SECONDS = 5;

    private static FlowContext current;

    /** Gives the JVM back to other tests as we found it. Null while they have it. */
    private static Runnable leaving;

    TestDatabase database;

    private final TestServers servers = new TestServers();

    private final List<ThreadPoolExecutor> pools = new ArrayList<>();

    private final List<Runnable> cacheClearers = new ArrayList<>();

    /** The application's BCrypt encoders, each with its own cost. */
    private final Map<Object, Object> costs = new HashMap<>();

    private DefaultListableBeanFactory beans;

    private TestAddresses addresses;

    private long endlessTasks;

    private State seed;

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        leave();
        enter();
        TestMemory.forgetOtherContexts();
        beans = (DefaultListableBeanFactory) context.getBeanFactory();
        try {
            addresses = new TestAddresses(servers, context);
        } catch (Exception failure) {
            close();
            throw new IllegalStateException(failure.getMessage(), failure);
        }
        beans.addBeanPostProcessor(addresses);
        beans.registerSingleton("flowContext", this);
        beans.registerDisposableBean("flowContext", this::close); // as the first, it is closed last
        // Else a test would stub or verify a mock while another thread still calls it.
        // The bean must not refer to this object, or each reset would roll back our own fields too.
        MockMvcBuilderCustomizer waiting = builder -> builder.alwaysDo(result -> current.awaitBackgroundWork());
        beans.registerSingleton("waitingAfterRequests", waiting);
        context.addBeanFactoryPostProcessor(factory ->
                BACKGROUND_STARTERS.stream().filter(beans::containsBeanDefinition).forEach(beans::removeBeanDefinition));
    }

    /** Takes over the JVM's static fields, and undoes all that earlier tests did. */
    void reset() {
        enter();
        try {
            if (seed == null) {
                prepare();
                seed = save();
            }
            seed.restore();
            // BCrypt is slow on purpose. A hash holds its own cost, so those of the seed rows still match.
            costs.keySet().forEach(encoder -> ReflectionTestUtils.setField(encoder, "strength", 4));
        } catch (Exception failure) {
            throw new IllegalStateException("The application cannot be reset: " + failure.getMessage(), failure);
        }
    }

    static void leave() {
        if (leaving != null) {
            leaving.run();
            leaving = null;
        }
    }

    static FlowContext current() {
        return current;
    }

    /** Notes the rows, and what the application keeps in memory. */
    State save() throws Exception {
        awaitBackgroundWork();
        Map<String, List<Map<String, String>>> rows = database.read();
        TestMemory memory = TestMemory.of(beans);
        return () -> {
            awaitBackgroundWork();
            clearCaches();
            database.restore(rows);
            memory.restore();
        };
    }

    void clearCaches() {
        cacheClearers.forEach(Runnable::run);
    }

    /** Waits for the work that requests have handed to other threads, as with {@code @Async}. */
    void awaitBackgroundWork() {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LONGEST_WAIT_SECONDS);
        while (unfinishedTasks() > endlessTasks && System.nanoTime() < deadline) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        endlessTasks = unfinishedTasks();
    }

    private long unfinishedTasks() {
        // In the order in which a task moves, so that none slips between the two counts.
        return pools.stream().mapToLong(pool -> pool.getQueue().size() + pool.getActiveCount()).sum();
    }

    private void enter() {
        current = this;
        if (leaving == null) {
            TestMemory others = TestMemory.ofStaticFields();
            Runnable liftFence = TestServers.raiseFence();
            leaving = () -> {
                liftFence.run();
                others.restore();
                costs.forEach((encoder, cost) -> ReflectionTestUtils.setField(encoder, "strength", cost));
            };
        }
    }

    private void prepare() throws Exception {
        beansOf(ThreadPoolTaskExecutor.class).forEach(executor -> pools.add(executor.getThreadPoolExecutor()));
        for (CacheManager caches : beansOf(CacheManager.class)) {
            cacheClearers.add(() -> caches.getCacheNames().forEach(name -> caches.getCache(name).clear()));
        }
        for (EntityManagerFactory factory : beansOf(EntityManagerFactory.class)) {
            cacheClearers.add(factory.unwrap(SessionFactory.class).getCache()::evictAllRegions);
        }
        List<Object> encoders = TestMemory.of(beans).objectsWith(Arrays.asList());
        encoders.addAll(beansOf(BCryptPasswordEncoder.class));
        beansOf(DelegatingPasswordEncoder.class).forEach(delegating ->
                encoders.add(ReflectionTestUtils.getField(delegating, "passwordEncoderForEncode")));
        encoders.removeIf(encoder -> !(encoder instanceof BCryptPasswordEncoder));
        encoders.forEach(encoder -> costs.put(encoder, ReflectionTestUtils.getField(encoder, "strength")));
        awaitBackgroundWork();
        database = new TestDatabase(addresses.connect());
    }

    private <T> List<T> beansOf(Class<T> type) {
        return new ArrayList<>(beans.getBeansOfType(type, false, true).values());
    }

    private void close() {
        if (current == this) {
            leave();
        }
        try {
            try {
                if (addresses != null) {
                    addresses.close();
                }
            } finally {
                servers.stop();
            }
        } catch (Exception failure) {
            throw new IllegalStateException("The test servers did not close cleanly", failure);
        }
    }

    /** The application at one moment. */
    interface State {
        void restore() throws Exception;
    }
}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:7n8zF xRk8N:26d7a knk4t:q2EAR Pv82K:jbX3J VYvoL:5MRap PhiNV:r5A1e
// G6qMx:4k9wT 3pNGZ:1EJHY RAkOh:lwb2u Ueo0i:2j2cZ XPHhZ:0rREn pphFL:t3jzN
// 1pE6r:1Yl6J Cu2tM:I9ICA d9Zyn:0eNG7 c76Az:s3lzn v93BF:Ov155 kD8b5:86XBA
// ijt1W:LPvOx UslY3:WJNXQ R5ear:UMzsE BdRvU:X8dGd i3ZlC:eLy6c 3fs1v:tQr2l
// KTN2i:FiK3r v1D74:s8y5Z xZPNC:CwfxL
