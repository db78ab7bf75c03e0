package io.colql.internal.scan;

import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Yields selected rows, a batch at a time and only when asked. */
@FunctionalInterface
public interface RowCursor {
    /** Fills the batch with at least one row, or returns false at the end. */
    boolean next(Batch batch);

    /** Returns the remaining rows. */
    default IntArrayList drain() {
        IntArrayList rows = new IntArrayList();
        for (Batch batch = new Batch(); next(batch); ) {
            rows.addElements(rows.size(), batch.rows(), 0, batch.size());
        }
        return rows;
    }

    /** Returns the number of the remaining rows. */
    default long count() {
        long count = 0;
        for (Batch batch = new Batch(); next(batch); ) {
            count += batch.size();
        }
        return count;
    }
}
