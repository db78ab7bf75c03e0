package io.colql.internal.rebuild;

import io.colql.internal.util.Daemons;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Where background rebuilds run.
 *
 * @param threads how many runners one job may hand the executor at once
 */
public record Workers(Executor executor, int threads) {
    private static final int MOST_THREADS = 16;
    private static final int SHARED_THREADS =
            Math.max(1, Math.min(Runtime.getRuntime().availableProcessors() - 1, 4));
    private static final Workers SHARED = new Workers(task -> SharedPool.POOL.execute(task), SHARED_THREADS);

    public static Workers shared() {
        return SHARED;
    }

    public static Workers of(Executor executor) {
        if (executor instanceof ThreadPoolExecutor pool) {
            return of(pool, Math.min(pool.getMaximumPoolSize(), MOST_THREADS));
        }
        return of(executor, executor instanceof ForkJoinPool pool ? Math.min(pool.getParallelism(), MOST_THREADS) : 1);
    }

    public static Workers of(Executor executor, int threads) {
        return new Workers(executor, threads);
    }

    boolean isShutDown() {
        return executor instanceof ExecutorService service && service.isShutdown();
    }

    /** Made on first need. Its threads are daemons, and end when idle. */
    private static final class SharedPool {

        static final ThreadPoolExecutor POOL = new ThreadPoolExecutor(
                SHARED_THREADS,
                SHARED_THREADS,
                30,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(256),
                Daemons.named("colql-rebuild-"));

        static {
            POOL.allowCoreThreadTimeOut(true);
        }
    }
}
