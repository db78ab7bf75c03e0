package io.colql.internal.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Work on a thread of its own. */
public final class OtherThread<R> {
    private final CompletableFuture<R> result;
    private Thread thread;

    private OtherThread(Supplier<R> work) {
        result = CompletableFuture.supplyAsync(work, task -> {
            thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }

    public static OtherThread<Boolean> start(Runnable work) {
        return new OtherThread<>(() -> {
            work.run();
            return true;
        });
    }

    /** Returns the work's result, and fails if it waits for the caller. */
    public static <R> R call(Supplier<R> work) {
        return new OtherThread<>(work).join();
    }

    /** Returns once the thread waits for a lock, and fails if it ends instead. */
    @SuppressWarnings("ThreadPriorityCheck")
    public OtherThread<R> awaitBlocked() {
        while (!(LockSupport.getBlocker(thread) instanceof AbstractQueuedSynchronizer)) {
            assertThat(result).as("work that should have had to wait").isNotDone();
            Thread.yield();
        }
        return this;
    }

    public void interrupt() {
        thread.interrupt();
    }

    public R join() {
        return result.orTimeout(1, TimeUnit.MINUTES).join();
    }
}
