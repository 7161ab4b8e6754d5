import autotest.hooks.Guard;
import autotest.hooks.Trace;
import autotest.hooks.VirtualTime;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Each public method plays one case, and returns what happened in it, in order. */
public class Delays {
    private static final ScheduledExecutorService SCHEDULER = Executors.newScheduledThreadPool(2);
    private static final ExecutorService POOL = Executors.newCachedThreadPool();
    private static final List<String> EVENTS = new CopyOnWriteArrayList<>();

    private static String inCase(Callable<?> request) throws Exception {
        EVENTS.clear();
        Trace.begin("", false, 100_000);
        VirtualTime.beginRequest();
        request.call();
        EVENTS.add("answer");
        VirtualTime.endRequest();
        VirtualTime.endCase();
        Trace.end();
        Guard.Stopped hit = Guard.takeHit();
        return String.join(" ", EVENTS) + (hit == null ? "" : " stopped:" + hit.kind);
    }

    private static Runnable note(String event) {
        return () -> EVENTS.add(event);
    }

    private static TimerTask timed(String event) {
        return new TimerTask() {
            @Override
            public void run() {
                EVENTS.add(event);
            }
        };
    }

    private static Callable<Boolean> sleeper(long millis, String event) {
        return () -> {
            Thread.sleep(millis);
            return EVENTS.add(event);
        };
    }

    public static String inOrder() throws Exception {
        return inCase(() -> {
            SCHEDULER.schedule(note("pool"), 3, TimeUnit.HOURS);
            new Timer().schedule(timed("timer"), TimeUnit.HOURS.toMillis(2));
            return POOL.submit(sleeper(TimeUnit.HOURS.toMillis(1), "sleeper"));
        });
    }

    public static String delayedExecutor() throws Exception {
        return inCase(() -> {
            Executor later = (Executor) CompletableFuture.class.getMethod("delayedExecutor", long.class, TimeUnit.class)
                    .invoke(null, 1, TimeUnit.HOURS);
            return CompletableFuture.runAsync(() -> System.exit(1), later);
        });
    }

    public static String afterShutdown() throws Exception {
        return inCase(() -> {
            ScheduledExecutorService own = Executors.newSingleThreadScheduledExecutor();
            own.schedule(note("task"), 1, TimeUnit.HOURS);
            own.shutdown();
            return null;
        });
    }

    public static String periodic() throws Exception {
        return inCase(() -> {
            new Timer().schedule(timed("timer"), 60_000, 10);
            return SCHEDULER.scheduleAtFixedRate(note("pool"), 1, 1, TimeUnit.SECONDS);
        });
    }

    public static String awaitedTicks() throws Exception {
        return inCase(() -> {
            CountDownLatch ticks = new CountDownLatch(3);
            SCHEDULER.scheduleWithFixedDelay(() -> {
                EVENTS.add("tick");
                ticks.countDown();
            }, 500, 500, TimeUnit.MILLISECONDS);
            ticks.await();
            return null;
        });
    }

    public static String timeoutAfterItsWork() throws Exception {
        return inCase(() -> {
            Future<?> timeout = SCHEDULER.schedule(note("timeout"), 2, TimeUnit.MILLISECONDS);
            CompletableFuture.runAsync(() -> new java.math.BigInteger("7").pow(200_000)).get();
            POOL.submit(sleeper(1, "work")).get();
            return timeout.cancel(false);
        });
    }

    public static String timeoutBeforeItsWork() throws Exception {
        return inCase(() -> {
            try {
                return POOL.submit(sleeper(2000, "work")).get(20, TimeUnit.MILLISECONDS);
            } catch (TimeoutException late) {
                return EVENTS.add("timeout");
            }
        });
    }

    public static String joined() throws Exception {
        return inCase(() -> {
            Thread thread = new Thread(new java.util.concurrent.FutureTask<>(sleeper(2000, "work")));
            thread.start();
            thread.join();
            return null;
        });
    }

    public static String longWait() throws Exception {
        return inCase(() -> SCHEDULER.schedule(note("work"), 1, TimeUnit.HOURS).get());
    }

    public static String poller() throws Exception {
        return inCase(() -> {
            SCHEDULER.schedule(note("task"), 1, TimeUnit.DAYS);
            return POOL.submit(() -> {
                while (true) {
                    Thread.sleep(1000);
                }
            });
        });
    }

    public static String loop() throws Exception {
        return inCase(() -> POOL.submit(Delays::spin));
    }

    public static String swallowingLoop() throws Exception {
        Runnable spinning = () -> CompletableFuture.runAsync(Delays::spin, Runnable::run);
        return inCase(() -> POOL.submit(() -> java.util.stream.Stream.generate(() -> spinning).forEach(Runnable::run)));
    }

    private static void spin() {
        while (EVENTS != null) {
            Thread.yield();
        }
    }
}
