package autotest.hooks;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** Tells the project's code about another machine than this one. Python chooses what that is like. */
public final class SimulatedMachine {
    private static final String[] MACHINE_PROPERTIES = {
        "user.", "os.", "java.version", "java.vendor", "java.home", "java.io.tmpdir", "java.class.", "java.library.path",
        "java.runtime.", "java.specification.", "java.vm.", "sun.", "file.encoding", "native.encoding", "line.separator", "PID",
    };
    private static final byte[] OTHER_LOOPBACK = {127, 0, 0, 7};

    /** Null for this machine. */
    private static volatile Map<String, String> properties;
    private static volatile String everyVariable;
    private static volatile int processors;

    private SimulatedMachine() {}

    /** Every environment variable gets the one value, or is unset if that is null. */
    public static void set(Map<String, String> otherProperties, String variable, int processorCount) {
        everyVariable = variable;
        processors = processorCount;
        properties = otherProperties;
    }

    // The methods below are called by instrumented code, where Readings and SimulationInstaller name them.

    public static String getProperty(String key) {
        return getProperty(key, null);
    }

    public static String getProperty(String key, String fallback) {
        String value = System.getProperty(key);
        return value == null ? fallback : (String) setting(value, key);
    }

    public static Properties getProperties() {
        if (!isOther()) {
            return System.getProperties();
        }
        Properties other = new Properties();
        System.getProperties().forEach((key, value) -> other.put(key, setting(value, key.toString())));
        return other;
    }

    /** What a property source found. Only a system property that describes the machine is changed. */
    public static Object setting(Object value, String key) {
        if (value == null || !describesMachine(key) || !value.equals(System.getProperty(key)) || !isOther()) {
            return value;
        }
        // A folder that is spelled like this is still there, and a number is still a number.
        String text = value.toString();
        return properties.getOrDefault(key, key.endsWith(".dir") || key.endsWith(".home") ? text + "/." : text + "1");
    }

    public static String lineSeparator() {
        return getProperty("line.separator");
    }

    public static String getenv(String name) {
        return isOther() ? everyVariable : System.getenv(name);
    }

    public static Map<String, String> getenv() {
        if (!isOther()) {
            return System.getenv();
        }
        return everyVariable == null ? Collections.<String, String>emptyMap() : new EveryVariable(everyVariable);
    }

    public static InetAddress getLocalHost() throws UnknownHostException {
        return isOther() ? InetAddress.getByAddress("other-host", OTHER_LOOPBACK) : InetAddress.getLocalHost();
    }

    /** Asks no name server about the made-up host. */
    public static String getCanonicalHostName(InetAddress address) {
        return address.toString().startsWith("other-host/") ? address.getHostName() : address.getCanonicalHostName();
    }

    public static int processors(int real) {
        return isOther() ? processors : real;
    }

    /** An amount of memory or disk space, or the id of a process. */
    public static long amount(long real) {
        return isOther() ? real + real / 2 + processors : real;
    }

    /** The result of {@code Runtime.version()}, whose class Java 8 does not have. */
    public static Object version(Object real) throws ReflectiveOperationException {
        return isOther() ? real.getClass().getMethod("parse", String.class).invoke(null, properties.get("java.version")) : real;
    }

    private static boolean isOther() {
        return Influences.note(Influences.Kind.MACHINE) && properties != null;
    }

    private static boolean describesMachine(String key) {
        for (String prefix : MACHINE_PROPERTIES) {
            if (key.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** An environment that has whichever variable it is asked for. */
    private static final class EveryVariable extends HashMap<String, String> {
        private static final long serialVersionUID = 1;
        private final String value;

        EveryVariable(String value) {
            super(Collections.singletonMap("OTHER", value));
            this.value = value;
        }

        @Override
        public String get(Object name) {
            return value;
        }

        @Override
        public String getOrDefault(Object name, String fallback) {
            return value;
        }

        @Override
        public boolean containsKey(Object name) {
            return true;
        }
    }
}
