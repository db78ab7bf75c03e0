package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/**
 * A few updated cells of a full page, kept beside words that it shares with its earlier states. That spares a small write
 * the copy of a whole page. Immutable.
 */
final class Overrides {
    /** With more, the copy has become cheap for each of them, and finding one slow. */
    static final int MOST = Tuning.OVERRIDDEN_CELLS;

    static final Overrides NONE = new Overrides(0, LongArrays.EMPTY_ARRAY);

    private static final int OBJECT_BYTES = 24;

    /** A bit for each group of 64 rows that has an entry. */
    final long groups;

    /** Each entry's offset and then its lane, oldest first. An offset may come again. */
    private final long[] entries;

    private Overrides(long groups, long[] entries) {
        this.groups = groups;
        this.entries = entries;
    }

    static long groupOf(int offset) {
        return 1L << (offset >>> 6);
    }

    int size() {
        return entries.length / 2;
    }

    Overrides with(int offset, long lane) {
        long[] more = Arrays.copyOf(entries, entries.length + 2);
        more[entries.length] = offset;
        more[entries.length + 1] = lane;
        return new Overrides(groups | groupOf(offset), more);
    }

    long lane(long[] words, int width, int offset) {
        for (int i = (groups & groupOf(offset)) == 0 ? -1 : entries.length - 2; i >= 0; i -= 2) {
            if (entries[i] == offset) {
                return entries[i + 1];
            }
        }
        return Page.lane(words, width, offset);
    }

    /** Returns a copy of the words with these cells in it. */
    long[] appliedTo(long[] words, int width) {
        long[] copy = words.clone();
        for (int i = 0; i < entries.length; i += 2) {
            Page.setLane(copy, width, (int) entries[i], entries[i + 1]);
        }
        return copy;
    }

    long bytes() {
        return groups == 0 ? 0 : OBJECT_BYTES + HeapSize.of(entries);
    }
}
