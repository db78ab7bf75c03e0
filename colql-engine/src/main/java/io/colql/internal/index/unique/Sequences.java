package io.colql.internal.index.unique;

import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/**
 * The stretches of a unique column in which each row's key is one more than the last, as generated ids are, and the
 * codes of text or UUIDs that never repeat. Such a key tells its row, so it needs no entry in the {@link KeyTable}.
 *
 * <p>A sequence has no end: it proposes a row for every key up to where the next one begins, and a proposal is checked
 * against the store like any entry. So deletes and updates leave it alone. Only a fresh copy may be added to.
 */
final class Sequences {

    private long[] firstKeys = LongArrays.EMPTY_ARRAY;
    private int[] firstRows = IntArrays.EMPTY_ARRAY;

    /** The highest key that relies on a sequence. A new one begins above it, so it takes no key's row away, and the first keys ascend. */
    private long highestKey = Long.MIN_VALUE;

    private int lastRow = -1;
    private long lastKey;
    private int streak;

    Sequences copy() {
        Sequences copy = new Sequences();
        copy.firstKeys = firstKeys;
        copy.firstRows = firstRows;
        copy.highestKey = highestKey;
        copy.lastRow = lastRow;
        copy.lastKey = lastKey;
        copy.streak = streak;
        return copy;
    }

    /** Returns the row that would have this key, which may not exist, or -1. */
    int rowOf(long key) {
        int sequence = firstKeys.length - 1;
        if (sequence >= 0 && key < firstKeys[sequence]) {
            int found = Arrays.binarySearch(firstKeys, key);
            sequence = found < 0 ? ~found - 1 : found;
        }
        if (sequence < 0) {
            return -1;
        }
        long distance = key - firstKeys[sequence];
        return distance >= 0 && distance <= Integer.MAX_VALUE - firstRows[sequence]
                ? firstRows[sequence] + (int) distance
                : -1;
    }

    /** Notes a row's new key, and returns {@link #rowOf} that key. If that is the row, it will be so for good. */
    int add(long key, int row) {
        boolean appended = row > lastRow;
        if (appended) {
            streak = key - lastKey == row - lastRow ? streak + 1 : 0;
            lastRow = row;
            lastKey = key;
        }
        int proposed = rowOf(key);
        if (proposed != row && appended && streak >= Tuning.SEQUENCE_STREAK && key > highestKey) {
            begin(key, row);
            proposed = row;
        }
        highestKey = proposed == row ? Math.max(highestKey, key) : highestKey;
        return proposed;
    }

    private void begin(long key, int row) {
        int count = firstKeys.length;
        firstKeys = Arrays.copyOf(firstKeys, count + 1);
        firstRows = Arrays.copyOf(firstRows, count + 1);
        firstKeys[count] = key;
        firstRows[count] = row;
    }

    long bytes() {
        return HeapSize.of(firstKeys) + HeapSize.of(firstRows);
    }
}
