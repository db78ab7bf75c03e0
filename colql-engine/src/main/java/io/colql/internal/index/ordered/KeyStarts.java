package io.colql.internal.index.ordered;

import io.colql.internal.index.RowKeys;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.util.HeapSize;
import org.jspecify.annotations.Nullable;

/**
 * Where each key begins in a build whose keys are dense, as ids and codes are, so that a search reads no cell. The
 * fences tell a position to within 256, so one byte a key tells the rest.
 */
public final class KeyStarts {
    /** With at least so many rows for each possible key, the bytes add little to the build. */
    static final int LEAST_ROWS = 4;

    /** With more rows to a key than this, reading them dwarfs the search. */
    private static final int MOST_ROWS = 4 * Build.FENCE_STEP;

    private static final int OBJECT_BYTES = 24;

    private final long firstKey;
    /** For each key from the first to the last, the lowest byte of the number of rows below it. */
    private final byte[] starts;

    private KeyStarts(long firstKey, byte[] starts) {
        this.firstKey = firstKey;
        this.starts = starts;
    }

    /** Counts the keys of a store's {@code nonNull} live rows, or returns null if that would not pay. */
    static @Nullable KeyStarts of(Store store, RowKeys rowKeys, int nonNull, long firstKey, long lastKey) {
        long span = lastKey - firstKey;
        if (span < nonNull / MOST_ROWS || span >= nonNull / LEAST_ROWS) {
            return null;
        }
        byte[] starts = new byte[(int) span + 1];
        long[] mask = Masks.forPage();
        long[] keys = new long[Math.min(store.rowLimit(), Layout.PAGE_ROWS)];
        for (int page = 0; page < store.pageCount(); page++) {

            for (int i = 0, count = rowKeys.readLeads(store, page, mask, keys); i < count; i++) {
                starts[(int) (keys[i] - firstKey)]++;
            }
        }
        for (int i = 0, below = 0; i < starts.length; i++) {
            int rows = starts[i];
            starts[i] = (byte) below;
            below += rows;
        }
        return new KeyStarts(firstKey, starts);
    }

    /** Returns the first position of their build whose key is at least this one. */
    int firstAtLeast(Build build, long key) {
        if (key <= firstKey) {
            return 0;
        }
        if (key > firstKey + starts.length - 1) {
            return build.nonNull();
        }
        int start = starts[(int) (key - firstKey)];
        int earliest = build.fenceBelow(key) * Build.FENCE_STEP + 1;
        return earliest + ((start - earliest) & (Build.FENCE_STEP - 1));
    }

    long bytes() {
        return OBJECT_BYTES + HeapSize.ofArray(starts.length, 1);
    }
}
