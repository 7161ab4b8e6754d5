package autotest.hooks;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The clock behind java.time, Date and Calendar, and behind the project's own calls of System.
 * Timeouts in the JDK and the frameworks ask System themselves, and keep the real time.
 */
public final class SimulatedClock {
    private static volatile long shiftMillis;
    private static volatile long tickMillis;
    private static final AtomicLong TICKED_MILLIS = new AtomicLong();

    private SimulatedClock() {}

    /** Each of the project's readings moves the clock on by a tick, as on a slow machine. */
    public static void set(long shift, long tick) {
        shiftMillis = shift;
        tickMillis = tick;
        TICKED_MILLIS.set(0);
    }

    // The methods below are called by instrumented code, where Readings and SimulationInstaller name them.

    public static long currentTimeMillis() {
        return System.currentTimeMillis() + shiftMillis + read();
    }

    public static long nanoTime() {
        return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(read());
    }

    public static Instant shifted(Instant now) {
        return now.plusMillis(shiftMillis + read());
    }

    private static long read() {
        return TICKED_MILLIS.addAndGet(Influences.note(Influences.Kind.CLOCK) ? tickMillis : 0);
    }
}
