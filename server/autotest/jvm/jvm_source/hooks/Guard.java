package autotest.hooks;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Stops ordinary code from reaching the network, other processes and the user's files. No sandbox for hostile code. */
public final class Guard {
    /** An Error, so that few catch blocks swallow it; the hit is also recorded for those that do. */
    public static final class Stopped extends Error {
        private static final long serialVersionUID = 1L;
        public final String kind;

        Stopped(String kind, String target) {
            super(target);
            this.kind = kind;
        }
    }

    private static final String FAILED_INITIALIZER = "Could not initialize class ";
    /** A static initializer runs once here, but again in any JVM that runs a test which uses its class. */
    private static final Map<String, Stopped> STOPPED_INITIALIZERS = new ConcurrentHashMap<>();

    /** Whether a hit is to be stopped. Null while the guard is off. */
    private static volatile Predicate<Stopped> judge;
    private static volatile Stopped firstHit;
    static volatile ProjectCode project;

    private Guard() {}

    /** Switches the guard on in the worker, where the temporary folder stands for the user's. */
    public static void arm(File writableFolder) throws IOException {
        FileGuard.allow(writableFolder);
        FileGuard.protectTemporaryFolder();
        arm(hit -> true);
    }

    static void arm(Predicate<Stopped> given) {
        judge = given;
    }

    public static void disarm() {
        judge = null;
    }

    static boolean isArmed() {
        return judge != null;
    }

    /** Takes the classes of a new class loader, and forgets what those of the last one did. */
    public static void watch(ProjectCode code) {
        project = code;
        STOPPED_INITIALIZERS.clear();
    }

    /** The first thing that was stopped since the last call, or null. */
    public static Stopped takeHit() {
        Stopped hit = firstHit;
        firstHit = null;
        return hit;
    }

    /** Like {@link #takeHit}, but a case is also blamed for the static initializers of the classes that it ran. */
    public static Stopped takeHitOfCase() {
        STOPPED_INITIALIZERS.forEach((name, hit) -> {
            for (boolean wasRun : Trace.PROBES.getOrDefault(name, new boolean[0])) {
                if (wasRun && firstHit == null) {
                    firstHit = hit;
                }
            }
        });
        return takeHit();
    }

    /** The kinds are the values of {@code StopKind} in {@code jvm/thrown.py}. */
    public static void stop(String kind, Object target) {
        Predicate<Stopped> current = judge;
        if (current == null || (kind.equals("process") || kind.equals("file")) && OwnServers.isLaunching()) {
            return;
        }
        // On Windows a selector makes its pipe from a pair of sockets, which lead nowhere else.
        if (Callers.includes(Callers.stack(), "sun.nio.ch.PipeImpl")) {
            return;
        }
        String text = target instanceof Object[] ? Arrays.toString((Object[]) target) : String.valueOf(target);
        Stopped stopped = new Stopped(kind, text);
        if (current.test(stopped)) {
            record(stopped);
            throw stopped;
        }
    }

    private static void record(Stopped hit) {
        if (firstHit == null) {
            firstHit = hit;
        }
        for (StackTraceElement frame : Callers.stack()) {
            if (frame.getMethodName().equals("<clinit>")) {
                STOPPED_INITIALIZERS.putIfAbsent(frame.getClassName(), hit);
            }
        }
    }

    // The methods below are called by the JDK's classes, where GuardInstaller names them.

    public static void connect(Object address) {
        if (!OwnServers.listensAt(address)) {
            stop("network", address);
        }
    }

    public static void connect(Object host, int port) {
        connect(new InetSocketAddress((InetAddress) host, port));
    }

    public static void send(Object address) {
        stop("network", address);
    }

    /** A literal address or localhost needs no name server. */
    public static void lookUp(Object host) {
        if (host != null && !host.toString().matches("|localhost|[0-9.]+|.*:.*")) {
            stop("network", host);
        }
    }

    public static void startProcess(Object command) {
        stop("process", command);
    }

    public static void exit() {
        stop("exit", "exit or halt");
    }

    /** The JVM refuses a class whose initializer has failed, and says so only in this message. */
    public static void classRefused(Object message) {
        if (message != null && message.toString().startsWith(FAILED_INITIALIZER)) {
            Stopped hit = STOPPED_INITIALIZERS.get(message.toString().substring(FAILED_INITIALIZER.length()));
            if (hit != null) {
                record(hit);
            }
        }
    }
}
