package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import io.colql.internal.util.Tuning;
import java.util.Arrays;

/**
 * A column's pages, in two levels, so that replacing one copies little however many there are. A page that was never
 * set is {@link Page#EMPTY}.
 */
final class Directory {

    private static final int CHUNK_PAGES = 1 << Tuning.DIRECTORY_CHUNK_SHIFT;
    private static final Page[] EMPTY_CHUNK = emptyChunk();

    static final Directory EMPTY = new Directory(new Page[0][]);

    private final Page[][] chunks;

    private Directory(Page[][] chunks) {
        this.chunks = chunks;
    }

    private static Page[] emptyChunk() {
        Page[] pages = new Page[CHUNK_PAGES];
        Arrays.fill(pages, Page.EMPTY);
        return pages;
    }

    Page page(int index) {
        return chunkAt(index >>> Tuning.DIRECTORY_CHUNK_SHIFT)[index & (CHUNK_PAGES - 1)];
    }

    /**
     * Swaps a page for one with the same cells. Any reader may: the writer never changes a chunk that they can see, and a
     * page's final fields make it safe to find without a lock.
     */
    void replaceWithTwin(int index, Page twin) {
        chunkAt(index >>> Tuning.DIRECTORY_CHUNK_SHIFT)[index & (CHUNK_PAGES - 1)] = twin;
    }

    private Page[] chunkAt(int chunk) {
        return chunk < chunks.length ? chunks[chunk] : EMPTY_CHUNK;
    }

    /** Returns the heap taken by the directory and its first {@code pageCount} pages. */
    long bytes(int pageCount) {
        long bytes = HeapSize.ofArray(chunks.length, HeapSize.REFERENCE)
                + chunks.length * HeapSize.ofArray(CHUNK_PAGES, HeapSize.REFERENCE);
        for (int index = 0; index < pageCount; index++) {
            bytes += page(index).bytes();
        }
        return bytes;
    }

    /** Returns the heap that it keeps and a later state does not. It reads only the chunks that were replaced. */
    long bytesNotIn(Directory later) {
        if (later == this) {
            return 0;
        }
        long bytes = HeapSize.ofArray(chunks.length, HeapSize.REFERENCE);
        for (int chunk = 0; chunk < chunks.length; chunk++) {
            Page[] others = later.chunkAt(chunk);
            if (chunks[chunk] != others) {
                bytes += HeapSize.ofArray(CHUNK_PAGES, HeapSize.REFERENCE);
                for (int i = 0; i < CHUNK_PAGES; i++) {
                    bytes += chunks[chunk][i].bytesNotIn(others[i]);
                }
            }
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
            int chunk = index >>> Tuning.DIRECTORY_CHUNK_SHIFT;
            if (edited == original || chunk >= edited.chunks.length) {
                int length = edited.chunks.length;
                edited = new Directory(Arrays.copyOf(edited.chunks, Math.max(length, chunk + 1)));
                Arrays.fill(edited.chunks, length, edited.chunks.length, EMPTY_CHUNK);
            }
            if (edited.chunks[chunk] == original.chunkAt(chunk)) {
                edited.chunks[chunk] = edited.chunks[chunk].clone();
            }
            edited.chunks[chunk][index & (CHUNK_PAGES - 1)] = page;
        }
    }
}
