package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.Runaway;
import autotest.hooks.Trace;
import autotest.hooks.VirtualTime;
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
    /** More in one case means a loop that the mocks' answers never end. */
    private static final int MAX_CALLS = 300;
    private static final List<String> IDENTITY_METHODS = Arrays.asList("toString", "equals", "hashCode");
    /** Null outside a case. */
    private static volatile Mocks active;

    private final Main worker;
    private final Map<Object, String> names = new IdentityHashMap<>();
    private final Map<String, Object> chained = new HashMap<>();
    private final Map<CallKey, List<Object>> usualAnswers = new HashMap<>();
    private final Map<Method, String> signatures = new HashMap<>();

    // The state of the current case.
    private final Map<Object, Object> valuesByExpression = new IdentityHashMap<>();
    private final List<CallKey> keys = new ArrayList<>();
    private final List<Object[]> arguments = new ArrayList<>();
    private final Set<Object> calledMocks = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> lateCalls = new ArrayList<>();
    private final AnsweredRows rows = new AnsweredRows();
    private int callsBeforeHandler;
    private volatile Map<CallKey, List<Object>> changedAnswers;
    private volatile SpyCalls spyCalls;

    // What the expression that is being evaluated may refer to.
    private InvocationOnMock currentCall;
    private Answer<Object> currentDefault;

    Mocks(Main worker) {
        this.worker = worker;
        Map<String, Interpreter.NodeKind> kinds = worker.interpreter.extraKinds;
        kinds.put("unstubbed", node -> currentDefault.answer(currentCall));
        kinds.put("argument", node -> currentCall.getArguments()[((Long) node.get(1)).intValue()]);
        kinds.put("mock", node -> chainedMock((String) node.get(1), (String) node.get(2)));
        kinds.put("throw", node -> {
            throw (Throwable) worker.interpreter.evaluate(node.get(1));
        });
    }

    /** Makes a mock known under the name of its field. For a static mock, pass the class. */
    void name(Object mock, String name) {
        names.put(mock, name);
    }

    /** Outside a case, such as while the context starts or a written test runs, mocks behave as usual. */
    public static Object answer(InvocationOnMock call, Answer<Object> byDefault) throws Throwable {
        Mocks mocks = active;
        return mocks == null || isIdentity(call) ? byDefault.answer(call) : mocks.answerInCase(call, byDefault);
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
        if (mocks.spyCalls == null) {
            return real.answer(call);
        }
        return mocks.spyCalls.run(question(key, call), () -> real.answer(call));
    }

    private static boolean isIdentity(InvocationOnMock call) {
        return IDENTITY_METHODS.contains(call.getMethod().getName());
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
        valuesByExpression.clear();
        Snapshots.FROM_FACTORIES.clear();
        Interpreter.LOCALS.clear();
        keys.clear();
        lateCalls.clear();
        arguments.clear();
        rows.clear();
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
        observed.put("lateCalls", new ArrayList<>(lateCalls));
        if (withArguments) {
            // Taken now and not at the call, since an ArgumentCaptor too sees what the object became.
            List<Object> snapshots = new ArrayList<>();
            for (Object[] passed : arguments) {
                snapshots.add(Arrays.asList(Arrays.stream(passed).map(Snapshots::of).toArray()));
            }
            observed.put("arguments", snapshots);
            observed.put("rows", rows.describe(worker.interpreter, arguments));
        }
        if (spyCalls != null) {
            observed.put("spyCalls", spyCalls.suspects());
        }
        calledMocks.stream().filter(mock -> !(mock instanceof Class)).forEach(Mockito::clearInvocations);
        calledMocks.clear();
    }

    /** Null for a mock that the test class does not know of. */
    private synchronized CallKey keyOf(InvocationOnMock call) {
        String name = names.get(call.getMock());
        if (name == null || active != this) {
            return null;
        }
        calledMocks.add(call.getMock());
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

    private Object answerInCase(InvocationOnMock call, Answer<Object> byDefault) throws Throwable {
        CallKey key = keyOf(call);
        if (key == null) {
            return byDefault.answer(call);
        }
        Object expression = expressionFor(key, call, VirtualTime.isAfterAnswer());
        Object value = isCallback(expression) ? runCallback(Json.as(expression), call) : evaluated(key, expression, call, byDefault);
        return call.getMethod().getReturnType() == void.class ? null : value;
    }

    /** Records the call, and returns the expression that answers it. */
    private synchronized Object expressionFor(CallKey key, InvocationOnMock call, boolean isLate) throws IOException {
        if (keys.size() >= MAX_CALLS) {
            Runaway.noteStop();
            Guard.stop("runaway", names.get(call.getMock()));
        }
        int earlier = Collections.frequency(keys, key);
        keys.add(key);
        if (isLate) {
            lateCalls.add(key.toJson());
        }
        arguments.add(call.getArguments());
        if (!Trace.handlerEntered) {
            callsBeforeHandler++;
        }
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
    private synchronized Object evaluated(CallKey key, Object expression, InvocationOnMock call, Answer<Object> byDefault)
            throws Throwable {
        if (valuesByExpression.get(expression) != null && !usesArgument(expression)) {
            return valuesByExpression.get(expression);
        }
        currentCall = call;
        currentDefault = byDefault;
        boolean isUnstubbed = isA("unstubbed", expression);
        Object value = isUnstubbed ? worker.interpreter.evaluate(expression) : makeAnswer(expression);
        valuesByExpression.put(expression, value);
        if (!isUnstubbed && !usesArgument(expression)) {
            rows.add(key, Collections.frequency(keys, key) - 1, expression, value);
        }
        return value;
    }

    /** The setters that a fixture calls are no coverage of the request. Failures knows this method by its name. */
    private Object makeAnswer(Object expression) throws Throwable {
        Runnable restoreCoverage = Trace.keepCoverage();
        try {
            return worker.interpreter.evaluate(expression);
        } finally {
            restoreCoverage.run();
        }
    }

    private static boolean usesArgument(Object expression) {
        if (!(expression instanceof List)) {
            return false;
        }
        List<?> node = (List<?>) expression;
        boolean isArgument = node.size() > 1 && isA("argument", node);
        return isArgument || node.stream().anyMatch(Mocks::usesArgument);
    }

    /** Whether the answer calls a method of an argument, as in {@code callback.run()}. */
    private static boolean isCallback(Object expression) {
        return isA("call", expression) && isA("argument", ((List<?>) expression).get(1));
    }

    private static boolean isA(String kind, Object expression) {
        return expression instanceof List && kind.equals(((List<?>) expression).get(0));
    }

    /** Without our lock: the project's code may wait for other threads that call mocks. */
    private Object runCallback(List<Object> node, InvocationOnMock call) throws Throwable {
        Object callback = call.getArguments()[((Long) ((List<?>) node.get(1)).get(1)).intValue()];
        return worker.interpreter.call(callback, node.get(2), worker.interpreter.evaluateAll(node.get(3)));
    }
}
