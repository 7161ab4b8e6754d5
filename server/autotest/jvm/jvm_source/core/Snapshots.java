package autotest.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** An object's state as data, read through the getters that a test could call. */
final class Snapshots {
    /** The objects that this case got from a factory, and that its code did not make. */
    static final Set<Object> FROM_FACTORIES = Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private static final int MAX_DEPTH = 3;
    private static final int MAX_ITEMS = 6;
    private static final int MAX_ENTRIES = 24;
    private static final int MAX_TEXT = 4000;

    private Snapshots() {}

    static Map<String, Object> of(Object value) {
        return of(value, MAX_DEPTH);
    }

    private static Map<String, Object> of(Object value, int depth) {
        if (value == null) {
            return null;
        }
        Class<?> type = value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
        Map<String, Object> snapshot = Json.object("type", type.getTypeName());
        String text = text(value);
        if (text != null) {
            snapshot.put("text", text.substring(0, Math.min(text.length(), MAX_TEXT)));
        } else if (depth > 0) {
            try {
                addContent(value, snapshot, depth - 1);
            } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
                return Json.object("type", type.getTypeName());
            }
        }
        return snapshot;
    }

    /** The text of a simple value, such as a number, a date or an enum constant; null for any other. */
    static String text(Object value) {
        if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        if (value instanceof Date) {
            return new Date(((Date) value).getTime()).toInstant().toString();
        }
        if (value instanceof Class) {
            return ((Class<?>) value).getName();
        }
        if (value instanceof BigDecimal) {
            return ((BigDecimal) value).toPlainString();
        }
        boolean isSimple = value instanceof CharSequence || value instanceof Number || value instanceof Boolean
                || value instanceof Character || value instanceof TemporalAccessor || value instanceof UUID || value instanceof Pattern
                || value != null && value.getClass().getSimpleName().equals("SimpleGrantedAuthority")
                || value != null && value.getClass().getName().equals("kotlin.text.Regex")
                || value != null && value.getClass().getName().equals("org.springframework.data.domain.Sort");
        return isSimple ? value.toString() : null;
    }

    private static void addContent(Object value, Map<String, Object> snapshot, int depth) throws ReflectiveOperationException {
        if (value instanceof Collection || value.getClass().isArray()) {
            Object array = value instanceof Collection ? ((Collection<?>) value).toArray() : value;
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Math.min(Array.getLength(array), MAX_ITEMS); i++) {
                Object item = Array.get(array, i);
                // A test can check what became of an only entry, so the list around it is no level of its own.
                boolean isOnlyRow = Array.getLength(array) == 1 && item != null && isProjects(item.getClass())
                        && !(item instanceof Collection);
                items.add(of(item, isOnlyRow ? depth + 1 : depth));
            }
            snapshot.put("size", Array.getLength(array));
            snapshot.put("items", items);
        } else if (value instanceof Map) {
            Map<String, Object> entries = new LinkedHashMap<>();
            ((Map<?, ?>) value).forEach((key, item) -> {
                if (key instanceof String && entries.size() < MAX_ENTRIES) {
                    entries.put((String) key, of(item, depth));
                }
            });
            snapshot.put("entries", entries);
        } else if (isReadable(value.getClass())) {
            snapshot.put("getters", getters(value, depth));
            snapshot.put("isFixture", FROM_FACTORIES.contains(value));
        }
    }

    /** Calling the getters of a proxy, a mock or an unknown library class could do anything. */
    private static boolean isReadable(Class<?> type) {
        return isProjects(type) || type.getName().matches(".*\\.(PageRequest|Page|SimpleMailMessage|UsernamePasswordAuthenticationToken)");
    }

    static boolean isProjects(Class<?> type) {
        return type.getClassLoader() instanceof ProjectLoader && !type.getName().matches(".*(\\$\\$|Mockito).*");
    }

    private static Map<String, Object> getters(Object value, int depth) {
        Map<String, Object> getters = new LinkedHashMap<>();
        for (Class<?> owner = value.getClass(); owner != Object.class; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                Method getter = Modifier.isStatic(field.getModifiers()) ? null : getterOf(value.getClass(), field.getName());
                try {
                    if (getter != null) {
                        getter.setAccessible(true);
                        getters.put(getter.getName(), of(getter.invoke(value), depth));
                    }
                } catch (ReflectiveOperationException | RuntimeException getterThrew) {
                    continue;
                }
            }
        }
        return getters;
    }

    private static Method getterOf(Class<?> type, String field) {
        String capital = Character.toUpperCase(field.charAt(0)) + field.substring(1);
        // A PageRequest has the fields "page" and "size" behind getPageNumber and getPageSize.
        String pagingGetter = field.equals("page") ? "getPageNumber" : "getPage" + capital;
        for (String name : new String[] {"get" + capital, "is" + capital, field, pagingGetter}) {
            try {
                Method getter = type.getMethod(name);
                if (!Modifier.isStatic(getter.getModifiers()) && getter.getReturnType() != void.class) {
                    return getter;
                }
            } catch (NoSuchMethodException tryTheNextName) {
                continue;
            }
        }
        return null;
    }
}
