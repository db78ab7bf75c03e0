package io.colql.internal.view;

import io.colql.ErrorCode;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;

/**
 * A sum or a mean of floats or doubles that never drifts, since it is kept exactly and rounded only when it is read.
 *
 * <p>A sum is two doubles, of which the second collects the first one's rounding errors (Knuth's two-sum). That is
 * exact unless the values lie very far apart. What even the second cannot hold goes to a {@link BigDecimal}.
 */
final class RunningFloatSum extends RunningAggregate {
    /** No sum of smaller values overflows. */
    private static final double HUGE = 0x1p960;

    private final FloatCodec codec;
    private final Int2ObjectOpenHashMap<BigDecimal> rests = new Int2ObjectOpenHashMap<>(0);
    private double[] parts = DoubleArrays.EMPTY_ARRAY;

    RunningFloatSum(AggregateOperand aggregate, FloatCodec codec) {
        super(aggregate);
        this.codec = codec;
    }

    @Override
    void grow(int groups) {
        super.grow(groups);
        parts = Arrays.copyOf(parts, 2 * groups);
    }

    @Override
    void count(int group, long cell, int sign) {
        double value = sign * codec.valueOf(cell);
        double rest = Math.abs(value) < HUGE ? addTo(2 * group + 1, addTo(2 * group, value)) : value;
        if (rest != 0) {
            BigDecimal all = rests.getOrDefault(group, BigDecimal.ZERO).add(new BigDecimal(rest));
            if (all.signum() == 0) {
                rests.remove(group);
            } else {
                rests.put(group, all);
            }
        }
    }

    /** Adds a value to a part, and returns what rounding left out. */
    private double addTo(int part, double value) {
        double old = parts[part];
        double sum = old + value;
        double taken = sum - old;
        parts[part] = sum;
        return (old - (sum - taken)) + (value - taken);
    }

    @Override
    long cell(int group) {
        int divisor = aggregate.function() == AggregateFunction.AVG ? Math.max(1, values[group]) : 1;
        double sum = parts[2 * group] + parts[2 * group + 1];
        BigDecimal rest = rests.get(group);
        if (rest == null) {
            return FloatCodec.toCell(sum / divisor);
        }
        BigDecimal exact = rest.add(new BigDecimal(parts[2 * group])).add(new BigDecimal(parts[2 * group + 1]));
        double result = exact.doubleValue() / divisor;
        if (Double.isInfinite(result)) {
            result = exact.divide(BigDecimal.valueOf(divisor), MathContext.DECIMAL128)
                    .doubleValue();
        }
        if (Double.isInfinite(result)) {
            throw aggregate.codec().failure(ErrorCode.OVERFLOW, "a sum does not fit a double");
        }
        return FloatCodec.toCell(result);
    }

    @Override
    long bytes() {
        return super.bytes() + (long) Double.BYTES * parts.length;
    }
}
