package io.colql.internal.storage;

import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable array in two levels, so that changing one element copies little however long the array is. */
final class Directory<E> {
    private static final int CHUNK_SHIFT = Layout.TINY ? 2 : 7;
    private static final int CHUNK_SIZE = 1 << CHUNK_SHIFT;

    private final Object[][] chunks;

    Directory() {
        this(new Object[0][]);
    }

    private Directory(Object[][] chunks) {
        this.chunks = chunks;
    }

    /** Returns an element that was set. */
    @SuppressWarnings("unchecked")
    E get(int index) {
        return (E) chunks[index >>> CHUNK_SHIFT][index & (CHUNK_SIZE - 1)];
    }

    /** Returns an element, or null if it was never set. */
    @Nullable
    E find(int index) {
        return index >>> CHUNK_SHIFT < chunks.length ? get(index) : null;
    }

    long bytes() {
        return HeapSize.ofArray(chunks.length, HeapSize.REFERENCE)
                + chunks.length * HeapSize.ofArray(CHUNK_SIZE, HeapSize.REFERENCE);
    }

    /** Makes the next directory. The view that it gives follows later edits. */
    static final class Editor<E> {
        private final Directory<E> original;
        private Directory<E> edited;

        Editor(Directory<E> original) {
            this.original = original;
            this.edited = original;
        }

        Directory<E> view() {
            return edited;
        }

        void set(int index, E element) {
            int chunk = index >>> CHUNK_SHIFT;
            Object[][] chunks = edited.chunks;
            if (edited == original || chunk >= chunks.length) {
                int length = chunks.length;
                chunks = Arrays.copyOf(chunks, Math.max(length, chunk + 1));
                for (int i = length; i < chunks.length; i++) {
                    chunks[i] = new Object[CHUNK_SIZE];
                }
                edited = new Directory<>(chunks);
            }
            if (chunk < original.chunks.length && chunks[chunk] == original.chunks[chunk]) {
                chunks[chunk] = chunks[chunk].clone();
            }
            chunks[chunk][index & (CHUNK_SIZE - 1)] = element;
        }
    }
}
