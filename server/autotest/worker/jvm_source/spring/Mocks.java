package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.Trace;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.mockito.Mockito;
import org.mockito.invocation.InvocationOnMock;
import org.mockito.stubbing.Answer;

/** Answers the mocks' calls during a case, asks Python about calls not seen before, and records them all. */
public final class Mocks {
    private static final int MAX_CALLS = 300;
    private static volatile Mocks active;

    private final Main worker;
    private final Map<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Object> chained = new HashMap<>();
    private final Map<String, List<Object>> defaults = new HashMap<>();
    private final Map<Method, String> signatures = new HashMap<>();
    private final Map<Object, Object> answered = new IdentityHashMap<>();
    private final List<String> keys = new ArrayList<>();
    private final List<Object[]> arguments = new ArrayList<>();
    private int callsBeforeHandler;
    private Map<String, List<Object>> answers;
    private InvocationOnMock current;
    private Answer<Object> usual;

    Mocks(Main worker) {
        this.worker = worker;
    }

    /** A static mock is its class. */
    void name(Object mock, String name) {
        names.put(mock, name);
    }

    /** Outside a case, such as while the context starts or a written test runs, mocks behave as usual. */
    public static Object answer(InvocationOnMock call, Answer<Object> usual) throws Throwable {
        Mocks mocks = active;
        boolean isIdentity = call.getMethod().getName().matches("toString|equals|hashCode");
        return mocks == null || isIdentity ? usual.answer(call) : mocks.answerInCase(call, usual);
    }

    /** Makes every call a new question, so that an endpoint's answers do not depend on the endpoints before it. */
    synchronized Object forget() {
        defaults.clear();
        return null;
    }

    synchronized void begin(Map<String, List<Object>> changedAnswers) {
        answers = changedAnswers;
        answered.clear();
        Snapshots.FROM_FACTORIES.clear();
        keys.clear();
        arguments.clear();
        callsBeforeHandler = 0;
        Map<String, Interpreter.Form> forms = worker.interpreter.forms;
        forms.put("unstubbed", node -> usual.answer(current));
        forms.put("argument", node -> current.getArguments()[((Long) node.get(1)).intValue()]);
        forms.put("mock", node -> chainedMock((String) node.get(1), (String) node.get(2)));
        forms.put("throw", node -> {
            throw (Throwable) worker.interpreter.evaluate(node.get(1));
        });
        active = this;
    }

    synchronized void end(Map<String, Object> observed, boolean withArguments) {
        active = null;
        observed.put("calls", new ArrayList<>(keys));
        observed.put("callsBeforeHandler", callsBeforeHandler);
        if (withArguments) {
            // Taken now and not at the call, since an ArgumentCaptor too sees what the object became.
            List<Object> snapshots = new ArrayList<>();
            for (Object[] passed : arguments) {
                snapshots.add(Arrays.asList(Arrays.stream(passed).map(Snapshots::of).toArray()));
            }
            observed.put("arguments", snapshots);
        }
        names.keySet().stream().filter(mock -> !keys.isEmpty() && !(mock instanceof Class) && wasCalled(mock))
                .forEach(Mockito::clearInvocations);
    }

    private boolean wasCalled(Object mock) {
        String prefix = names.get(mock) + ".";
        return keys.stream().anyMatch(key -> key.startsWith(prefix));
    }

    private Object chainedMock(String type, String name) throws ClassNotFoundException {
        if (!chained.containsKey(name)) {
            chained.put(name, Mockito.mock(worker.interpreter.load(type)));
            name(chained.get(name), name);
        }
        return chained.get(name);
    }

    private synchronized Object answerInCase(InvocationOnMock call, Answer<Object> usualAnswer) throws Throwable {
        String name = names.get(call.getMock());
        if (name == null || active != this) {
            return usualAnswer.answer(call);
        }
        if (keys.size() >= MAX_CALLS) {
            Guard.stop("runaway", name);
        }
        String key = name + "." + signatures.computeIfAbsent(call.getMethod(), Descriptions::signature) + variant(call);
        int earlier = (int) keys.stream().filter(key::equals).count();
        keys.add(key);
        arguments.add(call.getArguments());
        callsBeforeHandler += Trace.handlerEntered ? 0 : 1;
        List<Object> changed = answers.get(key);
        if (changed == null && !defaults.containsKey(key)) {
            Map<String, Object> reply = Json.as(worker.ask(Json.object("key", key,
                    "frames", Failures.frames(new Throwable().getStackTrace()),
                    "arguments", Arrays.asList(Arrays.stream(call.getArguments()).map(Snapshots::of).toArray()))));
            worker.interpreter.factories.putAll(Json.as(reply.get("factories")));
            defaults.put(key, Json.as(reply.get("sequence")));
        }
        List<Object> sequence = changed == null ? defaults.get(key) : changed;
        Object expression = sequence.get(Math.min(earlier, sequence.size() - 1));
        // As with thenReturn, every call gets the same object, unless the answer is made from the call's argument.
        if (!answered.containsKey(expression) || expression.toString().contains("[argument, ")) {
            current = call;
            usual = usualAnswer;
            Object value = worker.interpreter.evaluate(expression);
            if (value == null || call.getMethod().getReturnType() == void.class) {
                return null;
            }
            answered.put(expression, value);
        }
        return answered.get(expression);
    }

    /** What, beyond the method, decides the type of a fitting answer. */
    private static String variant(InvocationOnMock call) {
        Type returned = call.getMethod().getGenericReturnType();
        Object[] passed = call.getArguments();
        for (Object argument : passed) {
            if (argument instanceof Class) {
                return "|class=" + ((Class<?>) argument).getName();
            }
        }
        if (passed.length > 0 && call.getMethod().getName().matches("(save|insert|persist|create).*") && lacksId(passed[0])) {
            return "|new";
        }
        boolean isUntyped = returned == Object.class || returned instanceof TypeVariable
                && (((TypeVariable<?>) returned).getGenericDeclaration() instanceof Method || call.getMethod().getName().equals("get"));
        // A cache holds a different type under each kind of key.
        return isUntyped && passed.length > 0 && passed[0] instanceof String
                ? "|key=" + ((String) passed[0]).replaceFirst("(?s)(?<=:)[^:]*$|^[^:]*$", "") : "";
    }

    private static boolean lacksId(Object entity) {
        try {
            return entity != null && entity.getClass().getMethod("getId").invoke(entity) == null;
        } catch (ReflectiveOperationException | RuntimeException hasNoId) {
            return false;
        }
    }
}
