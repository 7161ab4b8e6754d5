package autotest.worker;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * What Java's reflection does not show of the project's Kotlin classes, as made-up annotations. jvm/kotlin.py reads them.
 *
 * <p>It asks kotlin-reflect, which Spring needs too. Where that has no answer, a value counts as never null.
 */
final class KotlinFacts {
    private static final String NEVER_NULL = "NeverNull";
    private static final String MAPPING = "kotlin.reflect.jvm.ReflectJvmMapping";

    private KotlinFacts() {}

    /** The type that a suspending function gives to its continuation, or else the plain return type. */
    static Type resultOf(Method method) {
        Type[] parameters = method.getGenericParameterTypes();
        Type last = parameters.length == 0 ? null : parameters[parameters.length - 1];
        if (!(last instanceof ParameterizedType) || !last.getTypeName().startsWith("kotlin.coroutines.Continuation<")) {
            return method.getGenericReturnType();
        }
        Type result = ((ParameterizedType) last).getActualTypeArguments()[0];
        if (result instanceof WildcardType && ((WildcardType) result).getLowerBounds().length > 0) {
            result = ((WildcardType) result).getLowerBounds()[0];
        }
        return result.getTypeName().equals("kotlin.Unit") ? void.class : result;
    }

    static List<Object> ofClass(Class<?> type) {
        return marks(type, () -> {
            Object declared = kotlinClass(type);
            return "Class" + (is(declared, "KClass", "isSealed") ? " Sealed" : "") + (is(declared, "KClass", "isData") ? " Data" : "")
                    + markOfConstructor(primaryConstructor(type));
        }, "Class");
    }

    static List<Object> ofField(Field field) {
        return marks(field.getDeclaringClass(), () -> {
            Object property = callStatic(MAPPING, "getKotlinProperty", Field.class, field);
            for (Object parameter : parametersOf(primaryConstructor(field.getDeclaringClass()))) {
                if (field.getName().equals(get(parameter, "KParameter", "getName"))) {
                    return marksOfParameter(parameter);
                }
            }
            return marksOfType(get(property, "KCallable", "getReturnType")) + (is(property, "KProperty", "isLateinit") ? " Required" : "");
        }, NEVER_NULL);
    }

    /** Of what the method returns. */
    static List<Object> ofResult(Executable member) {
        if (!(member instanceof Method) || member.getName().matches("(get|set|is)[A-Z].*") && functionOrNull(member) == null) {
            return new ArrayList<>(); // an accessor leaves it to its field
        }
        return marks(member.getDeclaringClass(), () -> marksOfType(get(function(member), "KCallable", "getReturnType")), NEVER_NULL);
    }

    static List<Object> ofParameter(Executable member, int index) {
        if (member instanceof Constructor && Modifier.isPrivate(member.getModifiers())) {
            return new ArrayList<>(); // with a value class it is the compiler's own, so the fields decide
        }
        return marks(member.getDeclaringClass(), () -> marksOfParameter(parametersOf(function(member)).get(index)), NEVER_NULL);
    }

    private static String marksOfParameter(Object parameter) throws ReflectiveOperationException {
        String marks = marksOfType(get(parameter, "KParameter", "getType"));
        if (is(parameter, "KParameter", "isOptional")) {
            return marks + " Default";
        }
        return marks.startsWith(NEVER_NULL) ? marks + " Required" : marks;
    }

    private static String marksOfType(Object type) throws ReflectiveOperationException {
        String marks = is(type, "KType", "isMarkedNullable") ? "Nullable" : NEVER_NULL;
        if (type.toString().startsWith("kotlin.collections.Mutable")) {
            return marks + " Mutable";
        }
        Class<?> kotlinClass = Class.forName("kotlin.reflect.KClass");
        Object classifier = get(type, "KType", "getClassifier");
        if (!kotlinClass.isInstance(classifier)) {
            return marks;
        }
        Class<?> compiled = (Class<?>) callStatic("kotlin.jvm.JvmClassMappingKt", "getJavaClass", kotlinClass, classifier);
        return isAnnotated(compiled, "kotlin.jvm.JvmInline") ? marks + " Value=" + compiled.getName() : marks;
    }

    /** Names the parameters of a primary constructor that a test may call. */
    private static String markOfConstructor(Object constructor) throws ReflectiveOperationException {
        if (constructor == null || !String.valueOf(get(constructor, "KCallable", "getVisibility")).matches("PUBLIC|INTERNAL")) {
            return "";
        }
        List<String> names = new ArrayList<>();
        for (Object parameter : parametersOf(constructor)) {
            names.add((String) get(parameter, "KParameter", "getName"));
        }
        return " Constructor=" + String.join(",", names);
    }

    private static Object primaryConstructor(Class<?> type) throws ReflectiveOperationException {
        return callStatic("kotlin.reflect.full.KClasses", "getPrimaryConstructor", Class.forName("kotlin.reflect.KClass"), kotlinClass(type));
    }

    private static List<Object> parametersOf(Object function) throws ReflectiveOperationException {
        List<Object> parameters = new ArrayList<>();
        if (function != null) {
            for (Object parameter : (List<?>) get(function, "KCallable", "getParameters")) {
                if (!get(parameter, "KParameter", "getKind").toString().equals("INSTANCE")) {
                    parameters.add(parameter);
                }
            }
        }
        return parameters;
    }

    private static Object kotlinClass(Class<?> type) throws ReflectiveOperationException {
        return callStatic("kotlin.jvm.JvmClassMappingKt", "getKotlinClass", Class.class, type);
    }

    private static Object function(Executable member) throws ReflectiveOperationException {
        return callStatic(MAPPING, "getKotlinFunction", member instanceof Method ? Method.class : Constructor.class, member);
    }

    private static Object functionOrNull(Executable member) {
        try {
            return isKotlin(member.getDeclaringClass()) ? function(member) : null;
        } catch (ReflectiveOperationException unknown) {
            return null;
        }
    }

    private static Object callStatic(String owner, String name, Class<?> parameter, Object argument) throws ReflectiveOperationException {
        return Class.forName(owner).getMethod(name, parameter).invoke(null, argument);
    }

    private static Object get(Object value, String type, String getter) throws ReflectiveOperationException {
        return Class.forName("kotlin.reflect." + type).getMethod(getter).invoke(value);
    }

    private static boolean is(Object value, String type, String getter) throws ReflectiveOperationException {
        return (Boolean) get(value, type, getter);
    }

    private static boolean isKotlin(Class<?> type) {
        return Snapshots.isProjects(type) && isAnnotated(type, "kotlin.Metadata");
    }

    private static boolean isAnnotated(Class<?> type, String annotation) {
        return Arrays.stream(type.getDeclaredAnnotations()).anyMatch(each -> each.annotationType().getName().equals(annotation));
    }

    private static List<Object> marks(Class<?> owner, Question question, String ifUnknown) {
        List<Object> marks = new ArrayList<>();
        if (isKotlin(owner)) {
            String answer;
            try {
                answer = question.ask();
            } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
                answer = ifUnknown;
            }
            for (String mark : answer.split(" ")) {
                String[] parts = mark.split("=", 2);
                String name = "kotlin.Kotlin" + parts[0];
                marks.add(parts.length == 1 ? Json.object("@", name) : Json.object("@", name, "value", parts[1]));
            }
        }
        return marks;
    }

    /** Gives the marks, with spaces between them. A mark's value follows an equals sign. */
    private interface Question {
        String ask() throws ReflectiveOperationException;
    }
}
