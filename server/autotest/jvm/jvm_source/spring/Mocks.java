package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.Trace;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.mockito.Mockito;
import org.mockito.invocation.InvocationOnMock;
import org.mockito.stubbing.Answer;

/** Answers the mocks' calls during a case, asks Python about calls not seen before, and records them all. */
public final class Mocks {
    private static final int MAX_CALLS = 300;
    private static final List<String> IDENTITY = Arrays.asList("toString", "equals", "hashCode");
    private static volatile Mocks active;

    private final Main worker;
    private final Map<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Object> chained = new HashMap<>();
    private final Map<CallKey, List<Object>> usualAnswers = new HashMap<>();
    private final Map<Method, String> signatures = new HashMap<>();
    private final Map<Object, Object> answered = new IdentityHashMap<>();
    private final List<CallKey> keys = new ArrayList<>();
    private final List<Object[]> arguments = new ArrayList<>();
    private final Set<Object> called = Collections.newSetFromMap(new IdentityHashMap<>());
    private int callsBeforeHandler;
    private volatile Map<CallKey, List<Object>> changedAnswers;
    private volatile SpyCalls spyCalls;
    private InvocationOnMock current;
    private Answer<Object> usual;

    Mocks(Main worker) {
        this.worker = worker;
        Map<String, Interpreter.Form> forms = worker.interpreter.forms;
        forms.put("unstubbed", node -> usual.answer(current));
        forms.put("argument", node -> current.getArguments()[((Long) node.get(1)).intValue()]);
        forms.put("mock", node -> chainedMock((String) node.get(1), (String) node.get(2)));
        forms.put("throw", node -> {
            throw (Throwable) worker.interpreter.evaluate(node.get(1));
        });
    }

    /** A static mock is its class. */
    void name(Object mock, String name) {
        names.put(mock, name);
    }

    /** Outside a case, such as while the context starts or a written test runs, mocks behave as usual. */
    public static Object answer(InvocationOnMock call, Answer<Object> usual) throws Throwable {
        Mocks mocks = active;
        return mocks == null || isIdentity(call) ? usual.answer(call) : mocks.answerInCase(call, usual);
    }

    /** A spy runs its real code, except for the calls that the case answers in its place. */
    static Object answerOrRun(InvocationOnMock call, Answer<Object> real) throws Throwable {
        Mocks mocks = active;
        CallKey key = mocks == null || isIdentity(call) ? null : mocks.keyOf(call);
        if (key == null || !Modifier.isPublic(call.getMethod().getModifiers())) {
            return real.answer(call);
        }
        if (mocks.changedAnswers.containsKey(key)) {
            return mocks.answerInCase(call, real);
        }
        return mocks.spyCalls == null ? real.answer(call) : mocks.spyCalls.run(question(key, call), () -> real.answer(call));
    }

    private static boolean isIdentity(InvocationOnMock call) {
        return IDENTITY.contains(call.getMethod().getName());
    }

    /** Makes every call a new question, so that an endpoint's answers do not depend on the endpoints before it. */
    synchronized Object forget() {
        usualAnswers.clear();
        return null;
    }

    synchronized void begin(List<Map<String, Object>> answers, boolean withSpyCalls) {
        Map<CallKey, List<Object>> byKey = new HashMap<>();
        for (Map<String, Object> answer : answers) {
            byKey.put(CallKey.fromJson(answer.get("key")), Json.as(answer.get("sequence")));
        }
        changedAnswers = byKey;
        answered.clear();
        Snapshots.FROM_FACTORIES.clear();
        keys.clear();
        arguments.clear();
        callsBeforeHandler = 0;
        spyCalls = withSpyCalls ? new SpyCalls() : null;
        active = this;
    }

    /** The calls of earlier steps all count as made before this step's handler. */
    synchronized void beginStep() {
        callsBeforeHandler = keys.size();
    }

