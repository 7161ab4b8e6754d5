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
        return marks(type, () -> is(kotlinClass(type), "KClass", "isSealed") ? "Class Sealed" : "Class", "Class");
    }

    static List<Object> ofField(Field field) {
        return marks(field.getDeclaringClass(), () -> {
            Object property = callStatic(MAPPING, "getKotlinProperty", Field.class, field);
            Object constructor = callStatic("kotlin.reflect.full.KClasses", "getPrimaryConstructor",
                    Class.forName("kotlin.reflect.KClass"), kotlinClass(field.getDeclaringClass()));
            for (Object parameter : parametersOf(constructor)) {
                if (field.getName().equals(get(parameter, "KParameter", "getName"))) {
                    return marksOfParameter(parameter);
                }
            }
            return nullability(get(property, "KCallable", "getReturnType")) + (is(property, "KProperty", "isLateinit") ? " Required" : "");
        }, NEVER_NULL);
    }

    /** Of what the method returns. */
    static List<Object> ofResult(Executable member) {
        if (!(member instanceof Method) || member.getName().matches("(get|set|is)[A-Z].*") && functionOrNull(member) == null) {
            return new ArrayList<>(); // an accessor leaves it to its field
        }
        return marks(member.getDeclaringClass(), () -> nullability(get(function(member), "KCallable", "getReturnType")), NEVER_NULL);
    }

    static List<Object> ofParameter(Executable member, int index) {
        if (member instanceof Constructor && Modifier.isPrivate(member.getModifiers())) {
            return new ArrayList<>(); // with a value class it is the compiler's own, so the fields decide
        }
        return marks(member.getDeclaringClass(), () -> marksOfParameter(parametersOf(function(member)).get(index)), NEVER_NULL);
    }

    private static String marksOfParameter(Object parameter) throws ReflectiveOperationException {
        String nullability = nullability(get(parameter, "KParameter", "getType"));
        if (is(parameter, "KParameter", "isOptional")) {
            return nullability + " Default";
        }
        return nullability.equals(NEVER_NULL) ? nullability + " Required" : nullability;
    }

    private static String nullability(Object type) throws ReflectiveOperationException {
        return is(type, "KType", "isMarkedNullable") ? "Nullable" : NEVER_NULL;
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
        return Snapshots.isProjects(type)
                && Arrays.stream(type.getDeclaredAnnotations()).anyMatch(each -> each.annotationType().getName().equals("kotlin.Metadata"));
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
                marks.add(Json.object("@", "kotlin.Kotlin" + mark));
            }
        }
        return marks;
    }

    /** Gives the marks, with spaces between them. */
    private interface Question {
        String ask() throws ReflectiveOperationException;
    }
}
