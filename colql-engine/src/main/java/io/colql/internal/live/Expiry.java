package io.colql.internal.live;

import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Selection;
import io.colql.internal.storage.Layout;
import io.colql.internal.util.Daemons;
import io.colql.internal.util.Log;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Version;
import io.colql.internal.write.Commit;
import io.colql.internal.write.Writer;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the rows that a table's {@link RetentionRule} does not keep. The table holds it, as a subscriber, and the timer
 * only weakly, so an unreachable table is collected.
 */
public final class Expiry<T> {
    private static final long PERIOD_MILLIS = 250;

    /** The most rows of one commit, so that other writers get their turns. */
    private static final int BATCH_ROWS = 4 * Layout.PAGE_ROWS;

    private final Writer<T> writer;
    private final RetentionRule rule;
    private final Ticker ticker;
    private final AtomicBoolean running = new AtomicBoolean();
    private final AtomicLong removedRows = new AtomicLong();

    private Expiry(Writer<T> writer, RetentionRule rule, Ticker ticker) {
        this.writer = writer;
        this.rule = rule;
        this.ticker = ticker;
    }

    /** Returns null if no row that has been written can ever have to go. */
    public static <T> @Nullable Expiry<T> start(Writer<T> writer, RetentionRule rule, Ticker ticker) {
        if (rule.timeColumn() == null && rule.maxRows() == Long.MAX_VALUE) {
            return null;
        }
        Expiry<T> expiry = new Expiry<>(writer, rule, ticker);
        writer.subscribe(expiry::afterCommit);
        schedule(new WeakReference<>(expiry));
        return expiry;
    }

    public RetentionRule rule() {
        return rule;
    }

    /** Returns how many rows it has deleted. */
    public long removedRows() {
        return removedRows.get();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task throws nothing of its own.
    private static void schedule(WeakReference<Expiry<?>> reference) {
        Daemons.timer()
                .schedule(
                        () -> {
                            Expiry<?> expiry = reference.get();
                            if (expiry != null) {
                                schedule(reference);
                                expiry.wake();
                            }
                        },
                        PERIOD_MILLIS,
                        TimeUnit.MILLISECONDS);
    }

    /** A burst could add many rows before the timer next comes by. */
    private void afterCommit(Commit commit) {
        if (commit.after().liveRows() - BATCH_ROWS > rule.maxRows()) {
            wake();
        }
    }

    private void wake() {
        if (running.compareAndSet(false, true)) {
            try {
                Daemons.unbounded().execute(this::run);
            } catch (RuntimeException | Error noThread) {
                running.set(false);
                throw noThread;
            }
        }
    }

    /** Deletes all rows that are due, on this thread. */
    public void run() {
        try {
            // Each batch is looked for without the lock first, so that an idle table costs its writers nothing.
            while (surplusIn(writer.version(), 1).length > 0) {
                long removed = writer.maintain(draft -> {
                    int[] rows = surplusIn(draft.version(), BATCH_ROWS);
                    draft.editor().delete(rows);
                    return rows.length;
                });
                removedRows.addAndGet(removed);
            }
        } catch (RuntimeException | Error failure) {
            Log.dropped("An expiry", writer.shape().table(), failure);
        } finally {
            running.set(false);
        }
    }

    /** Returns some rows that must go, ascending: the expired ones first, since that may be enough. */
    private int[] surplusIn(Version version, int most) {
        QuerySpec<T> all = QuerySpec.all(writer.shape());
        String column = rule.timeColumn();
        int[] expired = column == null
                ? IntArrays.EMPTY_ARRAY
                : rowsOf(all.where(rule.isExpired(writer.shape(), ticker)).limit(most), version);
        long excess = version.liveRows() - rule.maxRows();
        return expired.length > 0 || excess <= 0 ? expired : rowsOf(all.limit(Math.min(excess, most)), version);
    }

    private int[] rowsOf(QuerySpec<T> query, Version version) {
        return Selection.of(writer, version, query).rows();
    }
}
