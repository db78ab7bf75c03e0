package io.colql.internal.execute;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.plan.Plan;
import io.colql.internal.row.RowReader;
import io.colql.internal.row.RowView;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.RowCells;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the caller's rows for one list of row ids after another. */
final class RowBuilder<R> {
    private final RowReader<R> reader;
    private final CellSource[] sources;
    private final boolean canOverflow;
    private final Filter filter;
    private final Runnable onBuilt;
    private @Nullable RowCells cells;

    /** Takes a plan that has found all the rows to come. */
    RowBuilder(RowView<R> view, Plan plan, Runnable onBuilt) {
        this.reader = view.reader();
        this.sources = view.open(plan.evaluator());
        boolean fallible = false;
        for (CellSource source : sources) {
            fallible |= source.canOverflow();
        }
        this.canOverflow = fallible;
        this.filter = plan.filter();
        this.onBuilt = onBuilt;
    }

    /** Moves on to the first {@code count} rows of an array, which must not change until they are built. */
    void start(int[] rows, int count) {
        RowCells next = new RowCells(sources, rows, count);
        for (Filter part : filter.conjuncts()) {
            if (part instanceof CellFilter test && test.isOneCell()) {
                next.assume(test.source(), test.cells().first(0));
            }
        }
        cells = next;
    }

    /** Returns whether there is another row, starting on a cursor's next batch if need be. */
    boolean hasNext(RowCursor cursor, Batch batch) {
        if ((cells == null || !cells.hasNext()) && cursor.next(batch)) {
            start(batch.rows(), batch.size());
        }
        return cells != null && cells.hasNext();
    }

    R next() {
        onBuilt.run();
        RowCells row = Objects.requireNonNull(cells).next();
        for (int i = 0; canOverflow && i < sources.length; i++) {
            sources[i].check(row.row());
        }
        return reader.read(row);
    }

    /** Returns the id of the row that was built last. */
    int row() {
        return Objects.requireNonNull(cells).row();
    }
}
