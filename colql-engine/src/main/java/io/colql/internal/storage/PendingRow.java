package io.colql.internal.storage;

/**
 * Some cells of one row, on their way to their columns. A record's writer is compiled as one method, and with a copy of
 * the page editor in it for each component, that took the compiler seconds.
 */
public final class PendingRow {
    /** A column, or its complement if the cell is null. */
    private final int[] columns;

    private final long[] cells;
    private int size;

    PendingRow(int columnCount) {
        this.columns = new int[columnCount];
        this.cells = new long[columnCount];
    }

    void clear() {
        size = 0;
    }

    public void set(int column, long cell) {
        columns[size] = column;
        cells[size++] = cell;
    }

    public void setNull(int column) {
        columns[size++] = ~column;
    }

    /** Sets the cells in an existing row, or in the next one. */
    public void writeTo(StoreEditor editor, int row) {
        for (int i = 0; i < size; i++) {
            if (columns[i] < 0) {
                editor.column(~columns[i]).setNull(row);
            } else {
                editor.column(columns[i]).set(row, cells[i]);
            }
        }
    }
}
