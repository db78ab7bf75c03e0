package io.colql.internal.index;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import java.util.Arrays;

/**
 * The live rows of one store, ordered by key and then row id, with nulls last. It keeps the column that it was made
 * from, so it can be searched however the table has changed since. Immutable.
 *
 * @param rows the row ids
 * @param valued how many of them are not null
 * @param fences the key at every {@link #FENCE_STEP}th position, so that most of a search touches no page
 * @param rowLimit the store's row limit: later rows were appended since
 * @param deletedRows the store's deleted rows, which are not in the build
 */
public record Build(int[] rows, int valued, long[] fences, ColumnData column, int rowLimit, int deletedRows) {
    /** A power of {@link #SPLIT}, and large enough for the fences to stay in the cache. */
    public static final int FENCE_STEP = Layout.TINY ? 4 : 256;

    private static final int SPLIT = 4;

    /** Returns a build that takes over rows already in order. */
    public static Build adopt(int[] rows, int valued, ColumnData column, Store store) {
        long[] fences = new long[Layout.unitsFor(valued, FENCE_STEP)];
        Arrays.setAll(fences, fence -> column.key(rows[fence * FENCE_STEP]));
        return new Build(rows, valued, fences, column, store.rowLimit(), store.deletedRows());
    }

    public long keyAt(int position) {
        return column.key(rows[position]);
    }

    /** Returns the first position whose key is at least this, or {@link #valued()}. */
    public int firstAtLeast(long key) {
        if (valued == 0 || fences[0] >= key) {
            return 0;
        }
        int fence = 0;
        for (int size = fences.length; size > 1; size -= size / 2) {
            fence += (size / 2) & isBelow(fences[fence + size / 2], key);
        }
        // Between fences each key is a cache miss, and three that overlap take less time than two in a row.
        int position = fence * FENCE_STEP;
        for (int step = FENCE_STEP / SPLIT; step > 0; step /= SPLIT) {
            position = lastBelow(key, position, step);
        }
        return position + 1;
    }

    /** Returns the last position, among evenly spaced ones from a position below the key, that is below it too. */
    private int lastBelow(long key, int from, int step) {
        int last = from;
        for (int probe = 1; probe < SPLIT && from + probe * step < valued; probe++) {
            last += step & isBelow(keyAt(from + probe * step), key);
        }
        return last;
    }

    /** Returns all ones or zero, without a branch that would be mispredicted half the time. */
    private static int isBelow(long left, long right) {
        long difference = left - right;
        return (int) ((difference ^ ((left ^ right) & (difference ^ left))) >> 63);
    }

    /** Returns the first position whose key is above this, or {@link #valued()}. */
    public int firstAbove(long key) {
        return key == Long.MAX_VALUE ? valued : firstAtLeast(key + 1);
    }

    /** Returns whether a row that is in the build still has the value that it is ordered by. */
    public boolean isUnchanged(ColumnData current, int row) {
        Page then = column.pageOf(row);
        Page now = current.pageOf(row);
        int offset = Layout.offsetOf(row);
        if (then.isNull(offset) || now.isNull(offset)) {
            return then.isNull(offset) == now.isNull(offset);
        }
        return then.words() == now.words() || column.keyOf(then.cell(offset)) == column.keyOf(now.cell(offset));
    }

    public long bytes() {
        return HeapSize.of(rows) + HeapSize.of(fences);
    }
}
