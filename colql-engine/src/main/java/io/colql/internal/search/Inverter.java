package io.colql.internal.search;

import io.colql.internal.language.Words;
import io.colql.internal.util.Hashing;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.stream.IntStream;

/** Reads the texts of some rows, and lists the rows by word. It belongs to one thread. */
final class Inverter implements Words.Sink {
    /**
     * What some rows hold.
     *
     * @param rows ascending
     * @param lengths of each one's text
     */
    record Batch(int[] rows, char[] lengths, WordLists lists) {}

    private final Vocabulary words = new Vocabulary();

    /** The numbers of each row's different words, row after row. */
    private final IntArrayList entries = new IntArrayList();

    /** A hash table of word numbers, each plus 1. */
    private int[] table = new int[64];

    /** By word, one more than the position of its latest entry. */
    private int[] latest = IntArrays.EMPTY_ARRAY;

    private int rowStart;

    private Inverter() {}

    static Batch invert(Texts texts, int[] rows, int rowLimit) {
        return new Inverter().read(texts, rows, rowLimit);
    }

    private Batch read(Texts texts, int[] rows, int rowLimit) {
        char[] lengths = new char[rows.length];
        int[] rowStarts = new int[rows.length + 1];
        Long2IntMap firstWithValue = texts.repeatIn(rowLimit) ? new Long2IntOpenHashMap() : null;
        for (int i = 0; i < rows.length; i++) {
            rowStart = entries.size();
            if (!texts.cells().isNull(rows[i])) {
                long cell = texts.cells().cell(rows[i]);
                int twin = firstWithValue == null ? i : firstWithValue.getOrDefault(cell, i);
                if (twin < i) {
                    lengths[i] = lengths[twin];
                    entries.addElements(
                            rowStart, entries.elements(), rowStarts[twin], rowStarts[twin + 1] - rowStarts[twin]);
                } else {
                    lengths[i] = texts.read(rows[i], this);
                }
                if (firstWithValue != null) {
                    firstWithValue.put(cell, twin);
                }
            }
            rowStarts[i + 1] = entries.size();
        }
        return new Batch(rows, lengths, byWord(rows, rowStarts, rowLimit));
    }

    @Override
    public void add(char[] chars, int from, int to, boolean variant) {
        int slot = slotOf(chars, from, to);
        int word = table[slot] - 1;
        if (word < 0) {
            word = words.size();
            words.add(chars, from, to);
            latest = IntArrays.grow(latest, words.size());
            table[slot] = words.size();
            if (words.size() > table.length / 2) {
                rehash();
            }
        }
        if (latest[word] <= rowStart) {
            entries.add(word);
            latest[word] = entries.size();
        }
    }

    /** Returns the slot that has a word, or else the free one for it. */
    private int slotOf(char[] chars, int from, int to) {
        int slot = Hashing.slot(Hashing.of(chars, from, to), table.length);
        while (table[slot] != 0 && words.compare(table[slot] - 1, chars, from, to) != 0) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    private void rehash() {
        table = new int[table.length * 2];
        for (int word = 0; word < words.size(); word++) {
            table[slotOf(words.chars(), words.start(word), words.end(word))] = word + 1;
        }
    }

    /** Sorts the words, and deals the rows out to them. */
    private WordLists byWord(int[] rows, int[] rowStarts, int rowLimit) {
        int[] order = IntStream.range(0, words.size()).toArray();
        IntArrays.mergeSort(order, (left, right) -> words.compare(left, words, right));
        int[] next = new int[order.length];
        for (int entry = 0; entry < entries.size(); entry++) {
            next[entries.getInt(entry)]++;
        }
        Vocabulary sorted = new Vocabulary();
        int[] starts = new int[order.length + 1];
        for (int i = 0; i < order.length; i++) {
            sorted.add(words, order[i]);
            starts[i + 1] = starts[i] + next[order[i]];
            next[order[i]] = starts[i];
        }
        int[] listed = new int[entries.size()];
        for (int i = 0; i < rows.length; i++) {
            for (int entry = rowStarts[i]; entry < rowStarts[i + 1]; entry++) {
                listed[next[entries.getInt(entry)]++] = rows[i];
            }
        }
        return new WordLists(sorted, starts, listed, rowLimit);
    }
}
