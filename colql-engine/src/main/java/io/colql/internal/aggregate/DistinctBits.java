package io.colql.internal.aggregate;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Masks;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** Counts different values that lie in a narrow range, with a bit for each in each group. */
final class DistinctBits extends ValueAccumulator {
    private final long low;
    private final int words;
    private long[] bits = LongArrays.EMPTY_ARRAY;

    /** Takes a source that is not floating, and whose cells need so many words of bits from the lowest on. */
    DistinctBits(CellSource column, long low, int words) {
        super(column);
        this.low = low;
        this.words = words;
    }

    @Override
    public int groupBytes() {
        return words * Long.BYTES;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        bits = LongArrays.grow(bits, Math.multiplyExact(groups, words));
    }

    @Override
    void add(long[] cells, int count) {
        for (int i = 0; i < count; i++) {
            Masks.set(bits, (int) (cells[i] - low));
        }
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            int bit = (int) (cells[i] - low);
            bits[groups[i] * words + (bit >>> 6)] |= 1L << bit;
        }
    }

    @Override
    void absorbValues(ValueAccumulator twin, int[] groups, int count) {
        long[] theirs = ((DistinctBits) twin).bits;
        for (int i = 0; i < count; i++) {
            for (int word = 0; word < words; word++) {
                bits[groups[i] * words + word] |= theirs[groups[i] * words + word];
            }
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        for (int i = 0; i < groups.size(); i++) {
            int count = 0;
            for (int word = 0; word < words; word++) {
                count += Long.bitCount(bits[groups.numbers()[i] * words + word]);
            }
            out.set(i, count);
        }
    }
}
