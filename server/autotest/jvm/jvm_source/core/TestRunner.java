package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Runs compiled test classes under the guard. A test that the guard stopped has failed, whatever it caught. */
abstract class TestRunner implements Main.Extension {
    private static final long LOOP_LIMIT = 2_000_000_000L;

    private final String operation;
    private List<Object> results;
    private MeasuredTests measured;

    TestRunner(String operation) {
        this.operation = operation;
    }

    abstract void run(List<Class<?>> classes, Predicate<String> isWantedMethod);

    @Override
    public void register(Main worker) {
        measured = worker.measured;
        worker.operations.put(operation, arguments -> {
            List<Class<?>> classes = new ArrayList<>();
            for (String name : Json.<List<String>>as(arguments.get("classes"))) {
                classes.add(worker.project.loadClass(name));
            }
            List<String> methods = Json.as(arguments.get("methods"));
            results = new ArrayList<>();
            Guard.takeHit();
            Trace.begin(null, false, LOOP_LIMIT);
            measured.beginRun((String) arguments.get("recordedAs"));
            try {
                run(classes, method -> methods == null || methods.contains(method));
            } finally {
                measured.endRun();
                Trace.end();
            }
            return results;
        });
    }

    /** Spring has started the test's context by now. */
    final void started(String method) {
        measured.beginTest(method);
    }

    /** An empty method name stands for the whole class. */
    final void finished(String className, String method, Throwable failure) {
        measured.endTest();
        Guard.Stopped hit = Guard.takeHit();
        results.add(Json.object("class", className, "method", method, "failure", Failures.chain(hit == null ? failure : hit)));
    }
}
