package autotest.worker;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls the method or constructor that javac would choose for the arguments' own classes. */
final class Overloads {
    private static final List<Class<?>> WIDENING =
            Arrays.asList(Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class);

    private final Map<List<Object>, Executable> chosen = new ConcurrentHashMap<>();

    Object invoke(Class<?> type, String name, Object target, Object[] arguments) throws Throwable {
        List<Object> key = new ArrayList<>(Arrays.asList(type, name));
        for (Object argument : arguments) {
            key.add(argument == null ? null : argument.getClass());
        }
        Executable member = chosen.get(key);
        if (member == null) {
            member = choose(type, name, arguments);
            chosen.put(key, member);
        }
        Object[] passed = accepts(member, arguments, false) ? arguments : withVarargsArray(member, arguments);
        try {
            return member instanceof Method ? ((Method) member).invoke(target, passed) : ((Constructor<?>) member).newInstance(passed);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }

    private static Executable choose(Class<?> type, String name, Object[] arguments) throws NoSuchMethodException {
        List<Executable> candidates = new ArrayList<>();
        if (name.equals("<init>")) {
            candidates.addAll(Arrays.asList(type.getDeclaredConstructors()));
        } else {
            for (Class<?> owner : new Types(type).hierarchy.keySet()) {
                Arrays.stream(owner.getDeclaredMethods()).filter(method -> method.getName().equals(name)).forEach(candidates::add);
            }
        }
        candidates.removeIf(member -> member.isSynthetic() || Modifier.isPrivate(member.getModifiers()) || !makeAccessible(member));
        for (boolean isSpread : new boolean[] {false, true}) {
            Executable best = null;
            for (Executable member : candidates) {
                if (accepts(member, arguments, isSpread) && (best == null || isNarrower(member, best))) {
                    best = member;
                }
            }
            if (best != null) {
                return best;
            }
        }
        throw new NoSuchMethodException(type.getName() + "." + name + Arrays.toString(arguments));
    }

    private static boolean makeAccessible(Executable member) {
        try {
            member.setAccessible(true);
            return true;
        } catch (RuntimeException insideTheJdk) {
            return false;
        }
    }

    private static boolean accepts(Executable member, Object[] arguments, boolean isSpread) {
        Class<?>[] parameters = member.getParameterTypes();
        int last = parameters.length - 1;
        if (isSpread ? !member.isVarArgs() || arguments.length < last : arguments.length != parameters.length) {
            return false;
        }
        for (int i = 0; i < arguments.length; i++) {
            Class<?> parameter = isSpread && i >= last ? parameters[last].getComponentType() : parameters[i];
            if (arguments[i] == null ? parameter.isPrimitive() : !fits(arguments[i].getClass(), parameter)) {
                return false;
            }
        }
        return true;
    }

    private static boolean fits(Class<?> given, Class<?> parameter) {
        Class<?> boxed = MethodType.methodType(parameter).wrap().returnType();
        Class<?> value = MethodType.methodType(given).wrap().returnType();
        return boxed.isAssignableFrom(value)
                || parameter.isPrimitive() && WIDENING.contains(value) && WIDENING.indexOf(value) < WIDENING.indexOf(boxed);
    }

    private static boolean isNarrower(Executable member, Executable other) {
        Class<?>[] mine = member.getParameterTypes();
        Class<?>[] theirs = other.getParameterTypes();
        if (mine.length != theirs.length) {
            return mine.length > theirs.length;
        }
        for (int i = 0; i < mine.length; i++) {
            if (!fits(mine[i], theirs[i])) {
                return false;
            }
        }
        return !Arrays.equals(mine, theirs);
    }

    private static Object[] withVarargsArray(Executable member, Object[] arguments) {
        int last = member.getParameterCount() - 1;
        Object rest = Array.newInstance(member.getParameterTypes()[last].getComponentType(), arguments.length - last);
        for (int i = last; i < arguments.length; i++) {
            Array.set(rest, i - last, arguments[i]);
        }
        Object[] passed = Arrays.copyOf(arguments, last + 1);
        passed[last] = rest;
        return passed;
    }
}
