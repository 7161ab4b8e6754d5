package autotest.worker;

import autotest.hooks.Guard;
import autotest.hooks.Trace;
import java.util.ArrayList;
import java.util.List;

/** Runs compiled test classes under the guard. A test that the guard stopped has failed, whatever it caught. */
abstract class TestRunner implements Main.Extension {
    private static final long LOOP_LIMIT = 2_000_000_000L;

    private final String operation;
    private List<Object> results;

    TestRunner(String operation) {
        this.operation = operation;
    }

    abstract void run(List<Class<?>> classes);

    @Override
    public void register(Main worker) {
        worker.operations.put(operation, arguments -> {
            List<Class<?>> classes = new ArrayList<>();
            for (String name : Json.<List<String>>as(arguments.get("classes"))) {
                classes.add(worker.project.loadClass(name));
            }
            results = new ArrayList<>();
            Guard.takeHit();
            Trace.begin(null, false, LOOP_LIMIT);
            try {
                run(classes);
            } finally {
                Trace.end();
            }
            return results;
        });
    }

    /** An empty method name stands for the whole class. */
    final void finished(String className, String method, Throwable failure) {
        Guard.Stopped hit = Guard.takeHit();
        results.add(Json.object("class", className, "method", method, "failure", Failures.chain(hit == null ? failure : hit)));
    }
}
