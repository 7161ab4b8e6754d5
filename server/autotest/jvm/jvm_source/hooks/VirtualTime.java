package autotest.hooks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Runs a case's delayed work in order of its due time, without waiting for it.
 *
 * <p>Time moves only while all of the case's threads are idle, so a timeout never overtakes the work that it watches.
 * While a request blocks the case's own thread, a clock thread moves it.
 */
public final class VirtualTime {
    /** A written test waits for real, so a response that needs longer stops the case. */
    static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(3);
    /** Keeps sums of delays from overflowing. */
    static final long FAR = TimeUnit.DAYS.toNanos(3650);
    /** Work that still schedules more after this many rounds goes on for ever, as a poller does. */
    private static final int MAX_ROUNDS_AFTER_ANSWER = 100;
    private static final int MAX_ROUNDS_BEFORE_ANSWER = 1000;
    private static final long LONGEST_GIVING_WAY = TimeUnit.SECONDS.toNanos(1);

    private static final Object LOCK = new Object();
    /** In the order in which they were scheduled, which settles ties. */
    private static final List<Delay> DELAYS = new ArrayList<>();
    private static volatile long now;
    private static volatile long requestStart;
    private static volatile int rounds;
    private static volatile boolean isAnswered;
    private static volatile BooleanSupplier awaitedResult;
    /** No more delays are run in this case. */
    private static volatile boolean isOver;
    private static volatile Thread clock;

    private VirtualTime() {}

    public static void beginRequest() {
        if (!CaseThreads.isCaseThread()) {
            now = 0;
            isOver = false;
            CaseThreads.begin();
        }
        requestStart = now;
        rounds = 0;
        isAnswered = false;
    }

    /** Lets the work that the request set off come to rest. No time passes. */
    public static void endRequest() {
        isAnswered = true;
        runWhile(() -> false);
        rounds = 0;
    }

    /** Runs all that is left of the case's work, however late it is due. */
    public static void endCase() {
        if (!CaseThreads.isCaseThread()) {
            return;
        }
        isAnswered = true;
        runWhile(() -> advance(CaseThreads.NEVER));
        clock = null;
        CaseThreads.end();
    }

    /** Moves time on until the result is there, but by no more than a test may wait. Says whether it came. */
    public static boolean await(BooleanSupplier result, long mostMillis) {
        long limit = Math.min(after(TimeUnit.MILLISECONDS.toNanos(mostMillis)), requestStart + LONGEST_WAIT);
        awaitedResult = result;
        runWhile(() -> !result.getAsBoolean() && rounds < MAX_ROUNDS_BEFORE_ANSWER && advance(limit));
        awaitedResult = null;
        return result.getAsBoolean();
    }

    /**
     * Whether the response does not wait for what this thread does next. So that no race decides that, the thread
     * first lets the request go as far as it can.
     */
    public static boolean isAfterAnswer() {
        if (CaseThreads.isCaseThread() || !CaseThreads.isMember()) {
            return false;
        }
        long start = System.nanoTime();
        CaseThreads.watch(true);
        while ((CaseThreads.isWorking(Trace.handlerThread) || CaseThreads.isWorking(CaseThreads.caseThread()))
                && System.nanoTime() - start < LONGEST_GIVING_WAY) {
            CaseThreads.pause();
        }
        CaseThreads.watch(false);
        BooleanSupplier result = awaitedResult;
        return isAnswered || result != null && result.getAsBoolean();
    }

    // The project's code calls these in place of sleeping, where Tracer names them.

    public static void sleep(long millis) throws InterruptedException {
        sleep(TimeUnit.MILLISECONDS, millis);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        sleep(millis);
    }

    public static void sleep(Duration duration) throws InterruptedException {
        sleep(duration.toMillis());
    }

    public static void sleep(TimeUnit unit, long amount) throws InterruptedException {
        if (!CaseThreads.isMember()) {
            unit.sleep(amount);
            return;
        }
        boolean isOnlyWork;
        synchronized (LOCK) {
            isOnlyWork = CaseThreads.isAlone() && DELAYS.isEmpty();
        }
        if (isOnlyWork) {
            now = after(unit.toNanos(amount));
            stopLongWait(now);
        } else {
            new Sleep().take(unit.toNanos(amount));
        }
    }

