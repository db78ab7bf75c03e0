package io.colql.internal.storage;

import java.util.stream.IntStream;

/** A table's rows at one moment: its columns, and which row ids are deleted. Immutable. */
public final class Store implements Journaled {
    private final ColumnData[] columns;
    /** Pages one bit wide, whose words are masks of the deleted rows. */
    private final Directory deleted;

    private final int rowLimit;
    private final int liveRows;

    /** A reader may miss that it was just set, which only keeps it from sharing what it has learnt. */
    private boolean published;

    Store(ColumnData[] columns, Directory deleted, int rowLimit, int liveRows) {
        this.columns = columns;
        this.deleted = deleted;
        this.rowLimit = rowLimit;
        this.liveRows = liveRows;
    }

    /** Returns a store, with no deleted rows, that takes over the array of columns. */
    public static Store adopt(ColumnData[] columns, int rows) {
        return new Store(columns, Directory.EMPTY, rows, rows);
    }

    public ColumnData column(int index) {
        return columns[index];
    }

    /** Returns all the columns, in an array that must not be changed. */
    public CellSource[] columns() {
        return columns;
    }

    public int columnCount() {
        return columns.length;
    }

    /** Returns this store with one column replaced by another that holds the same values. */
    public Store withColumn(int index, ColumnData column) {
        ColumnData[] replaced = columns.clone();
        replaced[index] = column;
        return new Store(replaced, deleted, rowLimit, liveRows);
    }

    /** Returns the next row id: the number of rows, deleted ones included. */
    public int rowLimit() {
        return rowLimit;
    }

    public int liveRows() {
        return liveRows;
    }

    public int deletedRows() {
        return rowLimit - liveRows;
    }

    /** Returns whether it is known to be committed, so that its deletes are for good. */
    public boolean isPublished() {
        return published;
    }

    public int pageCount() {
        return Layout.unitsFor(rowLimit, Layout.PAGE_ROWS);
    }

    /** Returns the row ids in a page, deleted ones included. */
    public int rowsIn(int page) {
        return Math.min(rowLimit - Layout.firstRowOf(page), Layout.PAGE_ROWS);
    }

    /** Returns whether a row below the {@link #rowLimit()} is not deleted. */
    public boolean isLive(int row) {
        return liveRows == rowLimit
                || !Masks.get(deleted.page(Layout.pageOf(row)).words(), Layout.offsetOf(row));
    }

    public IntStream liveRowIds() {
        return IntStream.range(0, rowLimit).filter(this::isLive);
    }

    /** Sets the mask to a page's live rows. */
    public void liveRows(int page, long[] mask) {
        Masks.setFirst(mask, rowsIn(page));
        if (liveRows < rowLimit) {
            Masks.andNot(mask, deleted.page(page).words());
        }
    }

    /** Sets the mask to a page's deleted rows, and returns whether there are any. */
    public boolean deletedRows(int page, long[] mask) {
        System.arraycopy(deleted.page(page).words(), 0, mask, 0, mask.length);
        return !Masks.isEmpty(mask);
    }

    /** Sets the mask to a page's live rows that are not null in a column. */
    public void nonNullRows(CellSource column, int page, long[] mask) {
        liveRows(page, mask);
        long[] nulls = column.page(page, mask).nulls();
        if (nulls != null) {
            Masks.andNot(mask, nulls);
        }
    }

    @Override
    public void commit() {
        published = true;
        for (ColumnData column : columns) {
            if (column.isInterned()) {
                column.pool().commit();
            }
        }
    }

    @Override
    public void rollBack() {
        for (ColumnData column : columns) {
            if (column.isInterned()) {
                column.pool().rollBack();
            }
        }
    }

    Directory deleted() {
        return deleted;
    }

    /** Returns about how much heap it keeps that a later state does not. */
    public long bytesNotIn(Store later) {
        long bytes = deleted.bytesNotIn(later.deleted);
        for (int index = 0; index < columns.length; index++) {
            bytes += columns[index] == later.columns[index] ? 0 : columns[index].bytesNotIn(later.columns[index]);
        }
        return bytes;
    }

    public long deleteMarkBytes() {
        return deleted.bytes(pageCount());
    }
}
