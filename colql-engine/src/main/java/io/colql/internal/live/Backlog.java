package io.colql.internal.live;

import io.colql.internal.index.Index;
import io.colql.internal.track.Transition;
import io.colql.internal.version.Version;
import io.colql.internal.write.Commit;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Objects;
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

    private record Waiting(Notice notice, long bytes) {}

    private final Object table;
    private final long allowance;
    private Queue<Waiting> queue = new ArrayDeque<>();
    private long bytes;
    private boolean isLong;

    /** The versions that the last waiting write made. */
    private @Nullable Map<Object, Version> newest;

    Backlog(Object table, long allowance) {
        this.table = table;
        this.allowance = allowance;
    }

    void add(Notice notice) {
        Notice kept = notice.commit().isReset() ? notice.asReset() : notice;
        long more = newest == null ? 0 : bytesKeptBy(newest, kept.tables());
        setLong(bytes + more > allowance / LONG_PART);
        long share = isLong ? share() : allowance;
        // One compaction or reload alone is no cause for a reset: the table needed room for both copies anyway.
        more = Math.min(more, share - share / 4);
        if (bytes + more > share) {
            clear();
            kept = notice.asReset();
            more = 0;
        }
        queue.add(new Waiting(kept, more));
        bytes += more;
        newest = kept.tables().after();
    }

    @Nullable
    Notice poll() {
        Waiting first = queue.poll();
        if (first == null) {
            return null;
        }
        bytes -= first.bytes();
        setLong(bytes > allowance / LONG_PART);
        newest = queue.isEmpty() ? null : newest;
        return first.notice();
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
    private static long bytesKeptBy(Map<Object, Version> previous, Transition write) {
        long bytes = 0;
        for (Map.Entry<Object, Version> table : previous.entrySet()) {
            Version before = Objects.requireNonNull(write.before().get(table.getKey()));
            Commit commit = write.commits().get(table.getKey());
            bytes += bytesNotIn(table.getValue(), before)
                    + (1L + before.store().columnCount()) * VERSION_BYTES_PER_COLUMN;
            if (commit != null) {
                bytes += bytesNotIn(before, commit.after())
                        + (long) Integer.BYTES * commit.touched().size();
            }
        }
        return bytes;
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