    private static final class Sleep extends Delay {
        private final CountDownLatch end = new CountDownLatch(1);
        private volatile boolean isWanted = true;
        private volatile boolean isDropped;

        void take(long nanos) throws InterruptedException {
            hold(this, nanos);
            try {
                end.await();
            } finally {
                isWanted = false;
            }
            if (isDropped) {
                Runaway.noteStop();
                throw new Error("The case is over, and with it this thread's work.");
            }
        }

        @Override
        boolean isWanted() {
            return isWanted;
        }

        @Override
        void release() {
            end.countDown();
        }

        @Override
        void drop() {
            isDropped = true;
            end.countDown();
        }
    }

    static long after(long nanos) {
        return Math.min(now + Math.max(0, Math.min(nanos, FAR)), 2 * FAR);
    }

    static boolean isClock(Thread thread) {
        return thread instanceof Clock;
    }

    static void hold(Delay delay, long nanos) {
        synchronized (LOCK) {
            delay.due = after(nanos);
            delay.isRepetition |= isAnswered && rounds >= MAX_ROUNDS_AFTER_ANSWER;
            DELAYS.add(delay);
            if (clock == null && !isAnswered) {
                clock = new Clock();
                clock.start();
            }
        }
    }

    private static final class Clock extends Thread {
        Clock() {
            super("virtual time");
            setDaemon(true);
        }

        @Override
        public void run() {
            CaseThreads.watch(true);
            while (clock == this) {
                synchronized (LOCK) {
                    if (clock == this && !isAnswered && !DELAYS.isEmpty() && CaseThreads.areIdle()) {
                        advanceForBlockedRequest();
                    }
                }
                CaseThreads.pause();
            }
        }
    }

    /** Past the longest wait the case is stopped, but time moves on so that the request comes to an end. */
    private static void advanceForBlockedRequest() {
        advance(CaseThreads.NEVER);
        try {
            stopLongWait(rounds < MAX_ROUNDS_BEFORE_ANSWER ? now : Math.max(now, requestStart + LONGEST_WAIT + 1));
        } catch (Guard.Stopped recorded) {
            isOver |= rounds >= MAX_ROUNDS_BEFORE_ANSWER;
        }
    }

    private static void stopLongWait(long until) {
        if (until - requestStart > LONGEST_WAIT) {
            Guard.stop("sleep", TimeUnit.NANOSECONDS.toMillis(until - requestStart) + " ms");
        }
    }

    /** Takes a step whenever the other threads are idle, until it says false. Python's deadline is the limit. */
    private static void runWhile(BooleanSupplier step) {
        CaseThreads.watch(true);
        Thread.interrupted(); // else no pause would last
        try {
            while (true) {
                synchronized (LOCK) {
                    if (CaseThreads.areIdle() && !step.getAsBoolean()) {
                        return;
                    }
                }
                CaseThreads.pause();
            }
        } finally {
            CaseThreads.watch(false);
        }
    }

    /** Deals with the next delay. False if none is due by {@code limit}. */
    private static boolean advance(long limit) {
        Delay next = null;
        for (Delay delay : new ArrayList<>(DELAYS)) {
            if (isOver || !delay.isWanted() || isAnswered && delay.isRepetition) {
                DELAYS.remove(delay);
                delay.drop();
                return true;
            }
            if (next == null || delay.due < next.due) {
                next = delay;
            }
        }
        long due = next == null ? CaseThreads.NEVER : next.due;
        long horizon = Math.min(due, Math.min(limit, requestStart + LONGEST_WAIT));
        long timeout = isAnswered ? horizon : CaseThreads.firstTimeout(horizon);
        if (timeout < horizon) {
            now = Math.max(now, timeout); // The JDK's timed waits read the real clock, so this one must run out.
            return true;
        }
        if (next == null || due > limit) {
            return false;
        }
        DELAYS.remove(next);
        now = Math.max(now, due);
        rounds++;
        next.release();
        return true;
    }
}
