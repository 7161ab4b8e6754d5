package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.Trace;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.util.AopTestUtils;

/** Starts the context of a test class that has no tests yet, and runs cases in it. */
abstract class SpringCases implements Main.Extension {
    private Main worker;
    private TestContextManager manager;
    private Object test;
    private Mocks mocks;
    private BeanState state;
    private List<Object> afterEachCase;

    /** Sends the request through the test's client, and adds what came back. */
    abstract void exchange(Object client, Object request, Map<String, Object> observed, boolean inDetail) throws Exception;

    @Override
    public void register(Main given) {
        worker = given;
        worker.operations.put("start", this::start);
        worker.operations.put("case", this::runCase);
        worker.operations.put("invoke", arguments -> invoke(Json.as(arguments.get("methods"))));
        worker.operations.put("forget", arguments -> mocks.forget());
        worker.operations.put("close", arguments -> close());
        worker.interpreter.forms.put("member", node -> member(node.get(1)));
        worker.interpreter.forms.put("context", node -> context());
    }

    final ConfigurableApplicationContext context() {
        return (ConfigurableApplicationContext) manager.getTestContext().getApplicationContext();
    }

    private Object start(Map<String, Object> arguments) throws Throwable {
        forgetApplicationClass();
        Guard.takeHit();
        Class<?> skeleton = worker.project.loadClass((String) arguments.get("class"));
        Constructor<?> constructor = skeleton.getDeclaredConstructor();
        constructor.setAccessible(true);
        test = constructor.newInstance();
        manager = null;
        TestContextManager starting = new TestContextManager(skeleton);
        starting.beforeTestClass();
        starting.prepareTestInstance(test);
        manager = starting;
        Guard.Stopped hit = Guard.takeHit();
        if (hit != null) {
            close();
            throw hit;
        }
        mocks = new Mocks(worker);
        for (String field : Json.<List<String>>as(arguments.get("mocks"))) {
            mocks.name(member(field), field);
        }
        for (String field : Json.<List<String>>as(arguments.get("spies"))) {
            Object spy = AopTestUtils.getUltimateTargetObject(member(field));
            SpyAnswer.install(spy);
            mocks.name(spy, field);
        }
        for (Map.Entry<String, String> mock : Json.<Map<String, String>>as(arguments.get("staticMocks")).entrySet()) {
            mocks.name(worker.interpreter.load(mock.getValue()), mock.getKey());
        }
        invoke(Json.as(arguments.get("setUp")));
        state = new BeanState(context().getBeanFactory(), worker.project);
        afterEachCase = Json.as(arguments.get("afterEachCase"));
        return null;
    }

    /** Boot remembers the application class by package name, which after a reload is the old loader's. */
    private void forgetApplicationClass() {
        for (String finder : new String[] {"AnnotatedClassFinder", "SpringBootConfigurationFinder"}) {
            try {
                Field cache = Interpreter.field(worker.interpreter.load("org.springframework.boot.test.context." + finder), "cache");
                ((Map<?, ?>) cache.get(null)).clear();
            } catch (ReflectiveOperationException notInThisVersion) {
                continue;
            }
        }
    }

    private Object close() {
        if (manager != null) {
            manager.getTestContext().markApplicationContextDirty(DirtiesContext.HierarchyMode.EXHAUSTIVE);
        }
        manager = null;
        return null;
    }

    private Object member(Object name) throws ReflectiveOperationException {
        return Interpreter.field(test.getClass(), name).get(test);
    }

    private Object invoke(List<Object> methods) throws Throwable {
        for (Object method : methods) {
            worker.interpreter.call(test, method);
        }
        return null;
    }

    private Object runCase(Map<String, Object> arguments) throws Throwable {
        boolean inDetail = (Boolean) arguments.get("inDetail");
        worker.interpreter.factories.putAll(Json.as(arguments.get("factories")));
        Map<String, Object> observed = Json.object();
        Guard.takeHit();
        mocks.begin(Json.as(arguments.get("answers")), (Boolean) arguments.get("withRealCalls"));
        try {
            for (Object statement : Json.<List<Object>>as(arguments.get("before"))) {
                worker.interpreter.evaluate(statement);
            }
            Object request = worker.interpreter.evaluate(arguments.get("request"));
            Trace.begin((String) arguments.get("handler"), inDetail, (Long) arguments.get("loopLimit"));
            try {
                exchange(member(arguments.get("client")), request, observed, inDetail);
            } catch (Throwable escaped) {
                observed.put("escaped", Failures.chain(escaped));
            }
        } finally {
            observed.put("comparisons", comparisons(Trace.end()));
            observed.put("probes", worker.project.hitProbes());
            observed.put("boundaries", new TreeSet<>(Trace.BOUNDARIES));
            observed.put("entered", Trace.handlerEntered);
            observed.put("stopped", Failures.chain(Guard.takeHit()));
            if (Boolean.TRUE.equals(arguments.get("withLines"))) {
                observed.put("lines", worker.project.coveredLines());
            }
            mocks.end(observed, inDetail);
            describeLate(observed);
            invoke(afterEachCase);
            observed.put("dirtied", state.restore());
        }
        return observed;
    }

    /** Reading a model calls the project's getters, so it waits until the probes have been read. */
    private static void describeLate(Map<String, Object> observed) {
        Map<String, Object> model = Json.as(observed.get("model"));
        if (model != null) {
            model.replaceAll((name, value) -> Snapshots.of(value));
        }
    }

    private static List<Object> comparisons(List<Object[]> traced) {
        List<Object> comparisons = new ArrayList<>();
        for (Object[] comparison : traced) {
            Object left = comparison[2] instanceof Map ? ((Map<?, ?>) comparison[2]).keySet() : comparison[2];
            Object[] lefts = left instanceof Collection ? ((Collection<?>) left).stream().limit(8).toArray() : new Object[] {left};
            String right = Snapshots.text(comparison[3]);
            for (Object item : lefts) {
                String text = Snapshots.text(item);
                if ((text != null || right != null) && (text == null || text.length() < 500) && (right == null || right.length() < 500)) {
                    comparisons.add(Arrays.asList(comparison[0], left instanceof Collection ? "equals" : comparison[1], text, right));
                }
            }
        }
        return comparisons;
    }
}
