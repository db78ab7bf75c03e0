package io.colql.internal.sort;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.List;

/** A total order of a store's rows: by its keys, and then by insertion. */
public record RowOrder(List<CellOrder> keys) implements IntComparator {
    private static final int FEW_ROWS = 16;

    /** A heap beats a sort when it keeps at most one row in this many. */
    private static final int HEAP_RATIO = 64;

    @Override
    public int compare(int left, int right) {
        for (int i = 0; i < keys.size(); i++) {
            int order = keys.get(i).compare(left, right);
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
            heap.offerAll(ascendingRows);
            return heap.toSortedArray();
        }
        new RowSorter(this).sort(ascendingRows, 0, ascendingRows.length);
        return ascendingRows;
    }
}
