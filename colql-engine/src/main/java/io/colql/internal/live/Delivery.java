package io.colql.internal.live;

import io.colql.internal.util.Daemons;
import io.colql.internal.util.Log;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands one listener a table's commits: in order, one at a time, and off the writer's lock. */
public final class Delivery implements Consumer<Commit> {
    private static final long MOST_BACKLOG_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final long RETRY_MILLIS = 250;

    /** After so long on a shared thread, a listener queues for its next turn behind the others. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Writer<?> writer;
    private final Executor executor;
    private final Consumer<Commit> listener;

    // Guarded by this.
    private final Backlog backlog;
    private boolean skipsNext;
    private boolean running;
    private boolean closed;

    Delivery(Writer<?> writer, Executor executor, boolean startsWithReset, long mostBytes, Consumer<Commit> listener) {
        this.writer = writer;
        this.executor = executor;
        this.skipsNext = !startsWithReset;
        this.backlog = new Backlog(writer, mostBytes);
        this.listener = listener;
    }

    /** Subscribes a listener to later commits, perhaps after a reset to the rows as they are. */
    public static Delivery start(
            Writer<?> writer, Executor executor, boolean startsWithReset, Consumer<Commit> listener) {
        Delivery delivery = new Delivery(writer, executor, startsWithReset, MOST_BACKLOG_BYTES, listener);
        writer.subscribe(delivery);
        return delivery;
    }

    /** Takes a commit from the writer, who holds the table's lock. */
    @Override
    public void accept(Commit commit) {
        if (enqueue(commit)) {
            submit();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task throws nothing of its own.
    private void submit() {
        try {
            // An executor that runs its tasks on the caller's thread would run the listener under the lock.
            executor.execute(() -> {
                if (!writer.publisher().isWriting()) {
                    drain(executor.equals(Daemons.listeners()));
                } else {
                    drainOnSharedThread();
                }
            });
        } catch (RuntimeException refused) {
            Log.dropped("A change listener's executor", writer.shape().table(), refused);
            if (isClosed() || (executor instanceof ExecutorService service && service.isShutdown())) {
                close();
            } else {
                Daemons.timer()
                        .schedule(() -> Daemons.listeners().execute(this::submit), RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
        }
    }

    /** Returns whether a task must be started. */
    private synchronized boolean enqueue(Commit commit) {
        if (skipsNext || closed) {
            skipsNext = false;
            return false;
        }
        backlog.add(commit);
        boolean idle = !running;
        running = true;
        return idle;
    }

    private void drainOnSharedThread() {
        Daemons.listeners().execute(() -> drain(true));
    }

    private void drain(boolean takesTurns) {
        long start = System.nanoTime();
        for (Commit commit = next(); commit != null; commit = next()) {
            try {
                listener.accept(commit);
            } catch (Throwable thrown) {
                Log.dropped("A change listener", writer.shape().table(), thrown);
            }
            if (takesTurns && System.nanoTime() - start > TURN_NANOS) {
                drainOnSharedThread();
                return;
            }
        }
    }

    private synchronized @Nullable Commit next() {
        Commit commit = backlog.poll();
        running = commit != null;
        return commit;
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    /** Drops the backlog. A call of the listener that is under way goes on. */
    public void close() {
        writer.unsubscribe(this);
        synchronized (this) {
            closed = true;
            backlog.clear();
        }
    }
}
