package autotest.hooks;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** JaCoCo's probes, kept by method, so that an edit of one method leaves those of the others valid. */
public final class MethodProbes {
    /** What ran outside any test: a context's start, or a class's initializer. */
    public static volatile Map<String, boolean[]> ofStart = new ConcurrentHashMap<>();
    private static volatile Map<String, boolean[]> ofTest;
    private static final AtomicInteger INITIALIZERS = new AtomicInteger();

    private MethodProbes() {}

    /** Null says that no test is running. */
    public static void recordTestIn(Map<String, boolean[]> probes) {
        INITIALIZERS.set(0); // one that threw has never left
        ofTest = probes;
    }

    // The methods below are called by instrumented code, where MethodCoverage names them.

    public static boolean[] enter(String method, int count) {
        Map<String, boolean[]> test = ofTest;
        Map<String, boolean[]> recorded = test == null || INITIALIZERS.get() > 0 ? ofStart : test;
        boolean[] probes = recorded.get(method);
        if (probes == null) {
            recorded.putIfAbsent(method, new boolean[count]);
            probes = recorded.get(method);
        }
        return probes;
    }

    public static void enterInitializer() {
        INITIALIZERS.incrementAndGet();
    }

    public static void leaveInitializer() {
        INITIALIZERS.decrementAndGet();
    }
}
