package io.colql.internal.aggregate;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Heads;
import io.colql.internal.storage.ValuePool;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/** Finds the first or the last interned value. Each group keeps the {@link Heads head} of its best, which rules out most rows. */
final class TextExtreme extends ValueAccumulator {
    /** No rank is as low. */
    private static final long NONE = Long.MIN_VALUE;

    private final ValuePool pool;

    /** Turns a head into a <b>rank</b>, of which the highest is wanted. */
    private final long flip;

    private long[] ranks = LongArrays.EMPTY_ARRAY;
    private int[] codes = IntArrays.EMPTY_ARRAY;
    private long[] offered = LongArrays.EMPTY_ARRAY;

    TextExtreme(CellSource column, boolean largest) {
        super(column);
        this.pool = column.pool();
        this.flip = largest ? 0 : -1;
    }

    @Override
    public int groupBytes() {
        return Long.BYTES + Integer.BYTES;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        int known = ranks.length;
        ranks = LongArrays.grow(ranks, groups);
        codes = IntArrays.grow(codes, groups);
        Arrays.fill(ranks, known, ranks.length, NONE);
    }

    @Override
    void add(long[] cells, int count) {
        long[] read = ranksOf(cells, count);
        for (int i = 0; i < count; i++) {
            if (read[i] >= ranks[0]) {
                offer(0, (int) cells[i], read[i]);
            }
        }
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        long[] read = ranksOf(cells, count);
        long[] bars = ranks;
        for (int i = 0; i < count; i++) {
            if (read[i] >= bars[groups[i]]) {
                offer(groups[i], (int) cells[i], read[i]);
            }
        }
    }

    /** Reading in a loop of its own lets the cache misses overlap. */
    private long[] ranksOf(long[] cells, int count) {
        offered = LongArrays.grow(offered, count, 0);
        long[] read = offered;
        for (int i = 0; i < count; i++) {
            read[i] = pool.headOf((int) cells[i]) ^ flip;
        }
        return read;
    }

    private void offer(int group, int code, long rank) {
        if (rank > ranks[group] || (rank == ranks[group] && (pool.compare(code, codes[group]) > 0) == (flip == 0))) {
            ranks[group] = rank;
            codes[group] = code;
        }
    }

    @Override
    void absorbValues(ValueAccumulator other, int[] groups, int count) {
        TextExtreme twin = (TextExtreme) other;
        for (int i = 0; i < count; i++) {
            if (twin.ranks[groups[i]] != NONE) {
                offer(groups[i], twin.codes[groups[i]], twin.ranks[groups[i]]);
            }
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        for (int i = 0; i < groups.size(); i++) {
            int group = groups.numbers()[i];
            if (ranks[group] == NONE) {
                out.setNull(i);
            } else {
                out.set(i, codes[group]);
            }
        }
    }
}
