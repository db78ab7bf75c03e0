package io.colql.internal.search;

import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.chars.CharArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** Different words, end to end in one array and numbered from 0. */
final class Vocabulary {
    private char[] chars = CharArrays.EMPTY_ARRAY;

    /** Where each word starts, and after those where the last ends. */
    private int[] starts = {0};

    private int size;

    int size() {
        return size;
    }

    char[] chars() {
        return chars;
    }

    int start(int word) {
        return starts[word];
    }

    int end(int word) {
        return starts[word + 1];
    }

    void add(char[] text, int from, int to) {
        int start = starts[size];
        chars = CharArrays.grow(chars, Math.addExact(start, to - from));
        starts = IntArrays.grow(starts, size + 2);
        System.arraycopy(text, from, chars, start, to - from);
        starts[++size] = start + to - from;
    }

    void add(Vocabulary other, int word) {
        add(other.chars, other.start(word), other.end(word));
    }

    Vocabulary trimmed() {
        chars = CharArrays.trim(chars, starts[size]);
        starts = IntArrays.trim(starts, size + 1);
        return this;
    }

    int compare(int word, Vocabulary other, int otherWord) {
        return compare(word, other.chars, other.start(otherWord), other.end(otherWord));
    }

    int compare(int word, char[] text, int from, int to) {
        return Arrays.compare(chars, start(word), end(word), text, from, to);
    }

    /** Returns the first word that is not below a text, if the words are in order. */
    int firstAtLeast(char[] text) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compare(middle, text, 0, text.length) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns the end of the run of words from {@code first} that begin with a text. Most are short, so it gallops. */
    int endOfPrefix(int first, char[] text, int from, int length) {
        int low = first;
        int high = first;
        for (int stride = 1; high < size && begins(high, text, from, length); stride *= 2) {
            low = high + 1;
            high = Math.min(size, high + stride);
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (begins(middle, text, from, length)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean begins(int word, char[] text, int from, int length) {
        int start = start(word);
        boolean same = end(word) - start >= length;
        // Neighbours share their first letters, so the last one tells soonest.
        for (int i = length - 1; same && i >= 0; i--) {
            same = chars[start + i] == text[from + i];
        }
        return same;
    }

    long bytes() {
        return HeapSize.ofArray(chars.length, Character.BYTES) + HeapSize.of(starts);
    }
}
