package io.colql.internal.aggregate;

import io.colql.ColumnType;
import io.colql.internal.compute.Numbers;
import io.colql.internal.type.FloatCodec;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Turns an exact sum, whose cells' high and low halves were summed apart, into results. */
public final class ExactTotals {
    /** Whole numbers nearer to zero than this are doubles too. */
    private static final long EXACT_DOUBLES = 1L << 53;

    private ExactTotals() {}

    /** Returns the sum if it does not fit a long, and otherwise null. */
    public static @Nullable BigInteger wideSum(long highs, long lows) {
        long high = highs + (lows >> Integer.SIZE);
        return high == (int) high
                ? null
                : BigInteger.valueOf(highs).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(lows));
    }

    /** Returns the cell of the duration or the double that is nearest to the mean of one or more values. */
    public static long meanCell(AggregateOperand mean, long sum, @Nullable BigInteger wide, int values) {
        if (mean.type().kind() == ColumnType.Kind.DURATION) {
            BigDecimal nanos = wide == null ? BigDecimal.valueOf(sum) : new BigDecimal(wide);
            return nanos.divide(BigDecimal.valueOf(values), 0, RoundingMode.HALF_UP)
                    .longValue();
        }
        int scale = mean.input(0).codec().type().scale();
        double divisor = (double) values * (double) Numbers.powerOfTen(scale);
        if (wide == null && sum > -EXACT_DOUBLES && sum < EXACT_DOUBLES && divisor < (double) EXACT_DOUBLES) {
            return FloatCodec.toCell((double) sum / divisor);
        }
        return FloatCodec.toCell(new BigDecimal(wide == null ? BigInteger.valueOf(sum) : wide, scale)
                .divide(BigDecimal.valueOf(values), MathContext.DECIMAL128)
                .doubleValue());
    }
}
