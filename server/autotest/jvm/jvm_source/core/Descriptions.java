package autotest.worker;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A class as reflection sees it, inherited members included. The class is not initialised. */
final class Descriptions {
    private final Types types;

    private Descriptions(Class<?> type) {
        this.types = new Types(type);
    }

    /** Null for a class that is absent, or that needs an absent one. */
    static Map<String, Object> of(String name, ClassLoader loader) throws ReflectiveOperationException {
        try {
            Class<?> type = Types.load(name, loader);
            return new Descriptions(type).describe(type);
        } catch (ClassNotFoundException | LinkageError | TypeNotPresentException | ArrayStoreException absent) {
            // The last is how Java 8 reports an annotation that lists an absent class.
            return null;
        }
    }

    private Map<String, Object> describe(Class<?> type) throws ReflectiveOperationException {
        List<Object> fields = new ArrayList<>();
        List<Object> methods = new ArrayList<>();
        List<Object> constructors = new ArrayList<>();
        for (Class<?> owner : types.hierarchy.keySet()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!field.isSynthetic() && (owner == type || !Modifier.isStatic(field.getModifiers()))) {
                    fields.add(Json.object("name", field.getName(), "owner", owner.getName(), "modifiers", field.getModifiers(),
                            "type", types.text(field.getGenericType()), "annotations", annotations(field.getAnnotations(), KotlinFacts.ofField(field)),
                            "elementAnnotations", elementAnnotations(field.getAnnotatedType())));
                }
            }
            for (Method method : sorted(owner.getDeclaredMethods())) {
                if (!method.isSynthetic() && (!owner.getName().startsWith("java.") || Modifier.isPublic(method.getModifiers()))) {
                    methods.add(executable(method, method.getName(), types.text(KotlinFacts.resultOf(method))));
                }
            }
        }
        for (Constructor<?> constructor : sorted(type.getDeclaredConstructors())) {
            if (!constructor.isSynthetic()) {
                constructors.add(executable(constructor, "<init>", "void"));
            }
        }
        return Json.object("name", type.getName(), "modifiers", type.getModifiers(), "variables", variables(type.getTypeParameters()),
                "supertypes", types.hierarchy.values(), "annotations", annotations(type.getAnnotations(), KotlinFacts.ofClass(type)),
                "fields", fields, "methods", methods, "constructors", constructors);
    }

    /** Reflection's own order differs from run to run. */
    private static <T extends Executable> T[] sorted(T[] members) {
        Arrays.sort(members, Comparator.comparing(Descriptions::signature));
        return members;
    }

    static String signature(Executable member) {
        return Arrays.stream(member.getParameterTypes()).map(Class::getTypeName)
                .collect(Collectors.joining(",", member.getName() + "(", ")"));
    }

    private Map<String, Object> executable(Executable member, String name, String returns) throws ReflectiveOperationException {
        List<Object> parameters = new ArrayList<>();
        for (Parameter parameter : member.getParameters()) {
            parameters.add(Json.object("name", parameter.isNamePresent() ? parameter.getName() : "",
                    "type", types.text(parameter.getParameterizedType()), "erased", parameter.getType().getTypeName(),
                    "annotations", annotations(parameter.getAnnotations(), KotlinFacts.ofParameter(member, parameters.size())),
                    "elementAnnotations", member instanceof Method ? elementAnnotations(parameter.getAnnotatedType()) : new ArrayList<>()));
        }
        return Json.object("name", name, "owner", member.getDeclaringClass().getName(), "modifiers", member.getModifiers(),
                "returns", returns, "parameters", parameters, "annotations", annotations(member.getAnnotations(), KotlinFacts.ofResult(member)),
                "variables", variables(member.getTypeParameters()),
                "throws", Arrays.stream(member.getExceptionTypes()).map(Class::getName).collect(Collectors.toList()));
    }

    private Map<String, Object> variables(TypeVariable<?>[] variables) {
        Map<String, Object> bounds = new LinkedHashMap<>();
        for (TypeVariable<?> variable : variables) {
            bounds.put("#" + variable.getName(), types.text(variable.getBounds()[0]));
        }
        return bounds;
    }

    /** The annotations of the last type argument, as in {@code List<@Valid Line>}. */
    private static List<Object> elementAnnotations(AnnotatedType type) throws ReflectiveOperationException {
        if (!(type instanceof AnnotatedParameterizedType)) {
            return new ArrayList<>();
        }
        AnnotatedType[] arguments = ((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments();
        return arguments.length == 0 ? new ArrayList<>() : annotations(arguments[arguments.length - 1].getAnnotations());
    }

    private static List<Object> annotations(Annotation[] annotations) throws ReflectiveOperationException {
        return Json.as(value(annotations));
    }

    private static List<Object> annotations(Annotation[] annotations, List<Object> madeUp) throws ReflectiveOperationException {
        List<Object> all = annotations(annotations);
        all.addAll(madeUp);
        return all;
    }

    private static Object value(Object value) throws ReflectiveOperationException {
        if (value instanceof Annotation) {
            Map<String, Object> attributes = Json.object("@", ((Annotation) value).annotationType().getName());
            for (Method attribute : sorted(((Annotation) value).annotationType().getDeclaredMethods())) {
                if (attribute.getParameterCount() == 0 && !attribute.isSynthetic()) {
                    attributes.put(attribute.getName(), value(read(attribute, value)));
                }
            }
            return attributes;
        }
        if (value != null && value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) {
                items.add(value(Array.get(value, i)));
            }
            return items;
        }
        if (value instanceof Class) {
            return ((Class<?>) value).getName();
        }
        return value instanceof Enum ? ((Enum<?>) value).name() : value;
    }

    private static Object read(Method attribute, Object annotation) {
        try {
            attribute.setAccessible(true);
            return attribute.invoke(annotation);
        } catch (ReflectiveOperationException | RuntimeException namesAnAbsentClass) {
            return null;
        }
    }
}
