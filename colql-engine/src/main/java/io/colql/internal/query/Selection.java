package io.colql.internal.query;

import io.colql.internal.plan.Matches;
import io.colql.internal.plan.Plan;
import io.colql.internal.row.RowReader;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.Store;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** A query's rows in one version: its matches, then its callbacks, then its window. Every terminal reads one. */
public final class Selection<T> {
    private static final int PREFETCHED_ROWS = 64;
    /** Rows this far apart share no cache line. */
    private static final int SCATTERED = 64;

    private final QuerySpec<T> spec;
    private final Store store;
    private final Matches matches;
    private long materialized;

    @SuppressWarnings("UnusedVariable") // It keeps the reads from being optimized away.
    private long prefetched;

    Selection(QuerySpec<T> spec, Plan plan, int scanThreads) {
        this.spec = spec;
        this.store = plan.version().store();
        this.matches = new Matches(plan, scanThreads);
    }

    public Store store() {
        return store;
    }

    Matches matches() {
        return matches;
    }

    long materialized() {
        return materialized;
    }

    /** Counts rows that a write built. */
    public void countMaterialized(int rows) {
        materialized += rows;
    }

    <R> R read(RowReader<R> reader, int row) {
        materialized++;
        return reader.read(store, row);
    }

    /** Builds many rows. */
    <R> Object[] read(Shape.View<R> view, int[] rows) {
        Object[] values = new Object[rows.length];
        for (int from = 0; from < rows.length; from += PREFETCHED_ROWS) {
            int to = Math.min(from + PREFETCHED_ROWS, rows.length);
            if (to - from > 1 && Math.abs(rows[to - 1] - rows[from]) > SCATTERED * (to - from)) {
                prefetched += store.prefetch(view.columns(), rows, from, to);
            }
            for (int i = from; i < to; i++) {
                values[i] = read(view.reader(), rows[i]);
            }
        }
        return values;
    }

    RowCursor cursor() {
        RowCursor rows = spec.window().limit() == 0 ? batch -> false : matches.cursor();
        return spec.window().over(spec.callbacks().isEmpty() ? rows : new Callbacks(rows));
    }

    public int[] rows() {
        return stopsEarly() ? cursor().drain().toIntArray() : spec.window().slice(matches.toArray());
    }

    long count() {
        return stopsEarly() ? Matches.countOf(cursor()) : spec.window().sizeOf(matches.count());
    }

    /** Reduces the rows in order: by segments if they are simply the matches, and otherwise as one run. */
    <P> P fold(Function<RowCursor, P> reduce, BinaryOperator<P> merge) {
        boolean plain = spec.callbacks().isEmpty()
                && spec.window().keepsAll()
                && spec.order().isEmpty();
        return plain ? matches.fold(reduce, merge) : reduce.apply(cursor());
    }

    private boolean stopsEarly() {
        return !spec.callbacks().isEmpty() || (matches.isLazy() && spec.window().limit() < store.liveRows());
    }

    /** Yields one accepted row at a time, so that no callback runs for a row that nobody asks for. */
    private final class Callbacks implements RowCursor {
        private final RowCursor source;
        private final Batch pending = new Batch();
        private int next;

        Callbacks(RowCursor source) {
            this.source = source;
        }

        @Override
        public boolean next(Batch batch) {
            while (true) {
                if (next >= pending.size()) {
                    if (!source.next(pending)) {
                        next = Integer.MAX_VALUE;
                        return false;
                    }
                    next = 0;
                }
                if (accepts(pending.rows()[next++])) {
                    batch.selectRows(pending.rows(), next - 1, next);
                    return true;
                }
            }
        }

        private boolean accepts(int row) {
            T value = read(spec.shape().whole().reader(), row);
            for (int i = 0; i < spec.callbacks().size(); i++) {
                if (!spec.callbacks().get(i).test(value)) {
                    return false;
                }
            }
            return true;
        }
    }
}
