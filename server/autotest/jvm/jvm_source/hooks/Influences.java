package autotest.hooks;

import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Notes what the project's code reads of its surroundings. The call stack tells its readings from the framework's. */
public final class Influences {
    /** Python knows these by name. */
    public enum Kind { CLOCK, MACHINE, CHANCE, ENTROPY, ORDER }

    /** Libraries that keep time, draw lots and walk sets for purposes of their own. */
    private static final String[] FRAMEWORKS = {
        "org.springframework.", "org.mockito.", "net.bytebuddy.", "org.junit.", "junit.", "reactor.", "io.netty.",
        "ch.qos.logback.", "org.slf4j.", "org.apache.logging.", "org.apache.commons.logging.", "java.util.logging.",
        "org.apache.catalina.", "org.apache.tomcat.", "io.micrometer.", "org.hibernate.", "org.jacoco.",
        "com.mysql.", "org.mariadb.", "org.postgresql.",
        "java.lang.ClassLoader", "java.lang.invoke.", "java.text.", "sun.security.", "com.fasterxml.jackson.databind.util.",
        "autotest.worker.", "autotest.tools.",
    };
    /** The parts of those that only do what their caller asks. */
    private static final String[] HELPERS = {"org.springframework.util.", "org.springframework.security.oauth2."};
    /** Passes on what a setting says of the machine. The times that it reads are for its own cache. */
    private static final String[] SETTINGS = {"org.springframework.core.env.", "org.springframework.boot.context.properties.source."};
    /** Code that works for the project or its test, with none of their methods on the stack. */
    private static final String[] PROXIES = {
        "autotest.worker.Interpreter", "org.hibernate.validator.internal.constraintvalidators.",
        "org.springframework.util.PropertyPlaceholderHelper", "org.springframework.util.PlaceholderParser",
        "com.fasterxml.jackson.databind.ser.std.", "com.fasterxml.jackson.databind.ser.impl.StringCollectionSerializer",
        "tools.jackson.databind.ser.jdk.", "com.google.gson.internal.bind.", "com.alibaba.fastjson.serializer.",
        "com.alibaba.fastjson2.writer.", "reactor.core.publisher.FluxIterable", "reactor.core.publisher.FluxStream",
    };
    /** Reading the stack is slow, and a loop that draws a million numbers says no more than its first rounds. */
    private static final int MAX_CHECKED_READINGS = 50;

    private static final Map<Kind, AtomicInteger> READINGS = new ConcurrentHashMap<>();
    private static volatile Predicate<String> isProjectClass = name -> false;
    private static volatile Map<String, Set<Kind>> byInitializer = new ConcurrentHashMap<>();

    private Influences() {}

    /** Watches the classes of one class loader. What their static initializers read goes into the map, by class. */
    public static void watch(Predicate<String> projectClasses, Map<String, Set<Kind>> initializers) {
        isProjectClass = projectClasses;
        byInitializer = initializers;
    }

    /** What was read since the last call. */
    public static Set<Kind> take() {
        Set<Kind> read = new TreeSet<>(READINGS.keySet());
        READINGS.clear();
        return read;
    }

    public static Map<String, Set<Kind>> ofInitializers() {
        return new TreeMap<>(byInitializer);
    }

    public static boolean isFramework(String className) {
        // A library's own copy of Byte Buddy draws the names of its classes, and cannot define one name twice.
        return Callers.startsWithAny(className, FRAMEWORKS) || className.contains(".bytebuddy.");
    }

    /** Notes a reading if it is the project's, and says whether it is. */
    static boolean note(Kind kind) {
        AtomicInteger count = READINGS.get(kind);
        // The framework's own walks must never be taken for the project's, which changes them.
        if (kind != Kind.ORDER && count != null && count.get() >= MAX_CHECKED_READINGS) {
            return true;
        }
        if (!Callers.test(frames -> isForProject(frames, kind == Kind.MACHINE))) {
            return false;
        }
        READINGS.computeIfAbsent(kind, first -> new AtomicInteger()).incrementAndGet();
        for (StackTraceElement frame : Callers.stack()) {
            if (isInitializer(frame) && isProjectClass.test(frame.getClassName())) {
                byInitializer.computeIfAbsent(frame.getClassName(), name -> ConcurrentHashMap.newKeySet()).add(kind);
            }
        }
        return true;
    }

    private static boolean isForProject(Iterator<StackTraceElement> frames, boolean maybeForSetting) {
        while (frames.hasNext()) {
            StackTraceElement frame = frames.next();
            String name = frame.getClassName();
            if (isProjectClass.test(name) || Callers.startsWithAny(name, PROXIES)) {
                return true;
            }
            boolean isHelper = Callers.startsWithAny(name, HELPERS)
                    || (maybeForSetting && Callers.startsWithAny(name, SETTINGS));
            // A library would keep what its initializer is told for as long as the JVM lives.
            if (isInitializer(frame) || (isFramework(name) && !isHelper)) {
                return false;
            }
        }
        return false;
    }

    private static boolean isInitializer(StackTraceElement frame) {
        return frame.getMethodName().equals("<clinit>");
    }
}
