package io.colql.internal.live;

import io.colql.internal.index.Index;
import io.colql.internal.version.Version;
import io.colql.internal.write.Commit;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The commits that wait for one listener. They keep whatever later writes and tidying have replaced, so once that is too
 * much they are dropped for a reset. It is not thread-safe.
 *
 * <p>All backlogs share one allowance. Those of one table keep the same versions, so it is divided among tables.
 */
final class Backlog {
    /** What the objects of a version take for each column, beside its pages. */
    private static final int VERSION_BYTES_PER_COLUMN = 256;

    /** What a commit takes in each backlog that it waits in. */
    private static final int WAITING_BYTES = 32;

    /** A backlog is long, and takes a share, once it keeps this part of the allowance. */
    private static final int LONG_PART = 256;

    /** For each table, how many of its backlogs are long. Guarded by itself. */
    private static final Map<Object, Integer> LONG = new WeakHashMap<>();

    private record Waiting(Commit commit, long bytes) {}

    private final Object table;
    private final long allowance;
    private Queue<Waiting> queue = new ArrayDeque<>();
    private long bytes;
    private boolean isLong;

    /** The version that the last waiting commit made. */
    private @Nullable Version newest;

    Backlog(Object table, long allowance) {
        this.table = table;
        this.allowance = allowance;
    }

    /** Returns a reset to a commit's version. */
    static Commit resetAt(Commit commit) {
        return new Commit(commit.number(), commit.after(), commit.after(), true, IntList.of());
    }

    void add(Commit commit) {
        Commit kept = commit.isReset() ? resetAt(commit) : commit;
        long more = newest == null ? 0 : bytesKeptBy(newest, kept);
        setLong(bytes + more > allowance / LONG_PART);
        long share = isLong ? share() : allowance;
        // One compaction or reload alone is no cause for a reset: the table needed room for both copies anyway.
        more = Math.min(more, share - share / 4);
        if (bytes + more > share) {
            clear();
            kept = resetAt(commit);
            more = 0;
        }
        queue.add(new Waiting(kept, more));
        bytes += more;
        newest = kept.after();
    }

    @Nullable
    Commit poll() {
        Waiting first = queue.poll();
        if (first == null) {
            return null;
        }
        bytes -= first.bytes();
        setLong(bytes > allowance / LONG_PART);
        newest = queue.isEmpty() ? null : newest;
        return first.commit();
    }

    void clear() {
        queue = new ArrayDeque<>();
        bytes = 0;
        newest = null;
        setLong(false);
    }

    private void setLong(boolean now) {
        if (now != isLong) {
            synchronized (LONG) {
                LONG.merge(table, now ? 1 : -1, (count, step) -> count + step == 0 ? null : count + step);
            }
            isLong = now;
        }
    }

    /** Returns this table's part of the allowance, less what the queues of its listeners take themselves. */
    private long share() {
        synchronized (LONG) {
            return Math.max(
                    0, allowance / LONG.size() - (long) WAITING_BYTES * queue.size() * LONG.getOrDefault(table, 1));
        }
    }

    /** Counts what the commit replaced, and what tidying and rebuilds did since the one before it. */
    private static long bytesKeptBy(Version previous, Commit commit) {
        return bytesNotIn(previous, commit.before())
                + bytesNotIn(commit.before(), commit.after())
                + (long) Integer.BYTES * commit.touched().size()
                + (1L + previous.store().columnCount()) * VERSION_BYTES_PER_COLUMN;
    }

    private static long bytesNotIn(Version earlier, Version later) {
        long bytes = earlier.store().bytesNotIn(later.store());
        for (Index index : earlier.indexes()) {
            Index next = later.index(index.handle());
            bytes += next == null ? index.bytes() : index.bytesNotIn(next);
        }
        return bytes;
    }
}
