package autotest.hooks;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads from a stack who asked the JDK to do something. */
final class Callers {
    private static final String[] JDK = {"java.", "javax.", "jdk.", "sun.", "com.sun.", "autotest.hooks."};

    /** Null on JDK 8. */
    private static final Walker WALKER = Walker.create();

    private Callers() {}

    /** The JDK's StackWalker, which reads only the frames that are asked for. */
    private static final class Walker {
        private final Class<?> type = Class.forName("java.lang.StackWalker");
        private final Object instance = type.getMethod("getInstance").invoke(null);
        private final Method walk = type.getMethod("walk", Function.class);
        private final Method toElement = Class.forName("java.lang.StackWalker$StackFrame").getMethod("toStackTraceElement");

        private Walker() throws ReflectiveOperationException {}

        static Walker create() {
            try {
                return new Walker();
            } catch (ReflectiveOperationException onJdk8) {
                return null;
            }
        }

        boolean test(Predicate<Iterator<StackTraceElement>> question) {
            Function<Stream<?>, Boolean> onFrames =
                    frames -> question.test(frames.map(frame -> (StackTraceElement) call(toElement, frame)).iterator());
            return (Boolean) call(walk, instance, onFrames);
        }

        private static Object call(Method method, Object target, Object... arguments) {
            try {
                return method.invoke(target, arguments);
            } catch (ReflectiveOperationException failure) {
                if (failure.getCause() instanceof Error) {
                    throw (Error) failure.getCause(); // such as the project's own stack overflow
                }
                throw new IllegalStateException(failure);
            }
        }
    }

    /** For a question that the innermost frames answer. A request's whole stack is some hundred frames deep. */
    static boolean test(Predicate<Iterator<StackTraceElement>> question) {
        return WALKER == null ? question.test(Arrays.asList(stack()).iterator()) : WALKER.test(question);
    }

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
