package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/** Finds the smallest or the largest of cells that sort as their values do. */
final class Extreme extends ValueAccumulator {
    /** No rank is below it. */
    private static final long NONE = Long.MIN_VALUE;

    /** Turns a cell into a <b>rank</b>, of which the highest is wanted, and back. */
    private final long flip;

    private long[] best = LongArrays.EMPTY_ARRAY;

    Extreme(CellSource column, boolean largest) {
        super(column);
        this.flip = largest ? 0 : -1;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        int known = best.length;
        best = LongArrays.grow(best, groups);
        Arrays.fill(best, known, best.length, NONE);
    }

    /** A page whose bound does not beat the best so far is not read at all. */
    @Override
    boolean addInPlace(Batch batch, Page page, long[] mask, int count) {
        return (flip == 0 ? page.max() : ~page.min()) <= best[0];
    }

    @Override
    void add(long[] cells, int count) {
        long leader = best[0];
        for (int i = 0; i < count; i++) {
            leader = Math.max(leader, cells[i] ^ flip);
        }
        best[0] = leader;
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        long[] ranks = best;
        long turn = flip;
        for (int i = 0; i < count; i++) {
            // Few rows beat their group's best, so this branch is cheaper than a store.
            if ((cells[i] ^ turn) > ranks[groups[i]]) {
                ranks[groups[i]] = cells[i] ^ turn;
            }
        }
    }

    @Override
    void absorbValues(ValueAccumulator twin, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            best[groups[i]] = Math.max(best[groups[i]], ((Extreme) twin).best[groups[i]]);
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        for (int i = 0; i < groups.size(); i++) {
            int group = groups.numbers()[i];
            if (valuesIn(group, groups) == 0) {
                out.setNull(i);
            } else {
                out.set(i, best[group] ^ flip);
            }
        }
    }
}
