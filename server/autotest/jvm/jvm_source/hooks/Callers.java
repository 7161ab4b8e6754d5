package autotest.hooks;

/** Reads from a stack who asked the JDK to do something. */
final class Callers {
    private static final String[] JDK = {"java.", "javax.", "jdk.", "sun.", "com.sun.", "autotest.hooks."};

    private Callers() {}

    static StackTraceElement[] stack() {
        return new Throwable().getStackTrace();
    }

    /** The innermost class that is not the JDK's, or an empty text. */
    static String nearest(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            if (!startsWithAny(frame.getClassName(), JDK)) {
                return frame.getClassName();
            }
        }
        return "";
    }

    static boolean includes(StackTraceElement[] stack, String... prefixes) {
        for (StackTraceElement frame : stack) {
            if (startsWithAny(frame.getClassName(), prefixes)) {
                return true;
            }
        }
        return false;
    }

    static boolean isProject(String className) {
        ProjectCode project = Guard.project;
        return project != null && project.owns(className);
    }

    static boolean startsWithAny(String className, String... prefixes) {
        for (String prefix : prefixes) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
