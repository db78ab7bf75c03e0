package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Page;
import io.colql.internal.type.Codec;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.BitSet;
import java.util.Optional;

/** Finds the smallest or the largest value. */
final class Extreme extends ValueAccumulator {
    private final Codec codec;
    private final int sign;
    private final BitSet seen = new BitSet();
    private long[] best = LongArrays.EMPTY_ARRAY;

    Extreme(CellSource column, Codec codec, boolean largest) {
        super(column);
        this.codec = codec;
        this.sign = largest ? 1 : -1;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        best = LongArrays.grow(best, groups);
    }

    /** A page whose bound does not beat the best so far is not read at all. */
    @Override
    boolean addInPlace(Batch batch, Page page, long[] mask, int count) {
        return seen.get(0) && !column.isInterned() && !beats(sign > 0 ? page.max() : page.min(), best[0]);
    }

    @Override
    void add(long[] cells, int count) {
        long leader = count == 0 ? 0 : cells[0];
        for (int i = 1; i < count; i++) {
            leader = beats(cells[i], leader) ? cells[i] : leader;
        }
        if (count > 0) {
            offer(0, leader);
        }
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            offer(groups[i], cells[i]);
        }
    }

    @Override
    void merge(int group, ValueAccumulator later, int laterGroup) {
        Extreme twin = (Extreme) later;
        if (twin.seen.get(laterGroup)) {
            offer(group, twin.best[laterGroup]);
        }
    }

    private void offer(int group, long cell) {
        if (!seen.get(group) || beats(cell, best[group])) {
            best[group] = cell;
            seen.set(group);
        }
    }

    private boolean beats(long cell, long other) {
        return column.compare(cell, other) * sign > 0;
    }

    @Override
    public Object result(int group, long rows) {
        return isEmpty(group, rows) ? Optional.empty() : Optional.of(codec.decode(column, best[group]));
    }

    @Override
    public boolean isEmpty(int group, long rows) {
        return !seen.get(group);
    }

    @Override
    public int compare(int left, long leftRows, int right, long rightRows) {
        return column.compare(column.keyOf(best[left]), column.keyOf(best[right]));
    }
}
