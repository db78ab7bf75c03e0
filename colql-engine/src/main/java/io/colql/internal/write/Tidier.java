package io.colql.internal.write;

import io.colql.IndexingPolicy;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.Log;
import io.colql.internal.util.Ticker;
import io.colql.internal.util.Tuning;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tidies a table after each write. A write pays for that only if the table is small or the write itself was large.
 * Otherwise the executor makes a {@link TidyTwin}, and the writer's lock is taken only to follow the last few writes.
 */
final class Tidier {
    /** How long to leave a table untidy after a failure, so that not every write tries again. */
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** A twin that is no more rows behind than this follows the rest under the lock. */
    private static final int LAST_ROWS = Layout.PAGE_ROWS;

    /** If writes outrun the twin for this many rounds, they wait for it. */
    private static final int MOST_ROUNDS = 32;

    private final String table;
    private final Publisher publisher;
    private final Rebuilder rebuilder;
    private final Ticker ticker;

    // Guarded by the publisher's lock.
    private @Nullable Job job;
    private boolean paused;
    private long failedAt;

    Tidier(String table, Publisher publisher, Rebuilder rebuilder, Ticker ticker) {
        this.table = table;
        this.publisher = publisher;
        this.rebuilder = rebuilder;
        this.ticker = ticker;
    }

    /** Follows a write, under its lock. Its outcome is settled by now, so a failure here must not look like its own. */
    void afterWrite(Version before, @Nullable Commit commit) {
        try {
            Version after = publisher.current();
            Job running = job;
            // Left null if anything fails, since a twin that missed a write must never be published.
            job = null;
            boolean large = commit != null && (commit.isReset() || rowsOf(commit) > UpdateLog.limit(after.liveRows()));
            boolean overdue = running != null && running.isOverdue(after);
            if (running != null && !large && !overdue) {
                running.note(after, commit);
                job = running;
            } else if (running != null) {
                running.abandoned = true;
            }
            rebuilder.afterPublish(before, after);
            paused = paused && ticker.nanos() - failedAt < PAUSE_NANOS;
            tidy(large || overdue);
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            pause(failure);
        }
    }

    private static long rowsOf(Commit commit) {
        return (long) commit.touched().size()
                + commit.after().store().rowLimit()
                - commit.before().store().rowLimit();
    }

    private void tidy(boolean mustPay) {
        while (!paused && job == null) {
            Version untidy = publisher.current();
            Compaction step = Compaction.dueFor(untidy);
            if (step == null) {
                return;
            }
            if (mustPay || !isForExecutor(untidy) || !start(step, untidy)) {
                publish(step.apply(untidy));
            }
        }
    }

    private boolean isForExecutor(Version version) {
        IndexingPolicy policy = rebuilder.policy();
        return policy.mode() != IndexingPolicy.Mode.SYNC && version.store().rowLimit() > Tuning.INLINE_TIDY_ROWS;
    }

    /** Returns false if the executor refused the job. */
    private boolean start(Compaction step, Version version) {
        Job started = new Job(step, version);
        try {
            rebuilder.executor().execute(started);
            job = started;
            return true;
        } catch (RejectedExecutionException refused) {
            return false;
        }
    }

    private void publish(Version rows) {
        Version untidy = publisher.current();
        Version tidy = rows.with(untidy.view());
        publisher.publish(tidy);
        rebuilder.afterPublish(untidy, tidy);
    }

    private void pause(Throwable failure) {
        paused = true;
        try {
            failedAt = ticker.nanos();
            Log.dropped("A compaction", table, failure);
        } catch (OutOfMemoryError | StackOverflowError stillExhausted) {
            // Even loading a class or a constant for the first time takes memory.
        }
    }

    /** One step on the executor. It starts from whichever version is the latest when its turn comes. */
    private final class Job implements Runnable {
        private final Compaction step;
        private final long queuedAt = ticker.nanos();
        private volatile boolean started;
        private volatile boolean abandoned;

        // Guarded by this: the latest version, and the rows touched on the way to it that the twin has yet to follow.
        private Version latest;
        private IntArrayList touched = new IntArrayList();

        Job(Compaction step, Version version) {
            this.step = step;
            this.latest = version;
        }

        synchronized void note(Version version, @Nullable Commit commit) {
            latest = version;
            if (commit != null) {
                touched.addAll(commit.touched());
            }
        }

        /** Returns whether the executor seems to have dropped it, or so much waste has piled up that writes must wait. */
        boolean isOverdue(Version version) {
            return version.store().deletedRows() > 2L * version.liveRows()
                    || (!started && ticker.nanos() - queuedAt > PAUSE_NANOS);
        }

        private record Backlog(Version version, int[] touched) {}

        private Backlog take() {
            Version version;
            IntArrayList rows;
            synchronized (this) {
                version = latest;
                rows = touched;
                touched = new IntArrayList();
            }
            return new Backlog(version, RowIds.distinct(rows, version.store().rowLimit()));
        }

        @Override
        public void run() {
            try {
                started = true;
                Version followed = take().version();
                if (abandoned || !step.equals(Compaction.dueFor(followed))) {
                    publisher.post(() -> finish(null));
                    return;
                }
                TidyTwin twin = new TidyTwin(table, step, followed);
                for (int round = 0, rows = Integer.MAX_VALUE; round < MOST_ROUNDS && rows > LAST_ROWS; round++) {
                    Backlog backlog = take();
                    if (abandoned || !twin.canFollow(backlog.version())) {
                        publisher.post(() -> finish(null));
                        return;
                    }
                    twin.follow(backlog.version(), backlog.touched());
                    rows = backlog.touched().length
                            + backlog.version().store().rowLimit()
                            - followed.store().rowLimit();
                    followed = backlog.version();
                }
                publisher.post(() -> finish(twin));
            } catch (RuntimeException | Error failure) {
                publisher.post(() -> {
                    if (job == this) {
                        job = null;
                        pause(failure);
                    }
                });
            }
        }

        /** Publishes the twin, if there is one and it is still wanted, and goes on to the next step. It holds the lock. */
        private void finish(@Nullable TidyTwin twin) {
            try {
                if (job == this) {
                    job = null;
                    Version current = publisher.current();
                    if (twin != null && twin.canFollow(current)) {
                        publish(twin.follow(current, take().touched()));
                    }
                    tidy(false);
                }
            } catch (RuntimeException | Error failure) {
                pause(failure);
            }
        }
    }
}
