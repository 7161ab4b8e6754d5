package autotest.hooks;

import java.lang.reflect.Field;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Delayed;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Hands what a case gives to the JDK's schedulers over to virtual time. Each task stays with its scheduler, due in the
 * far future, so that cancelling it and shutting down work as ever. The public methods are called by the JDK's classes.
 */
public final class Timers {
    private static final String POOL_TASK = "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask";
    private static final int TIMER_TASK_SCHEDULED = 1;
    /** The task itself knows only its due time, from which the exact delay cannot be had again. */
    private static final ThreadLocal<Long> ASKED_DELAY = ThreadLocal.withInitial(() -> 0L);
    private static final Set<Object> RUNNING_PERIODIC = ConcurrentHashMap.newKeySet();

    private Timers() {}

    public static void delayAsked(long nanos) {
        ASKED_DELAY.set(nanos);
    }

    public static void scheduling(Object pool, Object task) {
        boolean isDelayed = ASKED_DELAY.get() > 0 || ((RunnableScheduledFuture<?>) task).isPeriodic();
        if (isDelayed && task.getClass().getName().equals(POOL_TASK) && isWorkOfCase()) {
            new PoolTask(pool, task).hold(ASKED_DELAY.get());
        }
    }

    public static void repeating(Object pool, Object task) {
        if (RUNNING_PERIODIC.remove(task) && CaseThreads.isMember()) {
            PoolTask again = new PoolTask(pool, task);
            again.isRepetition = true;
            again.hold(Math.abs((Long) read(task, "period")));
        }
    }

    /** Returns the time at which the timer itself is to run the task. */
    public static long timing(Object timer, Object task, long time, long period) {
        if (!isWorkOfCase()) {
            return time;
        }
        TimerTask timed = (TimerTask) task;
        long real = System.currentTimeMillis();
        VirtualTime.hold(new OwnThreadTask(timed, TimeUnit.MILLISECONDS.toNanos(Math.abs(period))) {
            @Override
            boolean isWanted() {
                return read(timed, "state").equals(TIMER_TASK_SCHEDULED)
                        && (Boolean) read(read(timer, "thread"), "newTasksMayBeScheduled");
            }

            @Override
            void drop() {
                timed.cancel();
                ((Timer) timer).purge();
            }
        }, TimeUnit.MILLISECONDS.toNanos(time - real));
        return real + TimeUnit.NANOSECONDS.toMillis(VirtualTime.FAR);
    }

    /** From JDK 25 on, a ForkJoinPool schedules too, and serves CompletableFuture's delays. */
    public static void forkingLater(Object task) {
        if (!isWorkOfCase()) {
            return;
        }
        ForkJoinTask<?> forked = (ForkJoinTask<?>) task;
        long delay = ((Delayed) task).getDelay(TimeUnit.NANOSECONDS);
        long period = Math.abs((Long) read(task, "nextDelay"));
        write(task, "when", (Long) read(task, "when") + VirtualTime.FAR);
        Runnable work = period == 0 ? forked::quietlyInvoke : (Runnable) read(task, "runnable");
        VirtualTime.hold(new OwnThreadTask(work, period) {
            @Override
            boolean isWanted() {
                return !forked.isDone();
            }

            @Override
            void drop() {
                forked.cancel(false);
            }
        }, delay);
    }

    /** Runs on its own pool, since code such as Reactor's cares which thread it is on. */
    private static final class PoolTask extends Delay {
        private final ScheduledThreadPoolExecutor pool;
        private final RunnableScheduledFuture<?> task;

        PoolTask(Object pool, Object task) {
            this.pool = (ScheduledThreadPoolExecutor) pool;
            this.task = (RunnableScheduledFuture<?>) task;
        }

        void hold(long nanos) {
            write(task, "time", System.nanoTime() + VirtualTime.FAR);
            VirtualTime.hold(this, nanos);
        }

        @Override
        boolean isWanted() {
            return !task.isDone();
        }

        @Override
        void release() {
            if (pool.getQueue().remove(task)) {
                if (task.isPeriodic()) {
                    RUNNING_PERIODIC.add(task);
                }
                write(task, "time", System.nanoTime());
                pool.getQueue().add(task);
            }
        }

        @Override
        void drop() {
            task.cancel(false);
            pool.remove(task);
        }
    }

    /** Runs on a new thread, whose end shows that it is done. */
    private abstract static class OwnThreadTask extends Delay {
        private final Runnable work;
        private final long period;

        OwnThreadTask(Runnable work, long period) {
            this.work = work;
            this.period = period;
        }

        @Override
        final void release() {
            Thread thread = new Thread(this::run, "delayed task");
            thread.setDaemon(true);
            thread.start();
        }

        private void run() {
            try {
                work.run();
                isRepetition = period > 0;
            } catch (RuntimeException | Error failure) {
                isRepetition = false; // as with every scheduler of the JDK
            }
            if (isRepetition) {
                VirtualTime.hold(this, period);
            } else {
                drop();
            }
        }
    }

    /** What a library schedules while it sets itself up is housekeeping, even if a case is the first to use it. */
    private static boolean isWorkOfCase() {
        if (!CaseThreads.isMember()) {
            return false;
        }
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (CaseThreads.isProjectCode(frame)) {
                return true;
            }
            boolean isTimedPark = frame.getClassName().equals("java.lang.VirtualThread") && !frame.getMethodName().startsWith("run");
            if (isTimedPark || frame.getMethodName().matches("<clinit>|<init>|init|start")) {
                return false;
            }
        }
        return true;
    }

    private static Object read(Object owner, String name) {
        try {
            return field(owner, name).get(owner);
        } catch (ReflectiveOperationException unknownJdk) {
            throw new IllegalStateException(unknownJdk);
        }
    }

    private static void write(Object owner, String name, long value) {
        try {
            field(owner, name).setLong(owner, value);
        } catch (ReflectiveOperationException unknownJdk) {
            throw new IllegalStateException(unknownJdk);
        }
    }

    /** The JDK's own field, whatever a subclass of the project's declares. */
    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Class<?> type = owner.getClass();
        while (type.getClassLoader() != null) {
            type = type.getSuperclass();
        }
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
