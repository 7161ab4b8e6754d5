package autotest.hooks;

import java.lang.instrument.Instrumentation;

/** The worker's Java agent. It only keeps the instrumentation, with which the guard is installed. */
public final class Agent {
    public static volatile Instrumentation instrumentation;

    private Agent() {}

    public static void premain(String arguments, Instrumentation given) {
        instrumentation = given;
    }
}
