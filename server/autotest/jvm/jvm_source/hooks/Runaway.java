package autotest.hooks;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives up the JVM when a loop swallows every error that should end it, as {@code retry()} does. */
public final class Runaway {
    private static final int MAX_STOPS = 1000;
    private static final byte[] STUCK = "{\"stuck\":true}\n".getBytes(StandardCharsets.US_ASCII);
    private static final AtomicInteger STOPS = new AtomicInteger();

    private Runaway() {}

    static void reset() {
        STOPS.set(0);
    }

    /** Comes before each error that is thrown to end a loop. Python kills a JVM that says it is stuck. */
    public static void noteStop() {
        if (STOPS.incrementAndGet() == MAX_STOPS) {
            try {
                new FileOutputStream(FileDescriptor.out).write(STUCK);
            } catch (IOException pythonHasGone) {
                return;
            }
        }
    }
}
