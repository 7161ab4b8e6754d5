package autotest.worker;

import autotest.hooks.Guard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Turns exceptions into the data that {@code jvm/thrown.py} reads. */
final class Failures {
    private static final int MAX_CAUSES = 20;
    private static final int MAX_FRAMES = 12;
    private static final int MAX_MESSAGE = 2000;

    private Failures() {}

    /** The exception and its causes, outermost first. */
    static List<Object> chain(Throwable failure) {
        List<Object> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < MAX_CAUSES; cause = cause.getCause()) {
            List<String> types = new ArrayList<>();
            for (Class<?> type = cause.getClass(); type != Object.class; type = type.getSuperclass()) {
                types.add(type.getName());
            }
            String message = cause.getMessage();
            Map<String, Object> link = Json.object("types", types, "frames", frames(cause.getStackTrace()), "message",
                    message == null ? null : message.substring(0, Math.min(message.length(), MAX_MESSAGE)));
            if (cause instanceof Guard.Stopped) {
                link.put("guard", ((Guard.Stopped) cause).kind);
            }
            chain.add(link);
        }
        return chain;
    }

    /** The top frame, the project's frames, each frame that the project's code called, and the making of a mock's answer. */
    static List<Object> frames(StackTraceElement[] stack) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        List<Object> frames = new ArrayList<>();
        for (int i = 0; i < stack.length && frames.size() < MAX_FRAMES; i++) {
            boolean isCalledByProject = i + 1 < stack.length && owns(loader, stack[i + 1]);
            boolean makesAnswer = stack[i].getMethodName().equals("makeAnswer") && stack[i].getClassName().startsWith("autotest.");
            if (i == 0 || owns(loader, stack[i]) || isCalledByProject || makesAnswer) {
                frames.add(Arrays.asList(stack[i].getClassName(), stack[i].getMethodName(), stack[i].getLineNumber()));
            }
        }
        return frames;
    }

    private static boolean owns(ClassLoader loader, StackTraceElement frame) {
        return loader instanceof ProjectLoader && ((ProjectLoader) loader).owns(frame.getClassName());
    }
}
