package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut to a column's cells: each page's words and its <b>frame</b> of width, base and step, in flat arrays, where
 * the directory and the page's own fields would each be a cache miss on the way.
 *
 * <p>Copying flat arrays would make each write cost as much as the table is large, so versions share them. A write that
 * gives a page other words only <b>forgets</b> its address, for every version at once, and readers then go through
 * their own directory. Once many are forgotten, even by a write that failed, the column's next write makes new arrays.
 */
final class Addresses {
    static final Addresses NONE = new Addresses(new long[0][], new long[0], new long[1], 0);

    /** How many rows {@link #load} takes at once. */
    static final int MOST_ROWS = Long.SIZE;

    private static final int OBJECT_BYTES = 32;

    /** At most one address in this many stays unknown after a write. */
    private static final int UNKNOWN_SHARE = 64;

    private static final int WIDTH = 0;
    private static final int BASE = 1;
    private static final int STEP = 2;
    private static final int FRAME = 3;

    /** A reader may miss that one was just forgotten, but it was right for the reader's version all along. */
    private final long[] @Nullable [] words;

    private final long[] frames;

    /** By page, a bit for each group of rows in which some version overrides a cell. Bits are only ever set, and
     * the last element has them all. */
    private final long[] overridden;

    /** From one page's frame to the next: 0 if they are all alike, so that only the first need be in the cache. */
    private final int stride;

    /** How many of the words are not null. Threads may race on it, which at worst makes new arrays late. */
    private int known;

    private final int coveredPages;

    private Addresses(long[] @Nullable [] words, long[] frames, long[] overridden, int known) {
        this.overridden = overridden;
        this.words = words;
        this.frames = frames;
        this.stride =
                known > 0 && Arrays.equals(frames, 0, (known - 1) * FRAME, frames, FRAME, known * FRAME) ? 0 : FRAME;

        this.known = known;
        this.coveredPages = known;
        overridden[words.length] = Arrays.stream(overridden).reduce(0, (all, groups) -> all | groups);
    }

    /** Notes a page's next state. Its address holds if it has the same words, outside the groups that it overrides. */
    void follow(int index, Page page) {
        if (index < words.length && words[index] != null) {
            boolean same = words[index] == page.underlyingWords()
                    && frames[index * FRAME + BASE] == page.base()
                    && frames[index * FRAME + STEP] == page.step();
            overridden[index] |= page.overrides().groups;
            overridden[words.length] |= page.overrides().groups;
            if (!same || Long.bitCount(overridden[index]) > Overrides.MOST) {
                forget(index);
            }
        }
    }

    /**
     * Forgets the words under a page that a reader has merged, so that they can be collected. Returns the addresses that the
     * reader's column should go on with.
     */
    Addresses afterMerge(Directory pages, int index) {
        forget(index);
        return covering(pages, coveredPages);
    }

    private void forget(int index) {
        if (index < words.length && words[index] != null) {
            words[index] = null;
            known--;
        }
    }

    /** Returns the words that have a row's cell, or null if it must be read through its page. */
    private long @Nullable [] wordsFor(int row) {
        int index = Layout.pageOf(row);
        return (overridden[index] & Overrides.groupOf(Layout.offsetOf(row))) == 0 ? words[index] : null;
    }

    /** Returns addresses with room for a directory's pages, nearly all of them known: these, if they still are. */
    Addresses covering(Directory pages, int pageCount) {
        if (pageCount <= words.length && pageCount - known <= pageCount / UNKNOWN_SHARE) {
            return this;
        }
        int length = pageCount + pageCount / UNKNOWN_SHARE;
        long[] @Nullable [] nextWords = Arrays.copyOf(words, length);
        long[] nextOverridden = new long[length + 1];
        long[] nextFrames = Arrays.copyOf(frames, length * FRAME);
        for (int index = 0; index < pageCount; index++) {
            if (nextWords[index] != null) {
                nextOverridden[index] = overridden[index];
            } else {
                Page page = pages.page(index);
                nextWords[index] = page.underlyingWords();
                nextOverridden[index] = page.overrides().groups;
                nextFrames[index * FRAME + WIDTH] = page.width();
                nextFrames[index * FRAME + BASE] = page.base();
                nextFrames[index * FRAME + STEP] = page.step();
            }
        }
        return new Addresses(nextWords, nextFrames, nextOverridden, pageCount);
    }

    long cell(Directory pages, int row) {
        long[] lanes = wordsFor(row);
        return lanes == null
                ? pages.page(Layout.pageOf(row)).cell(Layout.offsetOf(row))
                : cellIn(lanes[wordOf(row)], row);
    }

    /** Brings a row's cell into the cache. The caller must keep the result, or the read is optimized away. */
    long prefetch(int row) {
        long[] lanes = wordsFor(row);
        return lanes == null ? 0 : lanes[wordOf(row)];
    }

    private int wordOf(int row) {
        return Page.wordOf((int) frames[Layout.pageOf(row) * stride + WIDTH], Layout.offsetOf(row));
    }

    private long cellIn(long word, int row) {
        int frame = Layout.pageOf(row) * stride;
        return frames[frame + BASE]
                + frames[frame + STEP] * Page.laneIn(word, (int) frames[frame + WIDTH], Layout.offsetOf(row));
    }

    /**
     * The first of three steps that read the cells of some scattered rows into {@code out}, from {@code at} on. It
     * finds each one's word.
     */
    void locate(int[] rows, int from, int count, long[] out, int at) {
        for (int i = 0; i < count; i++) {
            int row = rows[from + i];
            out[at + i] = (long) row << Integer.SIZE | wordOf(row);
        }
    }

    /**
     * Reads the words, and returns a bit for each row whose address is not known. This is a step of its own since the
     * fewer instructions there are between misses, the more are under way at once.
     */
    long load(int count, long[] out, int at) {
        long unknown = 0;
        for (int i = at; overridden[words.length] != 0 && i < at + count; i++) {
            unknown |= (wordsFor((int) (out[i] >>> Integer.SIZE)) == null ? 1L : 0) << (i - at);
        }
        for (int i = at; i < at + count; i++) {
            long[] lanes = words[Layout.pageOf((int) (out[i] >>> Integer.SIZE))];
            if (lanes == null) {
                unknown |= 1L << (i - at);
            } else {
                out[i] = lanes[(int) out[i]];
            }
        }
        return unknown;
    }

    /** Turns the words into cells. */
    void decode(Directory pages, long unknown, int[] rows, int from, int count, long[] out, int at) {
        for (int i = 0; i < count; i++) {
            out[at + i] = cellIn(out[at + i], rows[from + i]);
        }
        for (long rest = unknown; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            out[at + i] = cell(pages, rows[from + i]);
        }
    }

    long bytes() {
        return OBJECT_BYTES
                + HeapSize.ofArray(words.length, HeapSize.REFERENCE)
                + HeapSize.of(frames)
                + HeapSize.of(overridden);
    }
}
