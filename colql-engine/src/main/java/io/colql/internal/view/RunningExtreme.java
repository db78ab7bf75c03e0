package io.colql.internal.view;

import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/**
 * The smallest or the largest value, and how many rows have it. When the last of those goes while others stay, it is
 * <b>lost</b> until the group's rows are read again.
 */
final class RunningExtreme extends RunningAggregate {
    /** Turns a cell into a rank, of which the highest is wanted, and back. */
    private final long flip;

    private final IntOpenHashSet lost = new IntOpenHashSet(0);
    private long[] best = LongArrays.EMPTY_ARRAY;
    private int[] ties = IntArrays.EMPTY_ARRAY;

    RunningExtreme(AggregateOperand aggregate) {
        super(aggregate);
        this.flip = aggregate.function() == AggregateFunction.MAX ? 0 : -1;
    }

    @Override
    void grow(int groups) {
        super.grow(groups);
        best = Arrays.copyOf(best, groups);
        ties = Arrays.copyOf(ties, groups);
    }

    @Override
    void count(int group, long cell, int sign) {
        long rank = cell ^ flip;
        if (sign > 0 && (ties[group] == 0 || rank > best[group])) {
            best[group] = rank;
            ties[group] = 1;
        } else if (rank == best[group]) {
            ties[group] += sign;
        }
        if (sign > 0) {
            return;
        }
        if (ties[group] == 0 && values[group] > 0) {
            lost.add(group);
        } else if (values[group] == 0) {
            lost.remove(group);
        }
    }

    boolean isLost(int group) {
        return lost.contains(group);
    }

    /** Takes in those rows of a batch whose groups have lost theirs. */
    void findLost(Evaluator evaluator, Batch batch, int[] groups) {
        CellVector vector = batch.read(open(evaluator, batch));
        for (int i = 0; i < batch.size(); i++) {
            if (!vector.isNull(i) && lost.contains(groups[i])) {
                count(groups[i], vector.cells()[i], 1);
            }
        }
    }

    void found() {
        lost.clear();
        lost.trim();
    }

    @Override
    long cell(int group) {
        return best[group] ^ flip;
    }

    @Override
    long bytes() {
        return super.bytes() + (long) (Long.BYTES + Integer.BYTES) * best.length;
    }
}
