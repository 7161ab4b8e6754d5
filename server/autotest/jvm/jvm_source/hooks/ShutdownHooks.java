package autotest.hooks;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The shutdown hooks that the project's code has added. The worker halts without them, but the user's build runs them. */
public final class ShutdownHooks {
    private static final Map<Thread, String> OWNERS = new ConcurrentHashMap<>();
    private static final long LONGEST_WAIT_MILLIS = 5000;

    private ShutdownHooks() {}

    /** Called by {@code Runtime.addShutdownHook}. */
    public static void added(Object hook) {
        String caller = Callers.nearest(Callers.stack());
        if (hook != null && Callers.isProject(caller)) {
            OWNERS.put((Thread) hook, caller);
        }
        TestRunAgent.noteShutdownHook((Thread) hook);
    }

    /** Called by {@code Runtime.removeShutdownHook}. */
    public static void removed(Object hook) {
        OWNERS.keySet().removeIf(known -> known == hook);
    }

    /** The classes that added them. */
    public static Collection<String> owners() {
        return OWNERS.values();
    }

    public static void run() throws InterruptedException {
        for (Thread hook : OWNERS.keySet()) {
            if (hook.getState() == Thread.State.NEW) {
                hook.start();
                hook.join(LONGEST_WAIT_MILLIS);
            }
        }
    }

    public static void forget() {
        OWNERS.clear();
    }
}
