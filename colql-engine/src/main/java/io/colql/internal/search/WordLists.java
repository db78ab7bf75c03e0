package io.colql.internal.search;

import io.colql.internal.storage.Layout;
import io.colql.internal.util.HeapSize;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An inverted index of some rows: their words in order, and under each word the rows that have it, in any order. The
 * lists lie end to end, so the rows of all words with one prefix are one stretch of an array. Immutable.
 */
final class WordLists {
    /** A word that one row id in this many has also gets a {@link RowSet}, for at most a byte more for each entry. */
    private static final int COMMON_SHARE = 8;

    /** About what its small objects take, which counts in a layer of a few rows. */
    private static final int OBJECT_BYTES = 128;

    private final Vocabulary words;

    /** Where each word's list starts, and after those where the last ends. */
    private final int[] starts;

    private final int[] rows;
    private final int[] commonWords;
    private final RowSet[] commonRows;

    WordLists(Vocabulary words, int[] starts, int[] rows, int rowLimit) {
        this.words = words.trimmed();
        this.starts = starts;
        this.rows = rows;
        int common = Math.max(Layout.PAGE_ROWS, rowLimit / COMMON_SHARE);
        this.commonWords = IntStream.range(0, words.size())
                .filter(word -> entries(word, word + 1) >= common)
                .toArray();
        this.commonRows = Arrays.stream(commonWords)
                .mapToObj(word -> RowSet.of(rows, starts[word], starts[word + 1], rowLimit))
                .toArray(RowSet[]::new);
    }

    Vocabulary words() {
        return words;
    }

    int entries() {
        return entries(0, words.size());
    }

    /** Returns how many entries the words from {@code first} up to {@code end} have. */
    int entries(int first, int end) {
        return starts[end] - starts[first];
    }

    /** Adds the rows of those words to a set: only rows {@code within} another, and none that is {@code hidden}. */
    void addRows(int first, int end, @Nullable RowSet within, @Nullable RowSet hidden, RowSet out) {
        int next = first;
        int found = Arrays.binarySearch(commonWords, first);
        for (int i = found < 0 ? ~found : found; i < commonWords.length && commonWords[i] < end; i++) {
            addEntries(starts[next], starts[commonWords[i]], within, hidden, out);
            out.addAll(commonRows[i], within, hidden);
            next = commonWords[i] + 1;
        }
        addEntries(starts[next], starts[end], within, hidden, out);
    }

    private void addEntries(int from, int to, @Nullable RowSet within, @Nullable RowSet hidden, RowSet out) {
        for (int entry = from; entry < to; entry++) {
            int row = rows[entry];
            if ((within == null || within.has(row)) && (hidden == null || !hidden.has(row))) {
                out.add(row);
            }
        }
    }

    /** Copies a word's rows that are not hidden to {@code out} from {@code at}, and returns the end. */
    int copyRows(int word, @Nullable RowSet hidden, int[] out, int at) {
        if (hidden == null) {
            System.arraycopy(rows, starts[word], out, at, entries(word, word + 1));
            return at + entries(word, word + 1);
        }
        for (int entry = starts[word]; entry < starts[word + 1]; entry++) {
            out[at] = rows[entry];
            at += hidden.has(rows[entry]) ? 0 : 1;
        }
        return at;
    }

    long bytes() {
        return OBJECT_BYTES
                + words.bytes()
                + HeapSize.of(starts)
                + HeapSize.of(rows)
                + RowSet.bytes(List.of(commonRows));
    }
}
