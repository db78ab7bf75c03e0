package io.colql.internal.sort;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeaps;
import java.util.Arrays;

/** Keeps the first few of the rows offered to it, with the last of them on top. */
public final class RowHeap {
    private static final int BLOCK_ROWS = 128;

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

    /** Reads the first key a block of rows at a time, and compares in full only rows that it does not rule out. */
    public void offerAll(int[] offered) {
        CellOrder first = order.keys().isEmpty() ? null : order.keys().get(0);
        int[] block = new int[Math.min(offered.length, BLOCK_ROWS)];
        long[] keys = new long[block.length];
        for (int from = 0; from < offered.length; from += block.length) {
            int count = Math.min(block.length, offered.length - from);
            System.arraycopy(offered, from, block, 0, count);
            if (first != null
                    && first.collation() == Collation.KEYS
                    && threshold() >= 0
                    && !first.cells().isNull(threshold())) {
                count = keepContenders(first, block, count, keys);
            }
            for (int i = 0; i < count; i++) {
                offer(block[i]);
            }
        }
    }

    private int keepContenders(CellOrder first, int[] block, int count, long[] keys) {
        long flip = first.direction().descending() ? -1 : 0;
        long bar = first.cells().key(threshold()) ^ flip;
        boolean nullsFirst = first.direction().nullsFirst();
        first.cells().readKeys(block, count, keys);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if ((keys[i] ^ flip) <= bar || (nullsFirst && first.cells().isNull(block[i]))) {
                block[kept++] = block[i];
            }
        }
        return kept;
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
