package io.colql.internal.spring.loading;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * The threads behind refreshes and snapshot writes. The timer only hands work to the executor, so a load that hangs
 * holds up no other table. It is no bean of a scheduler type, which {@code @Scheduled} would pick up.
 */
public final class Background implements AutoCloseable {
    private final Executor executor;
    private final ScheduledThreadPoolExecutor timer;
    private final List<Runnable> closings = new CopyOnWriteArrayList<>();

    public Background(Executor executor) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("colql-timer-");
        threads.setDaemon(true);
        this.executor = executor;
        this.timer = new ScheduledThreadPoolExecutor(1, threads);
        timer.setRemoveOnCancelPolicy(true);
    }

    void execute(Runnable work) {
        executor.execute(work);
    }

    /** Runs a task that does not block. */
    Future<?> after(Duration pause, Runnable trigger) {
        return timer.schedule(trigger, TimeUnit.NANOSECONDS.convert(pause), TimeUnit.NANOSECONDS);
    }

    /** Adds what ends a thread of a table's own. It runs also after a failed start-up, when no lifecycle is stopped. */
    void onClose(Runnable closing) {
        closings.add(closing);
    }

    @Override
    public void close() {
        closings.forEach(Runnable::run);
        timer.shutdownNow();
    }
}
