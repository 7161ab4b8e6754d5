package autotest.worker;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Evaluates the expressions of {@code model/expressions.py}. The written test prints the same trees as Java. */
final class Interpreter {
    /** Evaluates one kind of node. A node is a list that starts with the name of its kind. */
    interface NodeKind {
        Object evaluate(List<Object> node) throws Throwable;
    }

    /** The objects that stand in several answers of the running case, by name. */
    static final Map<Object, Object> LOCALS = new ConcurrentHashMap<>();

    /** Kinds of expression that extensions add. */
    final Map<String, NodeKind> extraKinds = new ConcurrentHashMap<>();
    /** The body of each factory, by its name. */
    final Map<String, Object> factories = new ConcurrentHashMap<>();
    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();
    private Overloads overloads;
    private ClassLoader loader;

    void reset(ClassLoader project) {
        loader = project;
        overloads = new Overloads();
        classes.clear();
        factories.clear();
    }

    Class<?> load(Object name) throws ClassNotFoundException {
        Class<?> type = classes.get(name);
        if (type == null) {
            type = Types.load((String) name, loader);
            classes.put((String) name, type);
        }
        return type;
    }

    Object evaluate(Object expression) throws Throwable {
        if (!(expression instanceof List)) {
            return expression;
        }
        List<Object> node = Json.as(expression);
        switch ((String) node.get(0)) {
            case "literal":
                return literal((String) node.get(1), (String) node.get(2));
            case "class":
                return load(node.get(1));
            case "constant":
                return field(load(node.get(1)), node.get(2)).get(null);
            case "new":
                return overloads.invoke(load(node.get(1)), "<init>", null, evaluateAll(node.get(2)));
            case "static":
                return overloads.invoke(load(node.get(1)), (String) node.get(2), null, evaluateAll(node.get(3)));
            case "call":
                return call(evaluate(node.get(1)), node.get(2), evaluateAll(node.get(3)));
            case "array":
                Object[] items = evaluateAll(node.get(2));
                Object array = Array.newInstance(load(node.get(1)), items.length);
                for (int i = 0; i < items.length; i++) {
                    Array.set(array, i, items[i]);
                }
                return array;
            case "factory":
                Object made = evaluate(factories.get(node.get(1)));
                Snapshots.FROM_FACTORIES.add(made);
                return made;
            case "local":
                if (!LOCALS.containsKey(node.get(1))) {
                    LOCALS.put(node.get(1), evaluate(node.get(2)));
                }
                return LOCALS.get(node.get(1));
            case "edited":
                Object target = evaluate(node.get(1));
                for (List<Object> edit : Json.<List<List<Object>>>as(node.get(2))) {
                    edit(target, (String) edit.get(0), edit.get(1), evaluateAll(edit.get(2)));
                }
                return target;
            default:
                return extraKinds.get(node.get(0)).evaluate(node);
        }
    }

    Object call(Object target, Object method, Object... arguments) throws Throwable {
        return overloads.invoke(target.getClass(), (String) method, target, arguments);
    }

    private void edit(Object target, String way, Object member, Object[] values) throws Throwable {
        if (way.equals("call")) {
            call(target, member, values);
        } else if (way.equals("add")) {
            call(call(target, member), "add", values);
        } else if (way.equals("link")) {
            for (Object entry : (Iterable<?>) call(target, member)) {
                call(call(entry, values[0]), "add", target);
            }
        } else {
            field(target.getClass(), member).set(target, values[0]);
        }
    }

    Object[] evaluateAll(Object expressions) throws Throwable {
        Object[] values = Json.<List<Object>>as(expressions).toArray();
        for (int i = 0; i < values.length; i++) {
            values[i] = evaluate(values[i]);
        }
        return values;
    }

    /** A field of the class or of a superclass, made accessible. */
    static Field field(Class<?> type, Object name) throws NoSuchFieldException {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new NoSuchFieldException(type.getName() + "." + name);
    }

    private static Object literal(String type, String text) {
        switch (type) {
            case "int":
                return Integer.valueOf(text);
            case "long":
                return Long.valueOf(text);
            case "short":
                return Short.valueOf(text);
            case "byte":
                return Byte.valueOf(text);
            case "double":
                return Double.valueOf(text);
            case "float":
                return Float.valueOf(text);
            case "char":
                return text.charAt(0);
            default:
                return Boolean.valueOf(text);
        }
    }
}
