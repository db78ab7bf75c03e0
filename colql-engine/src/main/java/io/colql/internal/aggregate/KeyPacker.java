package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.util.Hashing;
import io.colql.internal.util.Lists;
import io.colql.internal.util.WholeNumbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Packs a row's keys into as few <b>words</b> as their bounds allow, and mostly into one. Each key is a digit of a word:
 * its cell's distance from the lowest, with one more value for null. Equal keys, and only those, give equal words.
 */
final class KeyPacker {
    private final List<Digit> digits = new ArrayList<>();
    private final List<CellSource> keys;
    private int words;

    /** The word that digits are being added to, and how many values it has so far. */
    private int openWord = -1;

    private long openSize = 1;

    /** A cell adds {@code (cell - low >>> shift) * factor} to a word, and a null adds {@code nullValue}. */
    private record Digit(
            CellSource key, int word, long low, int shift, long factor, long nullValue, boolean isWholeWord) {
        long of(long cell) {
            return ((key.keyOf(cell) - low) >>> shift) * factor;
        }
    }

    KeyPacker(List<CellSource> keys, Function<CellSource, Extent> extents) {
        this.keys = keys;
        keys.forEach(key -> add(key, extents.apply(key)));
    }

    private void add(CellSource key, Extent extent) {
        long low = extent.isEmpty() ? 0 : extent.min();
        long span = extent.isEmpty() ? 0 : key.keyOf(extent.max()) - low;
        if (span < 0 || span > Long.MAX_VALUE / 2) {
            digits.add(new Digit(key, words++, 0, 0, 1, 0, true));
            if (extent.mayBeNull()) {
                long weight = reserve(2);
                digits.add(new Digit(key, openWord, 0, 0, 0, weight, false));
            }
            return;
        }
        // Distances are multiples of the step only if they are from a multiple.
        long step = key.step();
        long below = Math.floorMod(low, step);
        low -= below;
        long values = Long.divideUnsigned(span + below, step) + 1;
        long weight = reserve(extent.mayBeNull() ? values + 1 : values);
        int twos = Long.numberOfTrailingZeros(step);
        digits.add(new Digit(
                key, openWord, low, twos, WholeNumbers.inverseOf(step >>> twos) * weight, values * weight, false));
    }

    /** Makes room in the open word, or in a new one, for a digit of so many values, and returns its weight. */
    private long reserve(long values) {
        if (openWord < 0 || openSize > Long.MAX_VALUE / values) {
            openWord = words++;
            openSize = 1;
        }
        long weight = openSize;
        openSize *= values;
        return weight;
    }

    List<CellSource> keys() {
        return keys;
    }

    int words() {
        return words;
    }

    /** Returns a number that all packed keys are below, if they are one word; and otherwise the largest long. */
    long limit() {
        return words == 0 || (words == 1 && openWord == 0) ? openSize : Long.MAX_VALUE;
    }

    /** Returns whether there are keys, and all are stored columns in which equal values have equal cells. */
    boolean hasPlainKeys() {
        return !keys.isEmpty()
                && !Lists.any(keys, key -> !(key instanceof ColumnData) || key.encoding() == Encoding.FLOATING);
    }

    /** Returns what a cell of one of the keys adds to the only word. */
    long digitOf(int key, long cell) {
        return digits.get(key).of(cell);
    }

    long digitOfNull(int key) {
        return digits.get(key).nullValue;
    }

    /** Writes the words of a frame's rows, each to its own array, from a position on. */
    void pack(Frame frame, long[][] out, int at) {
        int count = frame.size();
        for (long[] word : out) {
            Arrays.fill(word, at, at + count, 0);
        }
        for (Digit digit : digits) {
            CellVector vector = frame.read(digit.key);
            long[] cells = vector.cells();
            long[] packed = out[digit.word];
            if (digit.key.encoding() == Encoding.FLOATING) {
                for (int i = 0; i < count; i++) {
                    packed[at + i] += digit.of(cells[i]);
                }
            } else if (digit.isWholeWord) {
                System.arraycopy(cells, 0, packed, at, count);
            } else {
                add(cells, digit.low, digit.shift, digit.factor, packed, at, count);
            }
            for (int word = 0; vector.hasNulls() && word < vector.nullWords(); word++) {
                for (long rest = vector.nullBits(word); rest != 0; rest &= rest - 1) {
                    int i = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                    packed[at + i] += digit.nullValue - digit.of(cells[i]);
                }
            }
        }
    }

    private static void add(long[] cells, long low, int shift, long factor, long[] packed, int at, int count) {
        for (int i = 0; i < count; i++) {
            packed[at + i] += ((cells[i] - low) >>> shift) * factor;
        }
    }

    /** Writes the packed keys of a batch's rows as ints, where their {@link #limit} fits one. */
    void pack(Batch batch, int[] out) {
        int count = batch.size();
        long shared = 0;
        for (Digit digit : digits) {
            Extent extent = batch.extentOf(digit.key);
            shared += extent.isOneValue() ? digit.of(extent.min()) : 0;
        }
        Arrays.fill(out, 0, count, (int) shared);
        for (Digit digit : digits) {
            if (batch.extentOf(digit.key).isOneValue()) {
                continue;
            }
            CellVector vector = batch.read(digit.key);
            long[] cells = vector.cells();
            if (digit.shift == 0 && digit.key.encoding() != Encoding.FLOATING) {
                add(cells, (int) digit.low, (int) digit.factor, out, count);
            } else {
                for (int i = 0; i < count; i++) {
                    out[i] += (int) digit.of(cells[i]);
                }
            }
            for (int word = 0; vector.hasNulls() && word < vector.nullWords(); word++) {
                for (long rest = vector.nullBits(word); rest != 0; rest &= rest - 1) {
                    int i = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                    out[i] += (int) (digit.nullValue - digit.of(cells[i]));
                }
            }
        }
    }

    private static void add(long[] cells, int low, int factor, int[] packed, int count) {
        for (int i = 0; i < count; i++) {
            packed[i] += ((int) cells[i] - low) * factor;
        }
    }

    /** Replaces the first word of some packed keys with a hash of all. That loses nothing, since the others remain. */
    static void hash(long[][] words, int from, int to) {
        long[] first = words[0];
        for (int word = 0; word < words.length; word++) {
            for (int i = from; i < to; i++) {
                first[i] = Hashing.of(word == 0 ? first[i] : first[i] + words[word][i]);
            }
        }
    }
}