    synchronized void end(Map<String, Object> observed, boolean withArguments) {
        active = null;
        observed.put("calls", keys.stream().map(CallKey::toJson).collect(Collectors.toList()));
        observed.put("callsBeforeHandler", callsBeforeHandler);
        if (withArguments) {
            // Taken now and not at the call, since an ArgumentCaptor too sees what the object became.
            List<Object> snapshots = new ArrayList<>();
            for (Object[] passed : arguments) {
                snapshots.add(Arrays.asList(Arrays.stream(passed).map(Snapshots::of).toArray()));
            }
            observed.put("arguments", snapshots);
        }
        if (spyCalls != null) {
            observed.put("spyCalls", spyCalls.suspects());
        }
        called.stream().filter(mock -> !(mock instanceof Class)).forEach(Mockito::clearInvocations);
        called.clear();
    }

    /** Null for a mock that the test class does not know of. */
    private synchronized CallKey keyOf(InvocationOnMock call) {
        String name = names.get(call.getMock());
        if (name == null || active != this) {
            return null;
        }
        called.add(call.getMock());
        return CallKey.of(name, signatures.computeIfAbsent(call.getMethod(), Descriptions::signature), call);
    }

    private static Map<String, Object> question(CallKey key, InvocationOnMock call) {
        return Json.object("key", key.toJson(), "frames", Failures.frames(new Throwable().getStackTrace()),
                "arguments", Arrays.asList(Arrays.stream(call.getArguments()).map(Snapshots::of).toArray()));
    }

    private Object chainedMock(String type, String name) throws ClassNotFoundException {
        if (!chained.containsKey(name)) {
            chained.put(name, Mockito.mock(worker.interpreter.load(type)));
            name(chained.get(name), name);
        }
        return chained.get(name);
    }

    private Object answerInCase(InvocationOnMock call, Answer<Object> usualAnswer) throws Throwable {
        CallKey key = keyOf(call);
        if (key == null) {
            return usualAnswer.answer(call);
        }
        Object expression = expressionFor(key, call);
        Object value = isCallback(expression) ? runCallback(Json.as(expression), call) : evaluated(expression, call, usualAnswer);
        return call.getMethod().getReturnType() == void.class ? null : value;
    }

    private synchronized Object expressionFor(CallKey key, InvocationOnMock call) throws IOException {
        if (keys.size() >= MAX_CALLS) {
            Guard.stop("runaway", names.get(call.getMock()));
        }
        int earlier = Collections.frequency(keys, key);
        keys.add(key);
        arguments.add(call.getArguments());
        callsBeforeHandler += Trace.handlerEntered ? 0 : 1;
        List<Object> changed = changedAnswers.get(key);
        if (changed == null && !usualAnswers.containsKey(key)) {
            Map<String, Object> reply = Json.as(worker.ask(question(key, call)));
            worker.interpreter.factories.putAll(Json.as(reply.get("factories")));
            usualAnswers.put(key, Json.as(reply.get("sequence")));
        }
        List<Object> sequence = changed == null ? usualAnswers.get(key) : changed;
        return sequence.get(Math.min(earlier, sequence.size() - 1));
    }

    /** As with thenReturn, every call gets the same object, unless the answer is made from the call's argument. */
    private synchronized Object evaluated(Object expression, InvocationOnMock call, Answer<Object> usualAnswer) throws Throwable {
        if (answered.get(expression) == null || expression.toString().contains("[argument, ")) {
            current = call;
            usual = usualAnswer;
            answered.put(expression, worker.interpreter.evaluate(expression));
        }
        return answered.get(expression);
    }

    private static boolean isCallback(Object expression) {
        return isA("call", expression) && isA("argument", ((List<?>) expression).get(1));
    }

    private static boolean isA(String kind, Object expression) {
        return expression instanceof List && kind.equals(((List<?>) expression).get(0));
    }

    /** Without our lock: the project's code may wait for other threads that call mocks. */
    private Object runCallback(List<Object> node, InvocationOnMock call) throws Throwable {
        Object callback = call.getArguments()[((Long) ((List<?>) node.get(1)).get(1)).intValue()];
        return worker.interpreter.call(callback, node.get(2), worker.interpreter.all(node.get(3)));
    }
}
