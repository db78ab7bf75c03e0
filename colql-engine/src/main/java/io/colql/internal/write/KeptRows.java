package io.colql.internal.write;

import io.colql.internal.execute.Retention;
import io.colql.internal.execute.Sieve;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.AcrossStores;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.IntStream;

/**
 * Adds a load's rows to a store, but only those that the table keeps, so that a source may be far larger than the heap.
 * Rows are gathered a few at a time in a store of their own, from which the kept ones are copied.
 */
public final class KeptRows {
    private static final int MOST_ROWS = 4096;
    private static final int FIRST_ROWS = 16;
    private static final long USUAL_BYTES = 2L << 20;

    private final Shape<?> shape;
    private final Retention retention;
    private final StoreEditor target;
    private final boolean constructs;
    private final int firstRow;

    /** With a limit on the rows, the last ones so far. They are known to be kept only at the end. */
    private final Deque<Store> last = new ArrayDeque<>();

    private long lastRows;
    private StoreEditor gathering;
    private int rowsAtATime = FIRST_ROWS;

    /** @param constructs whether rows are written cell by cell, and so must pass through the record's constructor */
    public KeptRows(Shape<?> shape, Retention retention, StoreEditor target, boolean constructs) {
        this.shape = shape;
        this.retention = retention;
        this.target = target;
        this.constructs = constructs;
        this.firstRow = target.nextRow();
        this.gathering = retention.keepsAll() ? target : shape.newStore();
    }

    /** Returns where to add the next row. */
    public StoreEditor editor() {
        return gathering;
    }

    /** Hears that a row was added, and returns whether the next goes to another editor. */
    public boolean rowAdded() {
        boolean full = !retention.keepsAll() && gathering.nextRow() >= rowsAtATime;
        if (full) {
            sift();
        }
        return full;
    }

    private void sift() {
        construct(gathering, 0);
        Store rows = gathering.toStore();
        gathering = shape.newStore();
        long bytes = Math.max(1, AcrossStores.weightOf(rows));
        rowsAtATime =
                (int) Math.max(1, Math.min(Math.min(2L * rowsAtATime, MOST_ROWS), rowsAtATime * USUAL_BYTES / bytes));

        Sieve sieve = retention.ofLoads();
        StoreEditor kept = retention.limitsRows() ? shape.newStore() : target;
        IntStream all = IntStream.range(0, rows.rowLimit());
        (sieve == null ? all : all.filter(sieve.keptRowsOf(rows))).forEach(row -> copy(rows, row, kept));
        if (retention.limitsRows() && kept.nextRow() > 0) {
            last.add(kept.toStore());
            lastRows += kept.nextRow();
            while (lastRows - last.element().rowLimit() >= retention.maxRows()) {
                lastRows -= last.remove().rowLimit();
            }
        }
    }

    private void construct(StoreEditor editor, int from) {
        if (constructs) {
            shape.construct(editor, IntStream.range(from, editor.nextRow()));
        }
    }

    private static void copy(Store source, int row, StoreEditor editor) {
        editor.copyRow(source, row, editor.nextRow());
        editor.endRows(1);
    }

    /** Ends the load, and returns the number of rows that it has added. */
    public int finish() {
        if (retention.keepsAll()) {
            construct(target, firstRow);
        } else {
            sift();
            for (int skipped = (int) Math.max(0, lastRows - retention.maxRows()); !last.isEmpty(); skipped = 0) {
                Store rows = last.remove();
                IntStream.range(skipped, rows.rowLimit()).forEach(row -> copy(rows, row, target));
            }
        }
        return target.nextRow() - firstRow;
    }
}
