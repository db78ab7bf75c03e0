package io.colql.internal.build;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;

/**
 * Checks a sort's output against the store. As many entries as there are live rows, each live, in strictly ascending
 * order of key and row id, can only be every live row once.
 */
final class Validation {
    private static final int TASK_ROWS = Layout.TINY ? 256 : 1 << 20;
    private static final int BLOCK_ROWS = 512;

    private final Output output;
    private final int tasks;

    Validation(Output output) {
        this.output = output;
        this.tasks = Math.max(1, Layout.unitsFor(output.store.liveRows(), TASK_ROWS));
    }

    Stage stage() {
        return new Stage(Stage.Phase.VALIDATE, tasks, this::check);
    }

    private void check(int task) {
        int[] rows = output.rows;
        if (rows.length != output.store.liveRows()) {
            throw new MalformedBuildException("The build has " + rows.length + " rows, not " + output.store.liveRows());
        }
        int end = Output.share(rows.length, task + 1, tasks);
        long[] keys = new long[BLOCK_ROWS + 1];
        for (int block = Output.share(rows.length, task, tasks); block < end; block += BLOCK_ROWS) {
            int from = Math.max(0, block - 1);
            int to = Math.min(end, block + BLOCK_ROWS);
            gather(from, to, keys);
            for (int position = from + 1; position < to; position++) {
                long before = keys[position - from - 1];
                long key = keys[position - from];
                if (before >= key
                        && (before > key || rows[position - 1] >= rows[position])
                        && position != output.valued) {
                    throw new MalformedBuildException("The build is out of order at position " + position);
                }
            }
        }
    }

    /** Reads the keys first, and compares them later, so that their cache misses overlap. */
    private void gather(int from, int to, long[] keys) {
        Store store = output.store;
        ColumnData column = output.column;
        for (int position = from; position < to; position++) {
            int row = output.rows[position];
            boolean valued = position < output.valued;
            if (row < 0 || row >= store.rowLimit() || !store.isLive(row) || column.isNull(row) == valued) {
                throw new MalformedBuildException("The build has a row that does not belong at position " + position);
            }
            keys[position - from] = valued ? column.key(row) : 0;
        }
    }
}
