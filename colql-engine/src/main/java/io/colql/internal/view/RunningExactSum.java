package io.colql.internal.view;

import io.colql.ErrorCode;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.aggregate.ExactTotals;
import io.colql.internal.expression.AggregateFunction;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigInteger;
import java.util.Arrays;

/** A sum or a mean of whole numbers, decimals or durations. The halves of a cell are summed apart, so neither overflows. */
final class RunningExactSum extends RunningAggregate {
    /** For each group, the sum of the high halves and then that of the low ones. */
    private long[] halves = LongArrays.EMPTY_ARRAY;

    RunningExactSum(AggregateOperand aggregate) {
        super(aggregate);
    }

    @Override
    void grow(int groups) {
        super.grow(groups);
        halves = Arrays.copyOf(halves, 2 * groups);
    }

    @Override
    void count(int group, long cell, int sign) {
        halves[2 * group] += sign * (cell >> Integer.SIZE);
        halves[2 * group + 1] += sign * (cell & 0xFFFF_FFFFL);
    }

    @Override
    long cell(int group) {
        long sum = (halves[2 * group] << Integer.SIZE) + halves[2 * group + 1];
        BigInteger wide = ExactTotals.wideSum(halves[2 * group], halves[2 * group + 1]);
        if (aggregate.function() == AggregateFunction.AVG) {
            return values[group] == 0 ? 0 : ExactTotals.meanCell(aggregate, sum, wide, values[group]);
        }
        if (wide != null) {
            throw aggregate.codec().failure(ErrorCode.OVERFLOW, "a sum does not fit its type");
        }
        return sum;
    }

    @Override
    long bytes() {
        return super.bytes() + (long) Long.BYTES * halves.length;
    }
}
