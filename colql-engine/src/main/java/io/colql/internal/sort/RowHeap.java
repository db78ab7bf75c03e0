package io.colql.internal.sort;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeaps;
import java.util.Arrays;

/** Keeps the first few of the rows offered to it, with the last of them on top. */
public final class RowHeap {
    private final RowOrder order;
    private final IntComparator lastFirst;
    private final int capacity;
    private int[] rows = IntArrays.EMPTY_ARRAY;
    private int size;

    public RowHeap(RowOrder order, int capacity) {
        this.order = order;
        this.lastFirst = (a, b) -> order.compare(b, a);
        this.capacity = capacity;
    }

    public void offer(int row) {
        if (size < capacity) {
            rows = IntArrays.grow(rows, size + 1);
            rows[size++] = row;
            IntHeaps.upHeap(rows, size, size - 1, lastFirst);
        } else if (size > 0 && order.compare(row, rows[0]) < 0) {
            rows[0] = row;
            IntHeaps.downHeap(rows, size, 0, lastFirst);
        }
    }

    public void offerAll(RowHeap other) {
        for (int i = 0; i < other.size; i++) {
            offer(other.rows[i]);
        }
    }

    /** Returns the row that any other must beat to get in, or -1 while there is room. */
    public int threshold() {
        return size == capacity && size > 0 ? rows[0] : -1;
    }

    public int[] toSortedArray() {
        int[] kept = Arrays.copyOf(rows, size);
        Arrays.sort(kept);
        return order.first(kept, Long.MAX_VALUE);
    }
}
