package io.colql.internal.live;

import io.colql.internal.track.Transition;
import io.colql.internal.util.Daemons;
import io.colql.internal.util.Log;
import io.colql.internal.version.Publisher;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands one listener a table's commits: in order, one at a time, and off the writer's lock. */
public final class Delivery {
    private static final long MOST_BACKLOG_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final long RETRY_MILLIS = 250;

    /** After so long on a shared thread, a listener queues for its next turn behind the others. */
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Writer<?> writer;
    private final Publisher lock;
    private final Executor executor;
    private final Consumer<Notice> listener;
    private volatile Runnable unsubscribe = () -> {};

    // Guarded by this.
    private final Backlog backlog;
    private boolean running;
    private boolean closed;

    /** @param lock what is held while it is told of a write */
    Delivery(Writer<?> writer, Publisher lock, Executor executor, long mostBytes, Consumer<Notice> listener) {
        this.writer = writer;
        this.lock = lock;
        this.executor = executor;
        this.backlog = new Backlog(writer, mostBytes);
        this.listener = listener;
    }

    static Delivery of(Writer<?> writer, Publisher lock, Executor executor, Consumer<Notice> listener) {
        return new Delivery(writer, lock, executor, MOST_BACKLOG_BYTES, listener);
    }

    /** Subscribes a listener to all of a table's later commits, and returns what ends that. */
    public static Runnable start(Writer<?> writer, Executor executor, Consumer<Notice> listener) {
        return of(writer, writer.publisher(), executor, listener).subscribe()::close;
    }

    Delivery subscribe() {
        Consumer<Commit> subscriber = commit -> accept(new Notice(commit, Transition.of(writer, commit), null));
        onClose(() -> writer.unsubscribe(subscriber));
        writer.subscribeToLater(subscriber);
        return this;
    }

    void onClose(Runnable action) {
        unsubscribe = action;
    }

    /** Takes a notice from the writer, who holds the lock. */
    void accept(Notice notice) {
        if (enqueue(notice)) {
            submit();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task throws nothing of its own.
    private void submit() {
        try {
            // An executor that runs its tasks on the caller's thread would run the listener under the lock.
            executor.execute(() -> {
                if (!lock.isWriting() && !writer.publisher().isWriting()) {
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
    private synchronized boolean enqueue(Notice notice) {
        if (closed) {
            return false;
        }
        backlog.add(notice);
        boolean idle = !running;
        running = true;
        return idle;
    }

    private void drainOnSharedThread() {
        Daemons.listeners().execute(() -> drain(true));
    }

    private void drain(boolean takesTurns) {
        long start = System.nanoTime();
        for (Notice notice = next(); notice != null; notice = next()) {
            try {
                listener.accept(notice);
            } catch (Throwable thrown) {
                Log.dropped("A change listener", writer.shape().table(), thrown);
            }
            if (takesTurns && System.nanoTime() - start > TURN_NANOS) {
                drainOnSharedThread();
                return;
            }
        }
    }

    private synchronized @Nullable Notice next() {
        Notice notice = backlog.poll();
        running = notice != null;
        return notice;
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    /** Drops the backlog. A call of the listener that is under way goes on. */
    public void close() {
        unsubscribe.run();
        synchronized (this) {
            closed = true;
            backlog.clear();
        }
    }
}
