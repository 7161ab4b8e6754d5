package autotest.worker;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.mockito.invocation.InvocationOnMock;

/**
 * The identity of a call of a mock. Calls with equal keys share their answers.
 *
 * <p>Besides the mock and the method, a key has a variant: what in the arguments decides which answer fits.
 */
final class CallKey {
    private static final Pattern SAVING = Pattern.compile("(save|insert|persist|create).*");
    /** What follows the last colon of a cache's key, or all of a key that has no colon. */
    private static final Pattern LAST_PART_OF_KEY = Pattern.compile("(?s)(?<=:)[^:]*$|^[^:]*$");

    /** The mock's name, the method's signature, the variant and its detail. */
    private final List<String> fields;

    private CallKey(String... fields) {
        this.fields = Arrays.asList(fields);
    }

    static CallKey of(String mock, String signature, InvocationOnMock call) {
        Object[] arguments = call.getArguments();
        for (Object argument : arguments) {
            if (argument instanceof Class) {
                return new CallKey(mock, signature, "class", ((Class<?>) argument).getName());
            }
        }
        Object first = arguments.length == 0 ? null : arguments[0];
        if (SAVING.matcher(call.getMethod().getName()).matches() && lacksId(first)) {
            return new CallKey(mock, signature, "new", "");
        }
        if (first instanceof String && returnsAnyType(call.getMethod())) {
            // A cache holds a different type under each kind of key.
            return new CallKey(mock, signature, "key", LAST_PART_OF_KEY.matcher((String) first).replaceFirst(""));
        }
        return new CallKey(mock, signature, "", "");
    }

    static CallKey fromJson(Object json) {
        return new CallKey(Json.<List<String>>as(json).toArray(new String[0]));
    }

    List<String> toJson() {
        return fields;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof CallKey && fields.equals(((CallKey) other).fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    private static boolean returnsAnyType(Method method) {
        Type returned = method.getGenericReturnType();
        if (returned instanceof TypeVariable) {
            return ((TypeVariable<?>) returned).getGenericDeclaration() instanceof Method || method.getName().equals("get");
        }
        return returned == Object.class;
    }

    private static boolean lacksId(Object entity) {
        for (String noun : entity == null ? new String[0] : new String[] {"", entity.getClass().getSimpleName()}) {
            try {
                return entity.getClass().getMethod("get" + noun + "Id").invoke(entity) == null;
            } catch (ReflectiveOperationException | RuntimeException hasNoSuchId) {
                continue;
            }
        }
        return false;
    }
}
