package autotest.hooks;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Knows which threads work for the running case, and whether they are idle.
 *
 * <p>A thread joins the case when one of the case's threads starts or unparks it. That is how every pool hands over
 * work, so no pool needs to be known.
 */
public final class CaseThreads {
    private static final class Member {
        volatile boolean isParked;
        /** It was unparked. Its state says "waiting" until the system gets round to running it. */
        volatile boolean isWoken;
        /** It waits for the case's other threads, in {@link #pause}. */
        volatile boolean isWatching;
        /** When its timed park ends, in virtual time. */
        volatile long timeout = NEVER;
        boolean isListening;
        long lookedAt = System.nanoTime();
    }

    static final long NEVER = Long.MAX_VALUE;
    /** Nothing tells us when a monitor or a selector wakes a thread, so such a thread must stay quiet for this long. */
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final long PAUSE_NANOS = 50_000;

    private static final Map<Thread, Member> MEMBERS = new ConcurrentHashMap<>();
    /** Null outside a case. */
    private static volatile Thread caseThread;
    private static volatile long lastActivity;

    private CaseThreads() {}

    static void begin() {
        MEMBERS.clear();
        MEMBERS.put(Thread.currentThread(), new Member());
        caseThread = Thread.currentThread();
    }

    static void end() {
        caseThread = null;
        MEMBERS.clear();
    }

    static boolean isMember() {
        return current() != null;
    }

    static boolean isCaseThread() {
        return Thread.currentThread() == caseThread;
    }

    static boolean isAlone() {
        return MEMBERS.size() == 1;
    }

    private static Member current() {
        return caseThread == null ? null : MEMBERS.get(Thread.currentThread());
    }

    // The methods below are called by the JDK's classes, where SchedulingInstaller names them.

    public static void starting(Object thread) {
        // A timer's own thread never runs a case's tasks: see Timers.
        if (isMember() && !thread.getClass().getName().equals("java.util.TimerThread")) {
            enlist((Thread) thread);
        }
    }

    public static void unparking(Object thread) {
        if (thread == null || caseThread == null) {
            return;
        }
        Member member = isMember() ? enlist((Thread) thread) : MEMBERS.get(thread);
        if (member != null) {
            member.isWoken = true;
        }
    }

    public static void parking() {
        parking(NEVER);
    }

    public static void parking(long nanos) {
        Member member = current();
        if (member != null) {
            member.timeout = nanos == NEVER ? NEVER : VirtualTime.after(nanos);
            member.isParked = true;
        }
    }

    public static void unparked() {
        Member member = current();
        if (member != null) {
            if (!member.isWatching) {
                noteActivity();
            }
            member.isParked = false;
            member.isWoken = false;
            member.timeout = NEVER;
        }
    }

    private static Member enlist(Thread thread) {
        noteActivity();
        Member added = new Member();
        added.isParked = LockSupport.getBlocker(thread) != null;
        Member known = MEMBERS.putIfAbsent(thread, added);
        return known == null ? added : known;
    }

    /** Whether no thread of the case, but for this one, can go on by itself. */
    static boolean areIdle() {
        long before = lastActivity;
        for (Map.Entry<Thread, Member> entry : MEMBERS.entrySet()) {
            Thread thread = entry.getKey();
            if (thread != Thread.currentThread() && !VirtualTime.isClock(thread) && !isIdle(thread, entry.getValue())) {
                return false;
            }
        }
        // Else a thread that was looked at late may have woken one that was looked at early.
        return lastActivity == before;
    }

    /** Whether the thread is the case's, and neither waits nor watches the others. */
    static boolean isWorking(Thread thread) {
        Member member = thread == null || thread == Thread.currentThread() ? null : MEMBERS.get(thread);
        if (member == null || member.isWatching) {
            return false;
        }
        return thread.getState() == Thread.State.RUNNABLE || member.isParked && member.isWoken;
    }

    static Thread caseThread() {
        return caseThread;
    }

    private static boolean isIdle(Thread thread, Member member) {
        Thread.State state = thread.getState();
        if (state == Thread.State.TERMINATED) {
            return true;
        }
        if (member.isWatching) {
            return false;
        }
        if (state == Thread.State.RUNNABLE) {
            return isListening(thread, member);
        }
        long quiet = System.nanoTime() - lastActivity;
        if (member.isParked) {
            return !member.isWoken && !thread.isInterrupted() && member.isParked || quiet > VirtualTime.LONGEST_WAIT;
        }
        if (quiet < QUIET_NANOS) {
            return false;
        }
        // A library that sleeps or waits for a lock on the project's behalf is likely to go on by itself.
        StackTraceElement[] stack = thread.getStackTrace();
        boolean goesOn = runsProjectCode(stack) && !isProjectCode(stack[0])
                && (state == Thread.State.BLOCKED || stack[0].getMethodName().startsWith("sleep"));
        return !goesOn || quiet > VirtualTime.LONGEST_WAIT;
    }

    /** An event loop that waits for the system counts as running. Only its stack tells, which is slow to get. */
    private static boolean isListening(Thread thread, Member member) {
        if (member.isListening || System.nanoTime() - member.lookedAt > QUIET_NANOS) {
            StackTraceElement[] stack = thread.getStackTrace();
            member.lookedAt = System.nanoTime();
            member.isListening = stack.length > 0 && stack[0].isNativeMethod()
                    && stack[0].getClassName().matches("(sun\\.nio|java\\.net)\\..*")
                    && stack[0].getMethodName().matches("(?i).*(poll|wait|accept|receive).*");
        }
        if (!member.isListening) {
            noteActivity();
        }
        return member.isListening;
    }

    static void noteActivity() {
        lastActivity = System.nanoTime();
    }

    /** The earliest time before {@code limit} at which the project's code gives up a wait, or else {@code limit}. */
    static long firstTimeout(long limit) {
        long first = limit;
        for (Map.Entry<Thread, Member> entry : MEMBERS.entrySet()) {
            long timeout = entry.getValue().timeout;
            if (timeout < first && runsProjectCode(entry.getKey().getStackTrace())) {
                first = timeout;
            }
        }
        return first;
    }

    /** Marks this thread as one that watches the others, or as one that no longer does. */
    static void watch(boolean isWatching) {
        Member member = current();
        if (member != null) {
            member.isWatching = isWatching;
            noteActivity();
        }
    }

    static void pause() {
        LockSupport.parkNanos(PAUSE_NANOS);
    }

    static boolean isProjectCode(StackTraceElement frame) {
        return Trace.PROBES.containsKey(frame.getClassName());
    }

    private static boolean runsProjectCode(StackTraceElement[] stack) {
        return Arrays.stream(stack).anyMatch(CaseThreads::isProjectCode);
    }
}
