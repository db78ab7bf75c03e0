package io.colql.internal.index;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The live rows of one store, ordered by key and then row id, with nulls last. It keeps the column that it was made
 * from, so it can be searched however the table has changed since. Immutable.
 *
 * @param rows the row ids
 * @param valued how many of them are not null
 * @param fences the key at every {@link #FENCE_STEP}th position, so that most of a search touches no page
 * @param starts the rest of a search, if the keys are dense
 * @param rowLimit the store's row limit: later rows were appended since
 * @param deletedRows the store's deleted rows, which are not in the build
 */
public record Build(
        int[] rows,
        int valued,
        long[] fences,
        @Nullable KeyStarts starts,
        ColumnData column,
        int rowLimit,
        int deletedRows) {
    /** Large enough for the fences to stay in the cache, and no larger than a byte of {@link KeyStarts} can span. */
    public static final int FENCE_STEP = Layout.TINY ? 16 : 256;

    private static final int GUESSED_FENCES = Layout.TINY ? 4 : 32;

    /** Returns a build that takes over rows already in order. */
    public static Build adopt(int[] rows, int valued, ColumnData column, Store store) {
        long[] fences = new long[Layout.unitsFor(valued, FENCE_STEP)];
        Arrays.setAll(fences, fence -> column.key(rows[fence * FENCE_STEP]));
        KeyStarts starts =
                valued == 0 ? null : KeyStarts.of(store, column, valued, fences[0], column.key(rows[valued - 1]));
        return new Build(rows, valued, fences, starts, column, store.rowLimit(), store.deletedRows());
    }

    public long keyAt(int position) {
        return column.key(rows[position]);
    }

    /** Returns the last fence whose key is below this one, or -1. */
    int fenceBelow(long key) {
        if (fences.length == 0 || fences[0] >= key) {
            return -1;
        }
        // Each step of a long search is a cache miss, and keys are often spread evenly enough to guess the last few.
        int last = fences.length - 1;
        double share = ((double) key - (double) fences[0]) / ((double) fences[last] - (double) fences[0]);
        int near = Math.max(0, (int) (Math.min(share, 1) * last) - GUESSED_FENCES / 2);
        boolean guessed = near + GUESSED_FENCES <= last && fences[near] < key && key <= fences[near + GUESSED_FENCES];
        int fence = guessed ? near : 0;
        for (int size = guessed ? GUESSED_FENCES : fences.length; size > 1; size -= size / 2) {
            fence += (size / 2) & KeySearch.isBelow(fences[fence + size / 2], key);
        }
        return fence;
    }

    /** Returns the first position whose key is at least this, or {@link #valued()}. */
    public int firstAtLeast(long key) {
        return starts == null ? KeySearch.firstAtLeast(this, key)[0] : starts.firstAtLeast(this, key);
    }

    /** Returns the first position whose key is above this, or {@link #valued()}. */
    public int firstAbove(long key) {
        return key == Long.MAX_VALUE ? valued : firstAtLeast(key + 1);
    }

    /** Returns the same two positions for the first and the last key of a range, in little more time than one. */
    public int[] stretchOf(long first, long last) {
        return starts != null || last == Long.MAX_VALUE
                ? new int[] {firstAtLeast(first), firstAbove(last)}
                : KeySearch.firstAtLeast(this, first, last + 1);
    }

    /** Returns whether a row that is in the build still has the value that it is ordered by. */
    public boolean isUnchanged(ColumnData current, int row) {
        Page then = column.pageOf(row);
        Page now = current.pageOf(row);
        int offset = Layout.offsetOf(row);
        if (then.isNull(offset) || now.isNull(offset)) {
            return then.isNull(offset) == now.isNull(offset);
        }
        return then.hasCellsOf(now) || column.keyOf(then.cell(offset)) == column.keyOf(now.cell(offset));
    }

    /** Returns about the most that a build of so many rows takes. */
    public static long mostBytes(long rows) {
        return rows * Integer.BYTES + rows / FENCE_STEP * Long.BYTES + rows / KeyStarts.LEAST_ROWS;
    }

    public long bytes() {
        return HeapSize.of(rows) + HeapSize.of(fences) + (starts == null ? 0 : starts.bytes());
    }
}
