package io.colql.internal.relation;

import io.colql.internal.filter.CellBits;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.util.Allowance;
import io.colql.internal.util.Limits;
import io.colql.internal.util.TupleNumbers;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Numbers the different keys of some rows from 0. It never changes once made, so any thread may search it. */
abstract class KeyMap {
    /** An array may have this many entries for each key given. */
    private static final int SPARSEST = 8;

    /** Returns a key's number, or -1. */
    abstract int find(long[] tuple);

    /** Writes the number of each of {@code count} keys, which are given part by part. */
    abstract void find(long[][] keys, int count, long[] out);

    abstract int size();

    /** Returns one part of each key. */
    abstract long[] keys(int part);

    /**
     * Numbers keys in the order of first sight.
     *
     * @param numbers gets each one's number
     */
    static KeyMap of(long[][] keys, int count, int[] numbers, Allowance allowance) {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            low = Math.min(low, keys[0][i]);
            high = Math.max(high, keys[0][i]);
        }
        allowance.check((long) Integer.BYTES * SPARSEST * count, "related rows");
        long span = high - low;
        boolean dense =
                keys.length == 1 && count > 0 && span >= 0 && span < Math.min((long) SPARSEST * count, Limits.ROWS);
        return dense ? new Dense(keys[0], count, low, (int) span + 1, numbers) : new Hashed(keys, count, numbers);
    }

    private static final class Dense extends KeyMap {
        private final long low;

        /** From the lowest key on, each one's number plus one, or 0. */
        private final int[] entries;

        private int size;

        Dense(long[] keys, int count, long low, int length, int[] numbers) {
            this.low = low;
            this.entries = new int[length];
            for (int i = 0; i < count; i++) {
                int at = (int) (keys[i] - low);
                if (entries[at] == 0) {
                    entries[at] = ++size;
                }
                numbers[i] = entries[at] - 1;
            }
        }

        private int find(long key) {
            long at = key - low;
            return at >= 0 && at < entries.length ? entries[(int) at] - 1 : -1;
        }

        @Override
        int find(long[] tuple) {
            return find(tuple[0]);
        }

        @Override
        void find(long[][] keys, int count, long[] out) {
            long[] cells = keys[0];
            for (int i = 0; i < count; i++) {
                out[i] = find(cells[i]);
            }
        }

        @Override
        int size() {
            return size;
        }

        @Override
        long[] keys(int part) {
            return IntStream.range(0, entries.length)
                    .filter(at -> entries[at] != 0)
                    .mapToLong(at -> low + at)
                    .toArray();
        }
    }

    private static final class Hashed extends KeyMap {
        private final int width;
        private final TupleNumbers tuples;

        Hashed(long[][] keys, int count, int[] numbers) {
            this.width = keys.length;
            this.tuples = new TupleNumbers(width, Math.min(count, Layout.FULL_PAGE_ROWS) + 1);
            long[] tuple = new long[width];
            for (int i = 0; i < count; i++) {
                numbers[i] = tuples.add(TupleNumbers.tupleAt(keys, i, tuple));
            }
        }

        @Override
        int find(long[] tuple) {
            return tuples.find(tuple);
        }

        @Override
        void find(long[][] keys, int count, long[] out) {
            long[] tuple = new long[width];
            for (int i = 0; i < count; i++) {
                out[i] = find(TupleNumbers.tupleAt(keys, i, tuple));
            }
        }

        @Override
        int size() {
            return tuples.size();
        }

        @Override
        long[] keys(int part) {
            long[] cells = new long[size()];
            Arrays.setAll(cells, number -> tuples.part(number, part));
            return cells;
        }
    }

    /** All keys of one part from the lowest on, whether or not a row has them. */
    static final class Range extends KeyMap {
        private final long low;
        private final int size;

        Range(long low, int size) {
            this.low = low;
            this.size = size;
        }

        private int find(long key) {
            return key - low >= 0 && key - low < size ? (int) (key - low) : -1;
        }

        @Override
        int find(long[] tuple) {
            return find(tuple[0]);
        }

        @Override
        void find(long[][] keys, int count, long[] out) {
            long[] cells = keys[0];
            for (int i = 0; i < count; i++) {
                out[i] = find(cells[i]);
            }
        }

        @Override
        int size() {
            return size;
        }

        @Override
        long[] keys(int part) {
            return LongStream.range(0, size).map(number -> low + number).toArray();
        }
    }

    /** A bit for each key of one part, for when it matters only whether a key is there. All have the number 0. */
    static final class Bits extends KeyMap {
        private final long low;
        private final long[] bits;

        final CellBits test;

        Bits(long low, long span, long[] bits) {
            this.test = new CellBits(bits, low, span);
            this.low = low;
            this.bits = bits;
        }

        private int find(long key) {
            long word = (key - low) >>> 6;
            return word < bits.length ? (int) (bits[(int) word] >>> (key - low) & 1) - 1 : -1;
        }

        @Override
        int find(long[] tuple) {
            return find(tuple[0]);
        }

        @Override
        void find(long[][] keys, int count, long[] out) {
            long[] cells = keys[0];
            for (int i = 0; i < count; i++) {
                out[i] = find(cells[i]);
            }
        }

        @Override
        int size() {
            return Masks.count(bits);
        }

        @Override
        long[] keys(int part) {
            int[] offsets = new int[size()];
            Masks.positions(bits, 0, offsets, 0);
            long[] cells = new long[offsets.length];
            Arrays.setAll(cells, i -> low + offsets[i]);
            return cells;
        }
    }
}
