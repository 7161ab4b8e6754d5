package autotest.hooks;

import java.util.LinkedHashMap;
import java.util.Map;

/** What tells two versions of a class apart. Line numbers do not. */
public final class ClassLayout {
    /** A checksum of all but the methods' code and the values of private constants. */
    public long outline;
    /** The number of probes in each method, in JaCoCo's order. A key is the method, "@" and a checksum of its code. */
    public final Map<String, Integer> methods = new LinkedHashMap<>();

    public static String withoutChecksum(String method) {
        return method.substring(0, method.lastIndexOf('@'));
    }
}
