package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.ShutdownHooks;
import autotest.hooks.Trace;
import autotest.hooks.VirtualTime;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.cache.ContextCache;
import org.springframework.test.context.cache.DefaultCacheAwareContextLoaderDelegate;
import org.springframework.test.util.AopTestUtils;

/** Starts the context of a test class that has no tests yet, and runs cases in it. */
abstract class SpringCases implements Main.Extension {
    private static final int MAX_COMPARED_ITEMS = 8;
    private static final int MAX_OPERAND_LENGTH = 500;

    private final Set<String> reportedMethods = new HashSet<>();
    private final Set<String> methodsOfStarts = new HashSet<>();
    private Main worker;
    private TestContextManager manager;
    private ConfigurableApplicationContext context; // Spring's look-up in its cache can take longer than a case
    private Object test;
    private Mocks mocks;
    private BeanState state;
    private List<Object> afterEachCase;

    /** Sends the request through the test's client, and adds what came back to the response. */
    abstract void exchange(Object client, Object request, Map<String, Object> response, boolean inDetail) throws Exception;

    /** Prepares the client of a test whose context has just started. */
    void watch(Object startedTest) throws ReflectiveOperationException {}

    @Override
    public void register(Main given) {
        worker = given;
        worker.operations.put("start", this::start);
        worker.operations.put("case", this::runCase);
        worker.operations.put("invoke", arguments -> invoke(Json.as(arguments.get("methods"))));
        worker.operations.put("forget", arguments -> forget());
        worker.operations.put("methodsOfStarts", arguments -> methodsOfStarts);
        worker.operations.put("close", arguments -> close());
        worker.operations.put("closeAll", arguments -> closeAll());
        worker.operations.put("shutDown", arguments -> shutDown());
        worker.interpreter.extraKinds.put("member", node -> member(node.get(1)));
        worker.interpreter.extraKinds.put("context", node -> context());
    }

    final ConfigurableApplicationContext context() {
        return context;
    }

    private Object start(Map<String, Object> arguments) throws Throwable {
        forgetApplicationClass();
        ShutdownHooks.forget();
        Guard.takeHit();
        worker.simulation.beginStart();
        Trace.METHODS.clear();
        Class<?> testClass = worker.project.loadClass((String) arguments.get("testClass"));
        Constructor<?> constructor = testClass.getDeclaredConstructor();
        constructor.setAccessible(true);
        test = constructor.newInstance();
        manager = null;
        context = null;
        TestContextManager starting = new TestContextManager(testClass);
        starting.beforeTestClass();
        starting.prepareTestInstance(test);
        manager = starting;
        context = (ConfigurableApplicationContext) starting.getTestContext().getApplicationContext();
        worker.simulation.endStart(context());
        Guard.Stopped hit = Guard.takeHit();
        if (hit != null) {
            close();
            throw hit;
        }
        pointLocatorsHere(Json.as(arguments.get("locators")));
        watch(test);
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
        methodsOfStarts.addAll(Trace.METHODS);
        state = (Boolean) arguments.get("keepsState") ? null : new BeanState(context().getBeanFactory(), worker.project);
        afterEachCase = Json.as(arguments.get("afterEachCase"));
        return Destroyers.of(context().getBeanFactory(), worker.project);
    }

