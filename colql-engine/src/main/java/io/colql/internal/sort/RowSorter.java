package io.colql.internal.sort;

import io.colql.internal.storage.Prefetch;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/**
 * Sorts rows into a {@link RowOrder}: by the first digit of the first key, then each run of ties by the next digit or
 * key, and so on. Each pass is stable, so rows that tie to the end keep their order. It belongs to one thread.
 */
public final class RowSorter {
    /** So few rows are quicker to compare than to read digits for. */
    private static final int FEW_ROWS = 8;

    /** Ties that outlast this many passes are compared instead, which bounds the recursion. */
    private static final int MOST_PASSES = 32;

    private static final int BLOCK_ROWS = 256;

    private final RowOrder order;
    private final RadixSort radix = new RadixSort();
    private int[] blockRows = IntArrays.EMPTY_ARRAY;
    private long[] blockKeys = LongArrays.EMPTY_ARRAY;

    /** By position. A pass overwrites those of its own rows only, which the pass around it has done with. */
    private long[] digits = LongArrays.EMPTY_ARRAY;

    public RowSorter(RowOrder order) {
        this.order = order;
    }

    /** Sorts a part of an array, in which the ids ascend. */
    public void sort(int[] rows, int from, int to) {
        sortFrom(0, 0, rows, from, to);
    }

    /** Sorts rows that all have this first digit in the first key. */
    public void sortTies(long digit, int[] rows, int from, int to) {
        boolean continues = order.keys().get(0).collation().continues(digit);
        sortFrom(continues ? 0 : 1, continues ? 1 : 0, rows, from, to);
    }

    private void sortFrom(int key, int depth, int[] rows, int from, int to) {
        if (to - from <= FEW_ROWS) {
            IntArrays.quickSort(rows, from, to, order);
            return;
        }
        int[] part = to - from == rows.length ? rows : Arrays.copyOfRange(rows, from, to);
        digits = LongArrays.ensureCapacity(digits, part.length, 0);
        pass(key, depth, part, 0, part.length, 0);
        System.arraycopy(part, 0, rows, from, part.length);
    }

    private void pass(int key, int depth, int[] rows, int from, int to, int passes) {
        if (to - from < 2 || key == order.keys().size()) {
            return;
        }
        if (to - from <= FEW_ROWS || passes == MOST_PASSES) {
            IntArrays.quickSort(rows, from, to, order);
            return;
        }
        CellOrder by = order.keys().get(key);
        int nulls = depth == 0 ? setNullsAside(by, rows, from, to) : 0;
        int first = by.direction().nullsFirst() ? from + nulls : from;
        int end = first + to - from - nulls;
        int firstNull = by.direction().nullsFirst() ? from : end;
        pass(key + 1, 0, rows, firstNull, firstNull + nulls, passes + 1);

        if (!readDigits(by, depth, rows, first, end)) {
            pass(key + 1, 0, rows, first, end, passes + 1);
            return;
        }
        radix.sort(digits, rows, first, end);
        for (int start = first, stop; start < end; start = stop) {
            long digit = digits[start];
            stop = start + 1;
            while (stop < end && digits[stop] == digit) {
                stop++;
            }
            boolean continues = by.collation().continues(by.direction().descending() ? ~digit : digit);
            pass(continues ? key : key + 1, continues ? depth + 1 : 0, rows, start, stop, passes + 1);
        }
    }

    /** Moves the null rows to the end where they belong, and returns their number. */
    private static int setNullsAside(CellOrder by, int[] rows, int from, int to) {
        IntArrayList nulls = new IntArrayList();
        int kept = from;
        for (int i = from; i < to; i++) {
            if (by.cells().isNull(rows[i])) {
                nulls.add(rows[i]);
            } else {
                rows[kept++] = rows[i];
            }
        }
        if (by.direction().nullsFirst()) {
            System.arraycopy(rows, from, rows, from + nulls.size(), kept - from);
        }
        nulls.getElements(0, rows, by.direction().nullsFirst() ? from : kept, nulls.size());
        return nulls.size();
    }

    /** Reads one digit of each row, or returns false if all rows have the very same key. */
    private boolean readDigits(CellOrder by, int depth, int[] rows, int from, int to) {
        blockRows = IntArrays.ensureCapacity(blockRows, Math.min(to - from, BLOCK_ROWS));
        blockKeys = LongArrays.ensureCapacity(blockKeys, blockRows.length);
        long differences = 0;
        for (int start = from; start < to; start += BLOCK_ROWS) {
            int count = Math.min(to - start, BLOCK_ROWS);
            System.arraycopy(rows, start, blockRows, 0, count);
            by.cells().readKeys(blockRows, count, blockKeys);
            System.arraycopy(blockKeys, 0, digits, start, count);
            for (int i = 0; i < count; i++) {
                differences |= blockKeys[i] ^ digits[from];
            }
        }
        long flip = by.direction().descending() ? -1 : 0;
        boolean scattered = by.collation() != Collation.KEYS
                && by.cells().isInterned()
                && !by.cells().pool().isSmall();
        int step = scattered ? BLOCK_ROWS : to - from;
        for (int start = from; differences != 0 && start < to; start += step) {
            int end = Math.min(start + step, to);
            if (scattered) {
                Prefetch.values(by.cells().pool(), digits, start, end);
            }
            by.collation().toDigits(by.cells(), digits, start, end, depth);
            for (int i = start; i < end; i++) {
                digits[i] ^= flip;
            }
        }
        return differences != 0;
    }
}
