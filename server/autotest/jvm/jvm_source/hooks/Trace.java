package autotest.hooks;

import java.time.Duration;
import java.time.Instant;
import java.time.Year;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** What the project's instrumented code reports while a case runs. */
public final class Trace {
    private static final int COMPARISONS_PER_SITE = 3;
    private static final long MAX_SLEEP_MILLIS = 3000;

    public static final Map<String, boolean[]> PROBES = new ConcurrentHashMap<>();
    /** Ordered comparisons whose operands were equal: the cases that tell "less" from "less or equal". */
    public static final Set<String> BOUNDARIES = ConcurrentHashMap.newKeySet();

    public static volatile boolean handlerEntered;
    private static volatile String handler;
    private static volatile List<Object[]> comparisons;
    private static final Map<String, Integer> COMPARISON_COUNTS = new ConcurrentHashMap<>();
    private static volatile Thread caseThread;
    private static long sleptMillis;
    private static long loopsLeft = Long.MAX_VALUE;
    private static volatile Duration clockShift = Duration.ZERO;

    private Trace() {}

    public static void begin(String watchedHandler, boolean withComparisons, long loopLimit) {
        for (boolean[] probes : PROBES.values()) {
            java.util.Arrays.fill(probes, false);
        }
        BOUNDARIES.clear();
        COMPARISON_COUNTS.clear();
        handler = watchedHandler;
        handlerEntered = false;
        comparisons = withComparisons ? new ArrayList<>() : null;
        loopsLeft = loopLimit;
        caseThread = watchedHandler == null ? null : Thread.currentThread();
        sleptMillis = 0;
    }

    public static synchronized List<Object[]> end() {
        List<Object[]> seen = comparisons == null ? new ArrayList<>() : comparisons;
        comparisons = null;
        caseThread = null;
        loopsLeft = Long.MAX_VALUE;
        return seen;
    }

    public static boolean[] probes(String className, int count) {
        return PROBES.compute(className, (name, old) -> old != null && old.length == count ? old : new boolean[count]);
    }

    public static void enter(String method) {
        String watched = handler;
        // The lambdas of one method share a prefix that ends in a dollar sign.
        if (watched != null && (watched.endsWith("$") ? method.startsWith(watched) : method.equals(watched))) {
            handlerEntered = true;
        }
    }

    public static void loop() {
        if (--loopsLeft < 0) {
            Guard.stop("hang", "a loop that does not end");
        }
    }

    /** In place of sleeping. A written test will sleep for real, so a long sleep stops the case. */
    public static void sleep(long millis) throws InterruptedException {
        if (Thread.currentThread() != caseThread) {
            Thread.sleep(millis);
            return;
        }
        sleptMillis += Math.min(millis, Integer.MAX_VALUE);
        if (sleptMillis > MAX_SLEEP_MILLIS) {
            Guard.stop("sleep", sleptMillis + " ms");
        }
    }

    public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
        sleep(unit.toMillis(amount));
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

    public static int longs(long left, long right, String site) {
        objects(left, right, site, "order");
        return Long.compare(left, right);
    }

    public static int doubles(double left, double right, int whenUnordered, String site) {
        objects(left, right, site, "order");
        return left == right ? 0 : left < right ? -1 : left > right ? 1 : whenUnordered;
    }

    public static int floats(float left, float right, int whenUnordered, String site) {
        return doubles(left, right, whenUnordered, site);
    }

    private static synchronized void record(Object left, Object right, String site, String operator) {
        if (comparisons != null && COMPARISON_COUNTS.merge(site, 1, Integer::sum) <= COMPARISONS_PER_SITE) {
            comparisons.add(new Object[] {site, operator, left, right});
        }
    }

    public static void shiftClock(Duration shift) {
        clockShift = shift;
    }

    public static long shiftedMillis(long now) {
        return now + clockShift.toMillis();
    }

    /** Moves a reading of the clock, so that a replay shows which answers depend on the day. */
    public static Object shifted(Object now) {
        if (clockShift.isZero()) {
            return now;
        }
        if (now instanceof Date) {
            ((Date) now).setTime(shiftedMillis(((Date) now).getTime()));
        } else if (now instanceof Calendar) {
            ((Calendar) now).setTimeInMillis(shiftedMillis(((Calendar) now).getTimeInMillis()));
        } else if (now instanceof Year || now instanceof YearMonth) {
            return ((Temporal) now).plus(1, ChronoUnit.YEARS);
        } else if (now instanceof Instant || now instanceof Temporal && ((Temporal) now).isSupported(ChronoUnit.SECONDS)) {
            return ((Temporal) now).plus(clockShift);
        } else if (now instanceof Temporal) {
            return ((Temporal) now).plus(clockShift.toDays(), ChronoUnit.DAYS);
        }
        return now;
    }
}
