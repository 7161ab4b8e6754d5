package autotest.worker;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.mockito.MockingDetails;
import org.mockito.Mockito;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.test.util.AopTestUtils;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;

/** Puts the project's beans back as they started, so that no case sees what an earlier one stored in memory. */
final class BeanState {
    private interface Restorer {
        /** Whether there was anything to undo. */
        boolean restore() throws IllegalAccessException;
    }

    /** By the bean's class and the field's name. */
    private final Map<List<String>, List<Restorer>> fields = new LinkedHashMap<>();

    BeanState(ConfigurableListableBeanFactory beans, ProjectLoader project) throws IllegalAccessException {
        for (String name : beans.getSingletonNames()) {
            Object singleton = beans.getSingleton(name);
            if (singleton == null || !isProjects(singleton, project)) {
                continue;
            }
            Object bean = AopTestUtils.getUltimateTargetObject(singleton);
            for (Class<?> owner = bean.getClass(); owner != null; owner = owner.getSuperclass()) {
                for (Field field : project.owns(owner.getName()) ? owner.getDeclaredFields() : new Field[0]) {
                    if (!field.isSynthetic() && !Modifier.isStatic(field.getModifiers())) {
                        remember(bean, field);
                    }
                }
            }
        }
    }

    private static boolean isProjects(Object bean, ProjectLoader project) {
        MockingDetails details = Mockito.mockingDetails(bean);
        return details.isMock() ? details.isSpy() : bean.getClass().getClassLoader() == project;
    }

    /** Returns the fields that had changed. */
    List<Object> restore() throws IllegalAccessException {
        List<Object> changed = new ArrayList<>();
        for (Map.Entry<List<String>, List<Restorer>> field : fields.entrySet()) {
            for (Restorer restorer : field.getValue()) {
                if (restorer.restore()) {
                    changed.add(field.getKey());
                }
            }
        }
        return changed;
    }

    private void remember(Object bean, Field field) throws IllegalAccessException {
        field.setAccessible(true);
        Object value = field.get(bean);
        String className = bean.getClass().getName().replaceFirst("\\$MockitoMock.*", "");
        List<Restorer> restorers = fields.computeIfAbsent(Arrays.asList(className, field.getName()), key -> new ArrayList<>());
        restorers.add(() -> {
            Object now = field.get(bean);
            if (now == value || field.getType().isPrimitive() && now.equals(value)) {
                return false;
            }
            field.set(bean, value);
            // What reflection found is the same for every request, and not worth a new context for each test.
            return !(value == null && now instanceof AnnotatedElement);
        });
        if (value instanceof AtomicLong) {
            long start = ((AtomicLong) value).get();
            restorers.add(() -> ((AtomicLong) value).getAndSet(start) != start);
        } else if (value instanceof AtomicInteger) {
            int start = ((AtomicInteger) value).get();
            restorers.add(() -> ((AtomicInteger) value).getAndSet(start) != start);
        } else if (isCache(value) || value instanceof Map && value.getClass().getName().startsWith("java.")) {
            Object content = isCache(value) ? ReflectionTestUtils.invokeMethod(value, "asMap") : value;
            Map<Object, Object> map = Json.as(content);
            Map<Object, Object> start = new LinkedHashMap<>(map);
            restorers.add(() -> refill(!start.equals(map), map::clear, () -> map.putAll(start)));
        } else if (value instanceof Collection && value.getClass().getName().startsWith("java.")) {
            Collection<Object> items = Json.as(value);
            List<Object> start = new ArrayList<>(items);
            restorers.add(() -> refill(!start.equals(new ArrayList<>(items)), items::clear, () -> items.addAll(start)));
        }
    }

    /** Guava's and Caffeine's. */
    private static boolean isCache(Object value) {
        return value != null && value.getClass().getName().matches("com\\.(google|github)\\..*\\.cache\\..*")
                && ClassUtils.hasMethod(value.getClass(), "asMap");
    }

    private static boolean refill(boolean isChanged, Runnable clear, Runnable fill) {
        if (isChanged) {
            clear.run();
            fill.run();
        }
        return isChanged;
    }
}
