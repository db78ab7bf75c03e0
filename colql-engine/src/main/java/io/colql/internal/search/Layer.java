package io.colql.internal.search;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Word lists, of which some rows are out of date.
 *
 * @param hidden those rows, or null if there are none
 */
record Layer(WordLists lists, @Nullable RowSet hidden) {
    Layer hiding(RowSet rows) {
        return new Layer(lists, hidden == null ? rows : hidden.union(rows));
    }

    /** A layer's next word in a merge. */
    private static final class Cursor implements Comparable<Cursor> {
        final Layer layer;
        final int age;
        final Vocabulary words;
        int word;

        Cursor(Layer layer, int age) {
            this.layer = layer;
            this.age = age;
            this.words = layer.lists.words();
        }

        /** Older layers come first, which keeps each list about in the order of its rows, and so quick to read. */
        @Override
        public int compareTo(Cursor other) {
            int order = words.compare(word, other.words, other.word);
            return order != 0 ? order : Integer.compare(age, other.age);
        }
    }

    /** Returns one layer with what is not hidden in several, and with new row ids if a function gives them. */
    static Layer merge(List<Layer> layers, @Nullable IntUnaryOperator newId, int rowLimit) {
        PriorityQueue<Cursor> cursors = new PriorityQueue<>();
        int entries = 0;
        for (Layer layer : layers) {
            entries = Math.addExact(entries, layer.lists.entries());
            if (layer.lists.entries() > 0) {
                cursors.add(new Cursor(layer, cursors.size()));
            }
        }
        Vocabulary words = new Vocabulary();
        IntArrayList starts = new IntArrayList();
        int[] rows = new int[entries];
        int count = 0;
        for (Cursor next = cursors.poll(); next != null; next = cursors.poll()) {
            int start = count;
            count = next.layer.lists.copyRows(next.word, next.layer.hidden, rows, count);
            if (count > start && (words.size() == 0 || words.compare(words.size() - 1, next.words, next.word) != 0)) {
                words.add(next.words, next.word);
                starts.add(start);
            }
            if (++next.word < next.words.size()) {
                cursors.add(next);
            }
        }
        starts.add(count);
        for (int i = 0; newId != null && i < count; i++) {
            rows[i] = newId.applyAsInt(rows[i]);
        }
        // A little unused room is cheaper than a second copy of the whole index.
        int[] kept = entries - count > count / 32 ? Arrays.copyOf(rows, count) : rows;
        return new Layer(new WordLists(words, starts.toIntArray(), kept, rowLimit), null);
    }
}
