package io.colql.internal.util;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads that all tables share. Each pool is made on first need, and its threads are daemons that end when idle. */
public final class Daemons {
    private static final int IDLE_SECONDS = 30;

    /** Listeners often wait, so they get more threads than there are cores. */
    public static final int LISTENER_THREADS =
            Math.max(32, 2 * Runtime.getRuntime().availableProcessors());

    private Daemons() {}

    /** Returns the pool for change listeners, of which there may be any number. */
    public static Executor listeners() {
        return Listeners.POOL;
    }

    /** Returns a pool that has a thread for each task, so that one that blocks holds up no other. A table has few at a time. */
    public static Executor unbounded() {
        return Unbounded.POOL;
    }

    /** Returns the timer, whose tasks must never block. */
    public static ScheduledExecutorService timer() {
        return Timer.POOL;
    }

    public static ThreadFactory named(String prefix) {
        AtomicInteger numbers = new AtomicInteger();
        return work -> {
            // It takes nothing from the request that happened to start it, which could pin a class loader.
            Thread thread = new Thread(null, work, prefix + numbers.incrementAndGet(), 0, false);
            thread.setContextClassLoader(Daemons.class.getClassLoader());
            thread.setDaemon(true);
            return thread;
        };
    }

    private static final class Unbounded {
        static final Executor POOL = new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), named("colql-live-"));
    }

    private static final class Listeners {
        static final ThreadPoolExecutor POOL = new ThreadPoolExecutor(
                LISTENER_THREADS,
                LISTENER_THREADS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                named("colql-listener-"));

        static {
            POOL.allowCoreThreadTimeOut(true);
        }
    }

    private static final class Timer {
        static final ScheduledThreadPoolExecutor POOL = new ScheduledThreadPoolExecutor(1, named("colql-timer-"));

        static {
            POOL.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
            POOL.allowCoreThreadTimeOut(true);
        }
    }
}
