package io.colql.internal.view;

import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Encoding;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;

/** One aggregate of each of a growing number of groups, which can give rows back. This class itself counts values. */
class RunningAggregate {
    final AggregateOperand aggregate;

    /** For each group, how many of its rows have a value. */
    int[] values = IntArrays.EMPTY_ARRAY;

    RunningAggregate(AggregateOperand aggregate) {
        this.aggregate = aggregate;
    }

    static boolean exists(AggregateOperand aggregate) {
        Encoding encoding = aggregate.codec().encoding();
        return switch (aggregate.function()) {
            case COUNT, COUNT_DISTINCT, SUM, AVG -> true;
            case MIN, MAX -> encoding != Encoding.INTERNED && encoding != Encoding.DETAILED;
            case PERCENTILE, STDDEV, CORRELATION -> false;
        };
    }

    static boolean isExtreme(AggregateOperand aggregate) {
        return aggregate.function() == AggregateFunction.MIN || aggregate.function() == AggregateFunction.MAX;
    }

    /** Returns the running form of an aggregate for which one {@link #exists}. */
    static RunningAggregate of(AggregateOperand aggregate) {
        return switch (aggregate.function()) {
            case COUNT -> new RunningAggregate(aggregate);
            case COUNT_DISTINCT -> new RunningDistinct(aggregate);
            case SUM, AVG ->
                aggregate.inputs().get(0).codec() instanceof FloatCodec floats
                        ? new RunningFloatSum(aggregate, floats)
                        : new RunningExactSum(aggregate);
            case MIN, MAX -> new RunningExtreme(aggregate);
            case PERCENTILE, STDDEV, CORRELATION -> throw new IllegalArgumentException(aggregate.name());
        };
    }

    void grow(int groups) {
        values = Arrays.copyOf(values, groups);
    }

    /**
     * Takes in a batch, or gives it back.
     *
     * @param groups each row's group
     * @param sign 1 or -1
     */
    void count(Evaluator evaluator, Batch batch, int[] groups, int sign) {
        CellVector vector = batch.read(open(evaluator, batch));
        int rows = batch.size();
        long[] cells = vector.cells();
        boolean hasNulls = vector.hasNulls();
        for (int i = 0; i < rows; i++) {
            if (!hasNulls || !vector.isNull(i)) {
                values[groups[i]] += sign;
                count(groups[i], cells[i], sign);
            }
        }
    }

    /** Returns the cells of its input, none of which overflows in the batch. */
    final CellSource open(Evaluator evaluator, Batch batch) {
        CellSource cells = evaluator.cellsOf(aggregate.inputs().get(0));
        batch.check(cells);
        return cells;
    }

    /** Takes in one value, or gives it back, once {@link #values} has counted that. */
    void count(int group, long cell, int sign) {}

    /** Without values, a count or a sum is zero, and any other aggregate null. */
    final boolean isNull(int group) {
        return values[group] == 0 && (aggregate.function() == AggregateFunction.AVG || isExtreme(aggregate));
    }

    /** Returns a group's result, or fails with {@code OVERFLOW}. */
    long cell(int group) {
        return values[group];
    }

    long bytes() {
        return (long) Integer.BYTES * values.length;
    }
}
