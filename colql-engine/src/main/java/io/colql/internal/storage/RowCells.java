package io.colql.internal.storage;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/**
 * Some columns' cells for one row after another. It reads a block of rows ahead, a column at a time: these cache misses
 * overlap, where those of building each row in turn would not.
 */
public final class RowCells {
    /** So many rows in a row from one page are worth a block of their own, which looks each page up once. */
    private static final int NEIGHBOURS = 16;

    private static final int MOST_NEIGHBOURS = 256;

    private final Store store;
    private final int[] columns;
    private final int[] rows;
    private final int count;

    /** The block's cells, column after column. */
    private final long[] cells;

    private final int stride;
    private int knownColumn = -1;
    private long knownCell;
    private int blockStart;
    private int blockEnd;
    private int next;
    private int position;
    private int row;

    /** Starts before the first of {@code count} rows. */
    public RowCells(Store store, int[] columns, int[] rows, int count) {
        this.store = store;
        this.columns = columns;
        this.rows = rows;
        this.count = count;
        this.stride = Math.min(count, MOST_NEIGHBOURS);
        this.cells = new long[columns.length * stride];
    }

    /** Starts at its only row. */
    public static RowCells at(Store store, int[] columns, int row) {
        RowCells cells = new RowCells(store, columns, IntArrays.EMPTY_ARRAY, 1);
        cells.next = 1;
        cells.row = row;
        cells.readRow();
        return cells;
    }

    /** Notes that all the rows have this cell in one of the store's columns, which saves its cache misses. One column can be assumed. */
    public void assume(int column, long cell) {
        knownColumn = column;
        knownCell = cell;
    }

    public boolean hasNext() {
        return next < count;
    }

    /** Moves on to the next row. */
    public RowCells next() {
        row = rows[next];
        if (next == blockEnd) {
            readBlock();
        }
        position = next++ - blockStart;
        return this;
    }

    private void readBlock() {
        blockStart = next;
        int left = count - next;
        int neighbours = 1;
        while (neighbours < Math.min(left, stride) && Layout.pageOf(rows[next + neighbours]) == Layout.pageOf(row)) {
            neighbours++;
        }
        if (left == 1) {
            blockEnd++;
            readRow();
        } else if (neighbours >= Math.min(left, NEIGHBOURS)) {
            blockEnd += neighbours;
            readNeighbours(neighbours);
        } else {
            blockEnd += Math.min(left, Addresses.MOST_ROWS);
            readScattered(blockEnd - blockStart);
        }
    }

    /** The first loop is short enough for all its cache misses to overlap. */
    private void readRow() {
        for (int i = 0; i < columns.length; i++) {
            cells[i * stride] = column(i).addresses().prefetch(row);
        }
        for (int i = 0; i < columns.length; i++) {
            cells[i * stride] = column(i).cell(row);
        }
    }

    private void readNeighbours(int size) {
        for (int i = 0; i < columns.length; i++) {
            Unpacker.gatherRows(column(i).pageOf(row), rows, next, size, cells, i * stride);
        }
    }

    private void readScattered(int size) {
        long[] unknown = new long[columns.length];
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] != knownColumn) {
                column(i).addresses().locate(rows, next, size, cells, i * stride);
            }
        }
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] != knownColumn) {
                unknown[i] = column(i).addresses().load(size, cells, i * stride);
            }
        }
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] == knownColumn) {
                Arrays.fill(cells, i * stride, i * stride + size, knownCell);
            } else {
                column(i).addresses().decode(column(i).pages(), unknown[i], rows, next, size, cells, i * stride);
            }
        }
    }

    public int row() {
        return row;
    }

    /** Returns one of the columns, by its position among those that are read. */
    public ColumnData column(int index) {
        return store.column(columns[index]);
    }

    public boolean isNull(int index) {
        return store.mayHaveNulls() && column(index).isNull(row);
    }

    /** Returns the row's cell in one of the columns. It holds anything if it is null. */
    public long cell(int index) {
        return cells[index * stride + position];
    }
}
