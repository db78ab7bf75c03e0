package io.colql.internal.query;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.plan.Matches;
import io.colql.internal.plan.Plan;
import io.colql.internal.row.Shape;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.Store;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** A query's rows in one version: its matches, then its callbacks, then its window. Every terminal reads one. */
public final class Selection<T> {
    private final QuerySpec<T> spec;
    private final Store store;
    private final Matches matches;
    private long materialized;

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

    /** Builds the next of some rows. */
    <R> R readNext(Shape.View<R> view, RowCells cells) {
        materialized++;
        return view.reader().read(cells.next());
    }

    /** Builds many rows. */
    <R> Object[] read(Shape.View<R> view, int[] rows) {
        Object[] values = new Object[rows.length];
        RowCells cells = cellsOf(view, rows, rows.length);
        for (int i = 0; i < rows.length; i++) {
            values[i] = readNext(view, cells);
        }
        return values;
    }

    /** Returns the cells of a batch's rows, which are good until it is refilled. */
    RowCells cellsOf(Shape.View<?> view, Batch batch) {
        return cellsOf(view, batch.rows(), batch.size());
    }

    private RowCells cellsOf(Shape.View<?> view, int[] rows, int count) {
        RowCells cells = new RowCells(store, view.columns(), rows, count);
        for (Filter part : matches.plan().filter().conjuncts()) {
            if (part instanceof CellFilter filter && filter.isOneCell()) {
                cells.assume(filter.column(), filter.cells().first(0));
            }
        }
        return cells;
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
        private final Shape.View<T> view = spec.shape().whole();
        private RowCells cells = cellsOf(view, pending);

        Callbacks(RowCursor source) {
            this.source = source;
        }

        @Override
        public boolean next(Batch batch) {
            while (cells.hasNext() || refill()) {
                if (accepts(readNext(view, cells))) {
                    batch.selectRow(cells.row());
                    return true;
                }
            }
            return false;
        }

        private boolean refill() {
            boolean found = source.next(pending);
            cells = found ? cellsOf(view, pending) : cells;
            return found;
        }

        private boolean accepts(T value) {
            for (int i = 0; i < spec.callbacks().size(); i++) {
                if (!spec.callbacks().get(i).test(value)) {
                    return false;
                }
            }
            return true;
        }
    }
}
