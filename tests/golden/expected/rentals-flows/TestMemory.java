package com.example.rentals.generated;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

import org.mockito.Mockito;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What the application keeps in its own fields and collections at one moment, to be put back later. */
final class TestMemory {

    private static final List<String> OWN_PACKAGES = Arrays.asList("com.example.rentals.");

    /** The classes whose static fields are set by a context or by requests. */
    private static final List<String> STATIC_HOLDERS = Arrays.asList();

    private final List<Runnable> restorers = new ArrayList<>();

    private final Deque<Object> pending = new ArrayDeque<>();

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private TestMemory() {
        for (Field field : staticFields(STATIC_HOLDERS)) {
            rememberField(null, field);
        }
    }

    /** Only the static fields, which the contexts of other tests in this JVM use too. */
    static TestMemory ofStaticFields() {
        TestMemory memory = new TestMemory();
        new ArrayList<>(memory.pending).forEach(memory::rememberContent);
        return memory;
    }

    /** The static fields, the beans, and the application's objects that these lead to. */
    static TestMemory of(ConfigurableListableBeanFactory beans) {
        TestMemory memory = new TestMemory();
        for (String name : beans.getSingletonNames()) {
            Object bean = beans.getSingleton(name);
            while (AopProxyUtils.getSingletonTarget(bean) != null) {
                bean = AopProxyUtils.getSingletonTarget(bean);
            }
            if (bean != null && !(bean instanceof FlowContext) && isOwn(ClassUtils.getUserClass(bean))) {
                memory.follow(bean);
            }
        }
        while (!memory.pending.isEmpty()) {
            Object object = memory.pending.remove();
            memory.rememberContent(object);
            for (Class<?> type = ClassUtils.getUserClass(object); isOwn(type); type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                        memory.rememberField(object, field);
                    }
                }
            }
        }
        return memory;
    }

    /** A class that keeps the first context that it is given would not take ours. */
    static void forgetOtherContexts() {
        for (Field field : staticFields(STATIC_HOLDERS)) {
            if (BeanFactory.class.isAssignableFrom(field.getType()) && !Modifier.isFinal(field.getModifiers())) {
                ReflectionUtils.setField(field, null, null);
            }
        }
    }

    void restore() {
        restorers.forEach(Runnable::run);
    }

    /** All that the remembered fields hold, and what the static fields of these further classes do. */
    List<Object> objectsWith(List<String> holders) {
        List<Object> objects = new ArrayList<>(seen);
        staticFields(holders).forEach(field -> objects.add(ReflectionUtils.getField(field, null)));
        return objects;
    }

    private static List<Field> staticFields(List<String> holders) {
        List<Field> fields = new ArrayList<>();
        ClassLoader loader = TestMemory.class.getClassLoader();
        for (String name : holders) {
            if (ClassUtils.isPresent(name, loader)) {
                fields.addAll(Arrays.asList(ClassUtils.resolveClassName(name, loader).getDeclaredFields()));
            }
        }
        fields.removeIf(field -> !Modifier.isStatic(field.getModifiers()) || field.isSynthetic());
        fields.forEach(field -> field.setAccessible(true));
        return fields;
    }

    private static boolean isOwn(Class<?> type) {
        return !type.isEnum() && OWN_PACKAGES.stream().anyMatch(type.getName()::startsWith);
    }

    private void follow(Object value) {
        if (value != null && seen.add(value)) {
            pending.add(value);
        }
    }

    private void rememberField(Object owner, Field field) {
        field.setAccessible(true);
        Object value = ReflectionUtils.getField(field, owner);
        follow(value);
        if (!Modifier.isFinal(field.getModifiers())) {
            restorers.add(() -> {
                Object now = ReflectionUtils.getField(field, owner);
                // A test may have put a mock in the place of a client that the bean made for itself.
                if (now != value && (owner == null || !Mockito.mockingDetails(now).isMock())) {
                    ReflectionUtils.setField(field, owner, value);
                }
            });
        }
    }

    @SuppressWarnings("unchecked")
    void rememberContent(Object object) {
        if (!object.getClass().getName().startsWith("java.util.") || object.getClass().getName().contains("Unmodif")) {
            return;
        }
        if (object instanceof Map) {
            Map<Object, Object> map = (Map<Object, Object>) object;
            Map<Object, Object> entries = new LinkedHashMap<>(map);
            entries.values().forEach(this::follow);
            restorers.add(() -> {
                if (!entries.equals(map)) {
                    map.clear();
                    map.putAll(entries);
                }
            });
        } else if (object instanceof Collection) {
            Collection<Object> collection = (Collection<Object>) object;
            List<Object> items = new ArrayList<>(collection);
            items.forEach(this::follow);
            restorers.add(() -> {
                if (!items.equals(new ArrayList<>(collection))) {
                    collection.clear();
                    collection.addAll(items);
                }
            });
        } else if (object instanceof AtomicLong) {
            long number = ((AtomicLong) object).get();
            restorers.add(() -> ((AtomicLong) object).set(number));
        } else if (object instanceof AtomicInteger) {
            int number = ((AtomicInteger) object).get();
            restorers.add(() -> ((AtomicInteger) object).set(number));
        } else if (object instanceof AtomicBoolean) {
            boolean truth = ((AtomicBoolean) object).get();
            restorers.add(() -> ((AtomicBoolean) object).set(truth));
        } else if (object instanceof AtomicReference) {
            Object value = ((AtomicReference<Object>) object).get();
            follow(value);
            restorers.add(() -> ((AtomicReference<Object>) object).set(value));
        }
    }
}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:uzZ44 m7Aaf:vnyAx H2kDk:bEl6r XAmMe:ibDTH ouGy3:gHXcg NZwIP:3vnVB
// FySZn:H59rh YU91m:7Pn6L zzI49:mkKdm jxF8P:iTNLO Knt8n:YwjIb iHHif:5qgzP
// XsApZ:D7jPj oZrlj:6BYmq TF1bx:T0nxA fwnbX:Hvfil w0w2C:6cL8U
