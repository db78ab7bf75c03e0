package io.colql.internal.index;

import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Prefetch;
import io.colql.internal.storage.Store;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The keys of one store's rows, as an ordered index needs them. It keeps only the key's own columns.
 *
 * <p>Each key has a <b>lead</b>: a number that orders as the key does, as far as 64 bits can tell. For one column of
 * numbers that is all there is to it, and otherwise rows with the same lead must be compared. A row counts as null if
 * its first part is.
 */
public final class RowKeys {
    private final ColumnData[] columns;
    private final ColumnData first;
    private final Collation collation;
    private final RowOrder order;

    RowKeys(IndexKey key, Store store) {
        this.columns = new ColumnData[key.width()];
        CellOrder[] orders = new CellOrder[columns.length];
        for (int part = 0; part < columns.length; part++) {
            columns[part] = key.column(part).in(store);
            orders[part] = new CellOrder(columns[part], key.parts().get(part).collation(), Direction.ASCENDING);
        }
        this.first = columns[0];
        this.collation = orders[0].collation();
        this.order = new RowOrder(List.of(orders));
    }

    public ColumnData column(int part) {
        return columns[part];
    }

    /** Returns the order of the keys, with nulls last in each part and ties by row id. */
    public RowOrder order() {
        return order;
    }

    /** Returns whether rows with the same lead have the same key. */
    public boolean leadsDecide() {
        return columns.length == 1 && collation == Collation.KEYS;
    }

    public boolean isNull(int row) {
        return first.isNull(row);
    }

    public long lead(int row) {
        return collation.digit(first, first.key(row), 0);
    }

    /** Reads the leads of the first {@code count} rows, none of them null. */
    public void readLeads(int[] rows, int count, long[] out) {
        first.readKeys(rows, count, out);
        collation.toDigits(first, out, 0, count, 0);
    }

    /** Sets a mask to a page's live rows that are not null, reads their leads, and returns their number. */
    public int readLeads(Store store, int page, long[] mask, long[] out) {
        store.nonNullRows(first, page, mask);
        int count = first.readKeys(page, mask, out);
        collation.toDigits(first, out, 0, count, 0);
        return count;
    }

    /** Brings the keys of some rows into the cache, before they are compared. */
    public void prefetch(int[] rows, int from, int to) {
        int[] ids = Arrays.copyOfRange(rows, from, to);
        long[] cells = new long[ids.length];
        for (ColumnData column : columns) {
            column.readCells(ids, ids.length, cells);
            if (column.isInterned() && !column.pool().isSmall()) {
                Prefetch.values(column.pool(), cells, 0, cells.length);
            }
        }
    }

    /** Returns whether a row, as an earlier store or this one has it, comes before a row of this store. */
    public boolean precedes(RowKeys earlier, long lead, int row, long nextLead, int nextRow) {
        if (lead != nextLead || leadsDecide()) {
            return lead < nextLead || (lead == nextLead && row < nextRow);
        }
        for (int part = 0; part < columns.length; part++) {
            int comparison = order.keys().get(part).compare(earlier.columns[part], row, nextRow);
            if (comparison != 0) {
                return comparison < 0;
            }
        }
        return row < nextRow;
    }

    /** Returns whether a row has the same key in a later store. */
    public boolean isUnchangedIn(RowKeys later, int row) {
        for (int part = 0; part < columns.length; part++) {
            if (!columns[part].isUnchangedIn(later.columns[part], row)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the bytes of those of the first {@code pageCount} pages that a later store has replaced. */
    public long bytesReplacedIn(RowKeys later, int pageCount) {
        return IntStream.range(0, columns.length)
                .mapToLong(part -> columns[part].bytesReplacedIn(later.columns[part], pageCount))
                .sum();
    }
}