    /** A library's static field holds the context that started last, which need not be this one from the cache. */
    private void pointLocatorsHere(List<String> locators) throws ReflectiveOperationException {
        for (String locator : locators) {
            for (Object bean : context().getBeansOfType(worker.interpreter.load(locator), false, false).values()) {
                if (bean instanceof BeanFactoryPostProcessor) {
                    ((BeanFactoryPostProcessor) bean).postProcessBeanFactory(context().getBeanFactory());
                }
                if (bean instanceof ApplicationContextAware) {
                    ((ApplicationContextAware) bean).setApplicationContext(context());
                }
            }
        }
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

    private Object forget() {
        reportedMethods.clear();
        return mocks.forget();
    }

    private Object close() {
        if (manager != null) {
            manager.getTestContext().markApplicationContextDirty(DirtiesContext.HierarchyMode.EXHAUSTIVE);
        }
        manager = null;
        context = null;
        return null;
    }

    /** Closes every context that test runs have left in Spring's cache, which has no public way to list them. */
    private Object closeAll() throws ReflectiveOperationException {
        Object cache = Interpreter.field(DefaultCacheAwareContextLoaderDelegate.class, "defaultContextCache").get(null);
        Map<?, ?> contexts = (Map<?, ?>) Interpreter.field(cache.getClass(), "contextMap").get(cache);
        for (Object context : new ArrayList<>(contexts.values())) {
            ((ConfigurableApplicationContext) context).close();
        }
        ((ContextCache) cache).reset();
        forgetApplicationClass();
        return null;
    }

    /** Does what the end of a test run does. Spring only logs what a destroy callback throws. */
    private Object shutDown() throws InterruptedException {
        Guard.takeHit();
        close();
        ShutdownHooks.run();
        return Failures.chain(Guard.takeHit());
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

    /** Runs the steps in order. Coverage and comparisons are those of the last, which is the one under test. */
    private Object runCase(Map<String, Object> arguments) throws Throwable {
        boolean inDetail = (Boolean) arguments.get("inDetail");
        worker.interpreter.factories.putAll(Json.as(arguments.get("factories")));
        List<Map<String, Object>> responses = new ArrayList<>();
        Map<String, Object> observed = Json.object("responses", responses);
        Guard.takeHit();
        worker.simulation.beginCase();
        Trace.METHODS.clear();
        mocks.begin(Json.as(arguments.get("answers")), (Boolean) arguments.get("withSpyCalls"));
        try {
            for (Map<String, Object> step : Json.<List<Map<String, Object>>>as(arguments.get("steps"))) {
                responses.add(runStep(step, inDetail, (Long) arguments.get("loopLimit")));
            }
        } finally {
            VirtualTime.endCase();
            observed.put("comparisons", comparisons(Trace.end()));
            observed.put("coverage", worker.coverage((Boolean) arguments.get("withLines")));
            observed.put("influences", worker.simulation.endCase(context()));
            observed.put("entered", Trace.handlerEntered);
            observed.put("mistake", Failures.chain(Trace.mistake));
            observed.put("mistakeCaughtIn", Trace.mistake == null ? "" : Trace.mistakeCaughtIn);
            observed.put("stopped", Failures.chain(Guard.takeHitOfCase()));
            observed.put("caught", Failures.chain(inDetail ? Trace.caught : null));
            mocks.end(observed, inDetail);
            responses.forEach(SpringCases::takeSnapshotsOfModel);
            invoke(afterEachCase);
            observed.put("newMethods", Trace.METHODS.stream().filter(reportedMethods::add).collect(Collectors.toList()));
            observed.put("changedFields", state == null ? new ArrayList<>() : state.restore());
        }
        return observed;
    }

    /** Throws only if the request cannot be built. What sending it throws is part of the response. */
    private Map<String, Object> runStep(Map<String, Object> step, boolean inDetail, long loopLimit) throws Throwable {
        mocks.beginStep();
        for (Object statement : Json.<List<Object>>as(step.get("before"))) {
            worker.interpreter.evaluate(statement);
        }
        Object request = worker.interpreter.evaluate(step.get("request"));
        Map<String, Object> response = Json.object();
        Trace.begin((String) step.get("handler"), inDetail, loopLimit);
        VirtualTime.beginRequest();
        try {
            exchange(member(step.get("client")), request, response, inDetail);
        } catch (Throwable escaped) {
            response.put("escaped", Failures.chain(escaped));
        }
        VirtualTime.endRequest();
        return response;
    }

    /** Reading a model calls the project's getters, so it waits until the probes have been read. */
    private static void takeSnapshotsOfModel(Map<String, Object> response) {
        Map<String, Object> model = Json.as(response.get("model"));
        if (model != null) {
            model.replaceAll((name, value) -> Snapshots.of(value));
        }
    }

    /**
     * A look-up in a collection, or among a map's keys, is reported as one "equals" for each of its first items.
     * Of a second collection, as in an intersection, the first item stands for all.
     */
    private static List<Object> comparisons(List<Trace.Comparison> traced) {
        List<Object> comparisons = new ArrayList<>();
        for (Trace.Comparison comparison : traced) {
            Object left = comparison.left instanceof Map ? ((Map<?, ?>) comparison.left).keySet() : comparison.left;
            Object[] leftOperands = {left};
            Object right = comparison.right;
            String operator = comparison.operator;
            if (left instanceof Collection) {
                if (right instanceof Collection && !((Collection<?>) right).isEmpty()) {
                    right = ((Collection<?>) right).iterator().next();
                }
                leftOperands = ((Collection<?>) left).stream().limit(MAX_COMPARED_ITEMS).toArray();
                operator = "equals";
            }
            String rightText = Snapshots.text(right);
            for (Object operand : leftOperands) {
                String leftText = Snapshots.text(operand);
                boolean hasText = leftText != null || rightText != null;
                if (hasText && !isTooLong(leftText) && !isTooLong(rightText)) {
                    comparisons.add(Arrays.asList(comparison.site, operator, leftText, rightText));
                }
            }
        }
        return comparisons;
    }

    private static boolean isTooLong(String operand) {
        return operand != null && operand.length() >= MAX_OPERAND_LENGTH;
    }
}
