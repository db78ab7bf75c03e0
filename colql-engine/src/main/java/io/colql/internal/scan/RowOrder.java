package io.colql.internal.scan;

import io.colql.internal.sort.RadixSort;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Dictionary;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;

/** A total order of a store's rows: by its keys, and then by insertion. */
public record RowOrder(Store store, List<SortKey> keys) implements IntComparator {
    private static final int FEW_ROWS = 16;
    /** A heap beats a sort when it keeps at most one row in this many. */
    private static final int HEAP_RATIO = 64;

    @Override
    public int compare(int left, int right) {
        for (int i = 0; i < keys.size(); i++) {
            int order = keys.get(i).compare(store, left, right);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left, right);
    }

    /** Returns whether to find the first {@code count} of so many rows with a heap, rather than by sorting them all. */
    public static boolean prefersHeap(long count, long rows) {
        return count <= Math.max(FEW_ROWS, rows / HEAP_RATIO) && count < rows;
    }

    /** Returns at least the first {@code count} of some rows, in order. It may reorder and return the given array. */
    public int[] first(int[] ascendingRows, long count) {
        if (prefersHeap(count, ascendingRows.length)) {
            RowHeap heap = new RowHeap(this, (int) count);
            for (int row : ascendingRows) {
                heap.offer(row);
            }
            return heap.toSortedArray();
        }
        if (ascendingRows.length <= FEW_ROWS) {
            IntArrays.quickSort(ascendingRows, this);
            return ascendingRows;
        }
        // Stable sorts, from the last key to the first, leave the rows in order of all.
        long[] values = new long[ascendingRows.length];
        RadixSort sorter = new RadixSort();
        for (int i = keys.size() - 1; i >= 0; i--) {
            sortBy(keys.get(i), ascendingRows, values, sorter);
        }
        return ascendingRows;
    }

    private void sortBy(SortKey key, int[] rows, long[] values, RadixSort sorter) {
        ColumnData column = store.column(key.column());
        IntArrayList nulls = new IntArrayList();
        int valued = 0;
        for (int row : rows) {
            if (column.isNull(row)) {
                nulls.add(row);
            } else {
                values[valued] = column.key(row);
                rows[valued++] = row;
            }
        }
        if (column.isInterned()) {
            toRanks(column.dictionary(), values, valued);
        }
        for (int i = 0; key.descending() && i < valued; i++) {
            values[i] = ~values[i];
        }
        sorter.sort(values, rows, 0, valued);
        if (key.nullsFirst()) {
            System.arraycopy(rows, 0, rows, nulls.size(), valued);
        }
        nulls.getElements(0, rows, key.nullsFirst() ? 0 : valued, nulls.size());
    }

    /** Replaces codes by their values' ranks, so that text is compared only among the different values. */
    private static void toRanks(Dictionary dictionary, long[] codes, int count) {
        Long2IntOpenHashMap ranks = new Long2IntOpenHashMap();
        for (int i = 0; i < count; i++) {
            ranks.put(codes[i], 0);
        }
        long[] distinct = ranks.keySet().toLongArray();
        LongArrays.mergeSort(distinct, (a, b) -> dictionary.compare((int) a, (int) b));
        for (int rank = 0; rank < distinct.length; rank++) {
            ranks.put(distinct[rank], rank);
        }
        for (int i = 0; i < count; i++) {
            codes[i] = ranks.get(codes[i]);
        }
    }
}
