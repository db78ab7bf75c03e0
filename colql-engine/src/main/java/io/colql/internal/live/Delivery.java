package io.colql.internal.live;

import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Daemons;
import io.colql.internal.util.Log;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands one listener a table's commits: in order, one at a time, and off the writer's lock. A waiting commit keeps the
 * pages that it replaced, so a backlog that keeps too many is dropped for a reset.
 */
public final class Delivery implements Consumer<Commit> {
    private static final long MOST_BACKLOG_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final int VERSION_BYTES_PER_COLUMN = 512;

    /** A compaction comes when a quarter of the rows are deleted, and replaces all of them. */
    private static final int COMPACTED_BYTES_PER_CELL = 4 * Long.BYTES;

    private static final long RETRY_MILLIS = 250;

    private record Waiting(Commit commit, long bytes) {}

    private final Writer<?> writer;
    private final Executor executor;
    private final Consumer<Commit> listener;
    private final long mostBytes;

    // Guarded by this.
    private final Queue<Waiting> backlog = new ArrayDeque<>();
    private long backlogBytes;
    private boolean skipsNext;
    private boolean running;
    private boolean closed;

    Delivery(Writer<?> writer, Executor executor, boolean startsWithReset, long mostBytes, Consumer<Commit> listener) {
        this.writer = writer;
        this.executor = executor;
        this.skipsNext = !startsWithReset;
        this.mostBytes = mostBytes;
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

    /** Returns a commit that leads to the same version from nowhere. */
    public static Commit resetAt(Commit commit) {
        return new Commit(commit.number(), commit.after(), commit.after(), true, IntList.of());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task throws nothing of its own.
    private void submit() {
        try {
            // An executor that runs its tasks on the caller's thread would run the listener under the lock.
            executor.execute(() -> {
                if (writer.isCurrent()) {
                    drain();
                } else {
                    Daemons.unbounded().execute(this::drain);
                }
            });
        } catch (RuntimeException refused) {
            Log.dropped("A change listener's executor", writer.shape().table(), refused);
            if (isClosed() || (executor instanceof ExecutorService service && service.isShutdown())) {
                close();
            } else {
                Daemons.timer()
                        .schedule(() -> Daemons.unbounded().execute(this::submit), RETRY_MILLIS, TimeUnit.MILLISECONDS);
            }
        }
    }

    /** Returns whether a task must be started. */
    private synchronized boolean enqueue(Commit commit) {
        if (skipsNext || closed) {
            skipsNext = false;
            return false;
        }
        if (backlogBytes > mostBytes) {
            backlog.clear();
            backlogBytes = 0;
            backlog.add(new Waiting(resetAt(commit), 0));
        } else {
            Waiting waiting = new Waiting(commit, bytesKeptBy(commit));
            backlog.add(waiting);
            backlogBytes += waiting.bytes();
        }
        boolean idle = !running;
        running = true;
        return idle;
    }

    /** Estimates them from one touched row.  A delete pays its share of the compaction that may follow meanwhile. */
    private static long bytesKeptBy(Commit commit) {
        Store before = commit.before().store();
        Store after = commit.after().store();
        long rowsGone = commit.isReset() ? before.liveRows() : after.deletedRows() - before.deletedRows();
        long pagesTouched = Math.min(commit.touched().size(), before.pageCount());
        long bytes = 0;
        for (int column = 0; column < before.columnCount(); column++) {
            int row = commit.touched().isEmpty() ? 0 : commit.touched().getInt(0);
            Page page = before.column(column).bounds(Layout.pageOf(row));
            long copied = page.sharesWordsWith(after.column(column).bounds(Layout.pageOf(row)))
                    ? 0
                    : (long) page.width() * page.capacity() / Byte.SIZE;
            bytes += (1 + pagesTouched) * VERSION_BYTES_PER_COLUMN
                    + pagesTouched * copied
                    + rowsGone * COMPACTED_BYTES_PER_CELL;
        }
        return bytes;
    }

    private void drain() {
        for (Commit commit = next(); commit != null; commit = next()) {
            try {
                listener.accept(commit);
            } catch (Throwable thrown) {
                Log.dropped("A change listener", writer.shape().table(), thrown);
            }
        }
    }

    private synchronized @Nullable Commit next() {
        Waiting waiting = backlog.poll();
        running = waiting != null;
        backlogBytes -= waiting == null ? 0 : waiting.bytes();
        return waiting == null ? null : waiting.commit();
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
