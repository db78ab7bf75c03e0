package io.colql.internal.storage;

import io.colql.internal.util.Limits;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import org.jspecify.annotations.Nullable;

/** Makes the next store. To add a row, set row {@link #nextRow()} in every column and call {@link #endRows}. */
public final class StoreEditor {
    private final String table;
    private final Store original;
    private final @Nullable ColumnEditor[] columns;
    private final Directory.Editor deleted;
    private final IntArrayList deletedRows = new IntArrayList();
    private @Nullable PendingRow pending;
    private int rowLimit;
    private int liveRows;

    public StoreEditor(String table, Store original) {
        this.table = table;
        this.original = original;
        this.columns = new ColumnEditor[original.columnCount()];
        this.deleted = new Directory.Editor(original.deleted());
        this.rowLimit = original.rowLimit();
        this.liveRows = original.liveRows();
    }

    public ColumnEditor column(int index) {
        ColumnEditor column = columns[index];
        if (column == null) {
            column = new ColumnEditor(original.column(index), original.rowLimit());
            columns[index] = column;
        }
        return column;
    }

    /** Returns an empty row to collect cells in. Each call reuses it. */
    public PendingRow pendingRow(int row) {
        if (pending == null) {
            pending = new PendingRow(columns.length);
        }
        pending.start(row);
        return pending;
    }

    public int nextRow() {
        return rowLimit;
    }

    /** Sets a row, or the next one, to the cells of a row of another store with the same columns. */
    public void copyRow(Store source, int sourceRow, int row) {
        for (int index = 0; index < source.columnCount(); index++) {
            column(index).copy(source.column(index), sourceRow, row);
        }
    }

    /** Counts in the rows that were just added to every column. */
    public void endRows(int count) {
        // Compaction keeps deleted ids to a third of the live ones, but it cannot run inside a transaction.
        Limits.check((long) rowLimit + count, Limits.ROWS * 2L, "row ids in one transaction", table);
        Limits.check((long) liveRows + count, Limits.ROWS, "rows", table);
        rowLimit += count;
        liveRows += count;
    }

    /** Deletes live rows, and releases each page that is left with none. */
    public void delete(int[] ascendingRows) {
        for (int index = 0; index < columns.length; index++) {
            ColumnData data = original.column(index);
            if (data.isInterned() && data.pool().weight > Tuning.SMALL_POOL_BYTES) {
                column(index).releaseValues(ascendingRows);
            }
        }
        for (int i = 0; i < ascendingRows.length; ) {
            int page = Layout.pageOf(ascendingRows[i]);
            long[] marks = deleted.view().page(page).words().clone();
            for (; i < ascendingRows.length && Layout.pageOf(ascendingRows[i]) == page; i++) {
                Masks.set(marks, Layout.offsetOf(ascendingRows[i]));
            }
            deleted.set(page, new Page(marks, 1, 0, 0, 1, null));
            if (Masks.count(marks) == Layout.PAGE_ROWS) {
                for (int index = 0; index < columns.length; index++) {
                    column(index).release(page);
                }
            }
        }
        liveRows -= ascendingRows.length;
        deletedRows.addElements(deletedRows.size(), ascendingRows);
    }

    /** Returns the earlier rows whose cell in a column changed, perhaps some of them twice. */
    public IntList updatedRows(int index) {
        ColumnEditor column = columns[index];
        return column == null ? IntList.of() : column.changedRows();
    }

    /** Adds to a list the rows that were deleted, and the earlier ones that were updated, perhaps some of them twice. */
    public void addTouchedRows(IntArrayList out) {
        out.addElements(out.size(), deletedRows.elements(), 0, deletedRows.size());
        for (ColumnEditor column : columns) {
            if (column != null) {
                out.addElements(
                        out.size(),
                        column.changedRows().elements(),
                        0,
                        column.changedRows().size());
            }
        }
    }

    /** Returns the store as edited so far. Further edits may show through it, so publish only the last. */
    public Store toStore() {
        ColumnData[] data = new ColumnData[columns.length];
        for (int index = 0; index < data.length; index++) {
            ColumnEditor column = columns[index];
            data[index] = column == null ? original.column(index) : column.toColumn();
        }
        return new Store(data, deleted.view(), rowLimit, liveRows);
    }
}
