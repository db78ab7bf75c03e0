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
    private int row;

    PendingRow(int columnCount) {
        this.columns = new int[columnCount];
        this.cells = new long[columnCount];
    }

    void start(int id) {
        size = 0;
        row = id;
    }

    /** Returns the id of the row: an existing one, or the next. */
    public int row() {
        return row;
    }

    public void set(int column, long cell) {
        columns[size] = column;
        cells[size++] = cell;
    }

    public void setNull(int column) {
        columns[size++] = ~column;
    }

    public void writeTo(StoreEditor editor) {
        for (int i = 0; i < size; i++) {
            if (columns[i] < 0) {
                editor.column(~columns[i]).setNull(row);
            } else {
                editor.column(columns[i]).set(row, cells[i]);
            }
        }
    }
}
