package io.colql.internal.sort;

import io.colql.internal.storage.Masks;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/** Puts row ids into insertion order. */
public final class RowIds {
    /** A bit set pays for itself once it would have a bit set in this many. */
    private static final int SPARSEST_BIT_SET = 2048;

    private RowIds() {}

    /** Returns the different ids in the list, ascending. It may reorder the list, and return its array. */
    public static int[] distinct(IntArrayList ids, int rowLimit) {
        int[] rows = ids.elements();
        int count = ids.size();
        if (!isAscending(rows, count)) {
            count = count > rowLimit / SPARSEST_BIT_SET ? throughBits(rows, count, rowLimit) : bySorting(rows, count);
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    private static boolean isAscending(int[] rows, int count) {
        for (int i = 1; i < count; i++) {
            if (rows[i - 1] >= rows[i]) {
                return false;
            }
        }
        return true;
    }

    private static int throughBits(int[] rows, int count, int rowLimit) {
        long[] bits = Masks.withCapacity(rowLimit);
        for (int i = 0; i < count; i++) {
            Masks.set(bits, rows[i]);
        }
        return Masks.positions(bits, 0, rows, 0);
    }

    private static int bySorting(int[] rows, int count) {
        Arrays.sort(rows, 0, count);
        int kept = 1;
        for (int i = 1; i < count; i++) {
            if (rows[i] != rows[kept - 1]) {
                rows[kept++] = rows[i];
            }
        }
        return kept;
    }
}
