package autotest.worker;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Generic types as seen from one class, in text: {@code java.util.List<a.Order>}, with {@code #T} for a variable. */
final class Types {
    private static final Class<?>[] PRIMITIVES = {
        int.class, long.class, boolean.class, double.class, float.class, short.class, byte.class, char.class, void.class};

    /** The class itself and all that it extends or implements, nearest first. */
    final Map<Class<?>, String> hierarchy = new LinkedHashMap<>();
    private final Map<TypeVariable<?>, String> bindings = new HashMap<>();

    Types(Class<?> viewpoint) {
        for (Type type = viewpoint; type != null && type != Object.class; type = raw(type).getGenericSuperclass()) {
            bind(type);
        }
        for (Class<?> type : hierarchy.keySet().toArray(new Class<?>[0])) {
            bindInterfaces(type);
        }
    }

    static Class<?> load(String name, ClassLoader loader) throws ClassNotFoundException {
        if (name.endsWith("[]")) {
            return Array.newInstance(load(name.substring(0, name.length() - 2), loader), 0).getClass();
        }
        for (Class<?> primitive : PRIMITIVES) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        return Class.forName(name, false, loader);
    }

    private void bindInterfaces(Class<?> type) {
        for (Type parent : type.getGenericInterfaces()) {
            if (!hierarchy.containsKey(raw(parent))) {
                bind(parent);
                bindInterfaces(raw(parent));
            }
        }
    }

    private void bind(Type type) {
        hierarchy.put(raw(type), text(type));
        if (type instanceof ParameterizedType) {
            Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
            for (int i = 0; i < arguments.length; i++) {
                bindings.put(raw(type).getTypeParameters()[i], text(arguments[i]));
            }
        }
    }

    private static Class<?> raw(Type type) {
        return (Class<?>) (type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type);
    }

    String text(Type type) {
        if (type instanceof ParameterizedType) {
            return Arrays.stream(((ParameterizedType) type).getActualTypeArguments()).map(this::text)
                    .collect(Collectors.joining(",", raw(type).getName() + "<", ">"));
        }
        if (type instanceof GenericArrayType) {
            return text(((GenericArrayType) type).getGenericComponentType()) + "[]";
        }
        if (type instanceof WildcardType) {
            return "?<" + text(((WildcardType) type).getUpperBounds()[0]) + ">";
        }
        if (type instanceof TypeVariable) {
            return bindings.getOrDefault(type, "#" + ((TypeVariable<?>) type).getName());
        }
        return type.getTypeName();
    }
}
