package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut to a column's cells: each page's words, base and width, in flat arrays that stay in the cache, where the
 * directory and the page's own fields would each be a miss on the way.
 *
 * <p>Copying flat arrays would make each write cost as much as the table is large, so versions share them. A write that
 * gives a page other words only <b>forgets</b> its address, for every version at once, and readers then go through
 * their own directory. Once many are forgotten, even by a write that failed, the column's next write makes new arrays.
 */
final class Addresses {
    static final Addresses NONE = new Addresses(new long[0][], new long[0], new byte[0], 0);

    /** How many rows {@link #load} takes at once. */
    static final int MOST_ROWS = Long.SIZE;

    private static final int OBJECT_BYTES = 32;

    /** At most one address in this many stays unknown after a write. */
    private static final int UNKNOWN_SHARE = 64;

    /** A reader may miss that one was just forgotten, but it was right for the reader's version all along. */
    private final long[] @Nullable [] words;

    private final long[] bases;
    private final byte[] widths;

    /** How many of the words are not null. Only the writer uses it. */
    private int known;

    private Addresses(long[] @Nullable [] words, long[] bases, byte[] widths, int known) {
        this.words = words;
        this.bases = bases;
        this.widths = widths;
        this.known = known;
    }

    /** Notes that a page is being replaced. */
    void replace(int index, Page page) {
        long[] old = index < words.length ? words[index] : null;
        if (old != null && (old != page.words() || bases[index] != page.base())) {
            words[index] = null;
            known--;
        }
    }

    /** Returns addresses with room for a directory's pages, nearly all of them known: these, if they still are. */
    Addresses covering(Directory pages, int pageCount) {
        if (pageCount <= words.length && pageCount - known <= pageCount / UNKNOWN_SHARE) {
            return this;
        }
        int length = pageCount + pageCount / UNKNOWN_SHARE;
        Addresses next = new Addresses(
                Arrays.copyOf(words, length), Arrays.copyOf(bases, length), Arrays.copyOf(widths, length), pageCount);
        for (int index = 0; index < pageCount; index++) {
            if (next.words[index] == null) {
                Page page = pages.page(index);
                next.words[index] = page.words();
                next.bases[index] = page.base();
                next.widths[index] = (byte) page.width();
            }
        }
        return next;
    }

    long cell(Directory pages, int row) {
        int index = Layout.pageOf(row);
        long[] lanes = words[index];
        return lanes == null
                ? pages.page(index).cell(Layout.offsetOf(row))
                : bases[index] + Page.lane(lanes, widths[index], Layout.offsetOf(row));
    }

    /**
     * The first of three steps that read the cells of some scattered rows into {@code out}, from {@code at} on. It
     * finds the words to read.
     */
    void locate(int[] rows, int from, int count, long[] out, int at) {
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            out[at + i] = Page.wordOf(widths[Layout.pageOf(row)], Layout.offsetOf(row));
        }
    }

    /**
     * Reads the words, and returns a bit for each row whose address is not known. This is a step of its own since the
     * fewer instructions there are between misses, the more are under way at once.
     */
    long load(int[] rows, int from, int count, long[] out, int at) {
        long unknown = 0;
        for (int i = 0; i < count; i++) {
            long[] lanes = words[Layout.pageOf(rows[from + i])];
            if (lanes == null) {
                unknown |= 1L << i;
            } else {
                out[at + i] = lanes[(int) out[at + i]];
            }
        }
        return unknown;
    }

    /** Turns the words into cells. */
    void decode(Directory pages, long unknown, int[] rows, int from, int count, long[] out, int at) {
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            int index = Layout.pageOf(row);
            out[at + i] = bases[index] + Page.laneIn(out[at + i], widths[index], Layout.offsetOf(row));
        }
        for (long rest = unknown; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            out[at + i] = cell(pages, rows[from + i]);
        }
    }

    long bytes() {
        return OBJECT_BYTES
                + HeapSize.ofArray(words.length, HeapSize.REFERENCE)
                + HeapSize.of(bases)
                + HeapSize.ofArray(widths.length, 1);
    }
}
