package autotest.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Records the calls of spies that run their real code in one case, since one of them may be why it fails. */
final class SpyCalls {
    interface Call {
        Object run() throws Throwable;
    }

    private final List<Object> threw = new ArrayList<>();
    private final List<Object> returned = new ArrayList<>();
    private final Thread caseThread = Thread.currentThread();
    private int depth;

    Object run(Map<String, Object> question, Call call) throws Throwable {
        if (Thread.currentThread() != caseThread) {
            return call.run();
        }
        depth++;
        try {
            Object result = call.run();
            if (depth == 1) {
                returned.add(0, question);
            }
            return result;
        } catch (Throwable failure) {
            threw.add(question);
            throw failure;
        } finally {
            depth--;
        }
    }

    /** Those that threw, innermost first; then the outermost of those that returned, latest first. */
    List<Object> suspects() {
        List<Object> suspects = new ArrayList<>(threw);
        suspects.addAll(returned);
        return suspects;
    }
}
