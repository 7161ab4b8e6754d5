package autotest.hooks;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The guard as an agent of the JVMs in which the build tool or PIT runs the written tests. It stays armed to their end.
 *
 * <p>{@code build/guard.py} writes the file of settings that is its argument, and reads the hits.
 */
public final class TestRunAgent {
    /** Every JVM of the build gets the agent, and only these run tests. */
    private static final Pattern TEST_JVM = Pattern.compile(
            ".*surefirebooter[^/\\\\]*\\.jar.*|org\\.apache\\.maven\\.surefire\\.booter\\..*|org\\.pitest\\.\\S*Minion.*"
                    + "|\\S*GradleWorkerMain '?Gradle Test Executor.*");
    /** These talk to the build tool, write its results, attach agents and end the JVM. */
    private static final String[] MACHINERY = {
        "org.apache.maven.", "org.jacoco.", "org.pitest.", "org.junit.platform.reporting.", "net.bytebuddy.agent.",
        "org.gradle.", "worker.org.gradle.", "net.rubygrapefruit.",
    };
    private static final String[] LOGGING = {
        "ch.qos.logback.", "net.logstash.", "org.apache.logging.", "org.apache.log4j.", "java.util.logging.",
    };

    private static final Map<Thread, StackTraceElement> TEST_BY_SHUTDOWN_HOOK = new ConcurrentHashMap<>();
    private static List<String> testClasses;
    private static List<String> classFolders;
    private static File temporary;
    private static volatile OutputStream hits;

    private TestRunAgent() {}

    public static void premain(String arguments, Instrumentation instrumentation) throws Exception {
        // PIT passes its own agents on, so that this one can come twice.
        if (hits != null || !TEST_JVM.matcher(System.getProperty("sun.java.command", "")).matches()) {
            return;
        }
        Properties settings = new Properties();
        try (Reader reader = Files.newBufferedReader(new File(arguments).toPath())) {
            settings.load(reader);
        }
        testClasses = Arrays.asList(settings.getProperty("testClasses").split("\n"));
        classFolders = Arrays.asList(settings.getProperty("classFolders").split("\n"));
        temporary = new File(settings.getProperty("temporary"));
        System.setProperty("java.io.tmpdir", temporary.getPath());
        System.setProperty("test.servers.folder", settings.getProperty("servers"));
        System.setProperty("io.netty.transport.noNative", "true"); // native sockets would pass the guard
        FileGuard.allow(temporary);
        FileGuard.allow(new File(settings.getProperty("writable")));
        hits = new FileOutputStream(settings.getProperty("hits"), true);

        List<URL> urls = new ArrayList<>();
        for (String entry : settings.getProperty("tools").split("\n")) {
            urls.add(new File(entry).toURI().toURL());
        }
        ClassLoader tools = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent());
        for (String installer : new String[] {"GuardInstaller", "LogRedirector"}) {
            tools.loadClass("autotest.tools." + installer).getMethod("install", Instrumentation.class).invoke(null, instrumentation);
        }
        Guard.arm(TestRunAgent::judge);
    }

    /** Where a log file goes. Called by the logging libraries, where LogRedirector names them. */
    public static String logFile(String name) {
        if (name == null || FileGuard.mayChange(name)) {
            return name;
        }
        return new File(temporary, "logs/" + name.replace(":", "").replace("..", "")).getPath();
    }

    static void noteShutdownHook(Thread hook) {
        StackTraceElement test = hits == null ? null : testOn(Callers.stack());
        if (test != null) {
            TEST_BY_SHUTDOWN_HOOK.put(hook, test);
        }
    }

    private static boolean judge(Guard.Stopped hit) {
        StackTraceElement[] stack = hit.getStackTrace();
        // What is deleted on exit was judged when it was put on the list.
        if (Callers.startsWithAny(Callers.nearest(stack), MACHINERY) || Callers.includes(stack, "java.io.DeleteOnExitHook")) {
            return false;
        }
        if (Callers.includes(stack, LOGGING)) {
            // An appender expects its server to be down at times, and that is no fault of a test's.
            TestRunAgent.<RuntimeException>raise(new UnknownHostException("Not available to tests: " + hit.getMessage()));
        }
        report(hit, stack);
        return true;
    }

    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void raise(Throwable checked) throws T {
        throw (T) checked;
    }

    /** One line: the kind, the target, the test's class and method, and the project's classes on the stack. */
    private static void report(Guard.Stopped hit, StackTraceElement[] stack) {
        List<String> classes = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            String file = frame.getClassName().replace('.', '/') + ".class";
            if (classFolders.stream().anyMatch(folder -> new File(folder, file).isFile())) {
                classes.add(frame.getClassName());
            }
        }
        StackTraceElement test = testOn(stack);
        if (test == null) {
            test = TEST_BY_SHUTDOWN_HOOK.get(Thread.currentThread());
        }
        if (test == null && !classes.isEmpty()) {
            test = runningTest();
        }
        String line = String.join("\t", hit.kind, hit.getMessage().replaceAll("\\s", " "),
                test == null ? "" : test.getClassName(), test == null ? "" : test.getMethodName(), String.join(" ", classes));
        try {
            hits.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static StackTraceElement runningTest() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            StackTraceElement test = testOn(stack);
            if (test != null) {
                return test;
            }
        }
        return null;
    }

    /** The outermost frame of a test class, which is the method that JUnit called. */
    private static StackTraceElement testOn(StackTraceElement[] stack) {
        for (int i = stack.length - 1; i >= 0; i--) {
            boolean isLambda = stack[i].getMethodName().startsWith("lambda$");
            if (!isLambda && testClasses.contains(stack[i].getClassName().replaceFirst("\\$.*", ""))) {
                return stack[i];
            }
        }
        return null;
    }
}
