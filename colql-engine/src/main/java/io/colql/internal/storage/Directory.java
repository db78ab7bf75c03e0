package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import java.util.Arrays;

/**
 * A column's pages, in two levels, so that replacing one copies little however many there are. A page that was never
 * set is {@link Page#EMPTY}.
 */
final class Directory {
    private static final int CHUNK_SHIFT = Layout.TINY ? 2 : 6;
    private static final int CHUNK_PAGES = 1 << CHUNK_SHIFT;

    static final Directory EMPTY = new Directory(new Chunk[0]);

    private final Chunk[] chunks;

    /**
     * A run of pages. It repeats what reading a cell needs from each of them in dense arrays, which stay in the cache
     * where the pages' own fields would each be a miss on the way to the cell.
     */
    private static final class Chunk {
        static final long BYTES = 40
                + 2 * HeapSize.ofArray(CHUNK_PAGES, HeapSize.REFERENCE)
                + HeapSize.ofArray(CHUNK_PAGES, Long.BYTES)
                + HeapSize.ofArray(CHUNK_PAGES, 1);

        final Page[] pages;
        final long[][] words;
        final long[] bases;
        final byte[] widths;
        /** A bit for each page that has a null mask. */
        long withNulls;

        Chunk() {
            pages = new Page[CHUNK_PAGES];
            words = new long[CHUNK_PAGES][];
            bases = new long[CHUNK_PAGES];
            widths = new byte[CHUNK_PAGES];
            for (int slot = 0; slot < CHUNK_PAGES; slot++) {
                set(slot, Page.EMPTY);
            }
        }

        Chunk(Chunk original) {
            pages = original.pages.clone();
            words = original.words.clone();
            bases = original.bases.clone();
            widths = original.widths.clone();
            withNulls = original.withNulls;
        }

        void set(int slot, Page page) {
            pages[slot] = page;
            words[slot] = page.words();
            bases[slot] = page.base();
            widths[slot] = (byte) page.width();
            withNulls = page.nulls() == null ? withNulls & ~(1L << slot) : withNulls | 1L << slot;
        }
    }

    private Directory(Chunk[] chunks) {
        this.chunks = chunks;
    }

    Page page(int index) {
        int chunk = index >>> CHUNK_SHIFT;
        return chunk < chunks.length ? chunks[chunk].pages[index & (CHUNK_PAGES - 1)] : Page.EMPTY;
    }

    long cell(int row) {
        Chunk chunk = chunks[row >>> (Layout.PAGE_SHIFT + CHUNK_SHIFT)];
        int slot = Layout.pageOf(row) & (CHUNK_PAGES - 1);
        return chunk.bases[slot] + Page.lane(chunk.words[slot], chunk.widths[slot], Layout.offsetOf(row));
    }

    /** Notes, from {@code at} on, the array and the word that hold each of some rows' cells. It reads neither. */
    void locate(int[] rows, int from, int to, long[][] arrays, int[] words, int at) {
        for (int i = from; i < to; i++, at++) {
            Chunk chunk = chunks[rows[i] >>> (Layout.PAGE_SHIFT + CHUNK_SHIFT)];
            int slot = Layout.pageOf(rows[i]) & (CHUNK_PAGES - 1);
            arrays[at] = chunk.words[slot];
            words[at] = Page.wordOf(chunk.widths[slot], Layout.offsetOf(rows[i]));
        }
    }

    /** Reads scattered cells. The fewer instructions there are between misses, the more are under way at once. */
    void read(int[] rows, int count, long[] out) {
        long[][] arrays = new long[count][];
        int[] words = new int[count];
        locate(rows, 0, count, arrays, words, 0);
        for (int i = 0; i < count; i++) {
            out[i] = arrays[i][words[i]];
        }
        for (int i = 0; i < count; i++) {
            Chunk chunk = chunks[rows[i] >>> (Layout.PAGE_SHIFT + CHUNK_SHIFT)];
            int slot = Layout.pageOf(rows[i]) & (CHUNK_PAGES - 1);
            out[i] = chunk.bases[slot] + Page.laneIn(out[i], chunk.widths[slot], Layout.offsetOf(rows[i]));
        }
    }

    boolean isNull(int row) {
        Chunk chunk = chunks[row >>> (Layout.PAGE_SHIFT + CHUNK_SHIFT)];
        int slot = Layout.pageOf(row) & (CHUNK_PAGES - 1);
        return (chunk.withNulls >>> slot & 1) != 0 && chunk.pages[slot].isNull(Layout.offsetOf(row));
    }

    /** Returns the heap taken by the directory and its first {@code pageCount} pages. */
    long bytes(int pageCount) {
        long bytes = HeapSize.ofArray(chunks.length, HeapSize.REFERENCE) + chunks.length * Chunk.BYTES;
        for (int index = 0; index < pageCount; index++) {
            bytes += page(index).bytes();
        }
        return bytes;
    }

    /** Makes the next directory. The view that it gives follows later edits. */
    static final class Editor {
        private final Directory original;
        private Directory edited;

        Editor(Directory original) {
            this.original = original;
            this.edited = original;
        }

        Directory view() {
            return edited;
        }

        void set(int index, Page page) {
            int chunk = index >>> CHUNK_SHIFT;
            Chunk[] chunks = edited.chunks;
            if (edited == original || chunk >= chunks.length) {
                int length = chunks.length;
                chunks = Arrays.copyOf(chunks, Math.max(length, chunk + 1));
                for (int i = length; i < chunks.length; i++) {
                    chunks[i] = new Chunk();
                }
                edited = new Directory(chunks);
            }
            if (chunk < original.chunks.length && chunks[chunk] == original.chunks[chunk]) {
                chunks[chunk] = new Chunk(chunks[chunk]);
            }
            chunks[chunk].set(index & (CHUNK_PAGES - 1), page);
        }
    }
}
