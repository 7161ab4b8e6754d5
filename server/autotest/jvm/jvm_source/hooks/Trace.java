package autotest.hooks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the project's instrumented code reports while a case runs. */
public final class Trace {
    /** One execution of a comparison. The site is "class:line:number". */
    public static final class Comparison {
        public final String site;
        public final String operator;
        public final Object left;
        public final Object right;

        Comparison(String site, String operator, Object left, Object right) {
            this.site = site;
            this.operator = operator;
            this.left = left;
            this.right = right;
        }
    }

    /** Keeps a comparison inside a loop from filling the report. */
    private static final int COMPARISONS_PER_SITE = 3;

    public static final Map<String, boolean[]> PROBES = new ConcurrentHashMap<>();
    /** Ordered comparisons whose operands were equal: the cases that tell "less" from "less or equal". */
    public static final Set<String> BOUNDARIES = ConcurrentHashMap.newKeySet();

    /** The project's methods that have run since this was last cleared, as "class.name". */
    public static final Set<String> METHODS = ConcurrentHashMap.newKeySet();

    public static volatile boolean handlerEntered;
    /** The last exception that the project's code caught after the handler was entered. */
    public static volatile Throwable caught;
    /** The latest mistake in the code, such as a null pointer, that a catch of all exceptions took; and its class. */
    public static volatile Throwable mistake;
    public static volatile String mistakeCaughtIn;
    private static volatile String handler;
    private static volatile List<Comparison> comparisons;
    private static final Map<String, Integer> COMPARISON_COUNTS = new ConcurrentHashMap<>();
    static volatile Thread handlerThread;
    private static long loopsLeft = Long.MAX_VALUE;

    private Trace() {}

    /** Forgets all that was traced. A test run has no handler. */
    public static void begin(String watchedHandler, boolean withComparisons, long loopLimit) {
        for (boolean[] probes : PROBES.values()) {
            Arrays.fill(probes, false);
        }
        BOUNDARIES.clear();
        COMPARISON_COUNTS.clear();
        handler = watchedHandler;
        handlerEntered = false;
        caught = null;
        mistake = null;
        comparisons = withComparisons ? new ArrayList<>() : null;
        loopsLeft = loopLimit;
        Runaway.reset();
    }

    public static synchronized List<Comparison> end() {
        List<Comparison> seen = comparisons == null ? new ArrayList<>() : comparisons;
        comparisons = null;
        handlerThread = null;
        loopsLeft = Long.MAX_VALUE;
        return seen;
    }

    /** Running the result forgets what has been covered since this call. */
    public static Runnable keepCoverage() {
        Map<boolean[], boolean[]> kept = new IdentityHashMap<>();
        PROBES.values().forEach(probes -> kept.put(probes, probes.clone()));
        List<String> boundaries = new ArrayList<>(BOUNDARIES);
        return () -> {
            for (boolean[] probes : PROBES.values()) {
                System.arraycopy(kept.containsKey(probes) ? kept.get(probes) : new boolean[probes.length], 0, probes, 0, probes.length);
            }
            BOUNDARIES.retainAll(boundaries);
        };
    }

    // The methods below are called by instrumented code, where AsmBytecode and Tracer name them.

    public static boolean[] probes(String className, int count) {
        return PROBES.compute(className, (name, old) -> old != null && old.length == count ? old : new boolean[count]);
    }

    public static void enter(String method) {
        METHODS.add(method);
        String watched = handler;
        // The lambdas of one method share a prefix that ends in a dollar sign.
        if (watched != null && (watched.endsWith("$") ? method.startsWith(watched) : method.equals(watched))) {
            if (!handlerEntered) {
                handlerThread = Thread.currentThread();
            }
            handlerEntered = true;
        }
    }

    public static void caught(Throwable failure) {
        if (handlerEntered) {
            caught = failure;
        }
    }

    public static void caughtByCatchAll(Throwable failure, String className) {
        caught(failure);
        boolean isMistake = failure instanceof NullPointerException || failure instanceof ClassCastException
                || failure instanceof IndexOutOfBoundsException || failure instanceof ArithmeticException;
        if (isMistake && handlerEntered) {
            mistake = failure;
            mistakeCaughtIn = className;
        }
    }

    public static void loop() {
        if (--loopsLeft < 0) {
            Runaway.noteStop();
            Guard.stop("hang", "a loop that does not end");
        }
    }

    public static void objects(Object left, Object right, String site, String operator) {
        if (comparisons != null) {
            record(left, right, site, operator);
        }
    }

    public static void ints(int left, int right, String site, String operator) {
        if (left == right && operator.equals("order")) {
            BOUNDARIES.add(site);
        }
        if (comparisons != null) {
            record(left, right, site, operator);
        }
    }

    /** This and the next two replace the JVM's own instructions, and so return what those would. */
    public static int longs(long left, long right, String site) {
        objects(left, right, site, "order");
        return Long.compare(left, right);
    }

    public static int doubles(double left, double right, int whenUnordered, String site) {
        objects(left, right, site, "order");
        if (left < right) {
            return -1;
        }
        if (left > right) {
            return 1;
        }
        return left == right ? 0 : whenUnordered;
    }

    public static int floats(float left, float right, int whenUnordered, String site) {
        return doubles(left, right, whenUnordered, site);
    }

    private static synchronized void record(Object left, Object right, String site, String operator) {
        if (comparisons != null && COMPARISON_COUNTS.merge(site, 1, Integer::sum) <= COMPARISONS_PER_SITE) {
            comparisons.add(new Comparison(site, operator, left, right));
        }
    }
}
