package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;

/** The product of one or more exact numbers, rounded with halves away from zero. Only the result must fit. */
public final class RoundedProduct extends Formula {
    /** Below this, a product of up to 256 doubles is less than 2^61 from the true one. */
    private static final double LARGEST_ESTIMATE = 0x1p104;

    private final int scale;
    private final int productScale;

    private RoundedProduct(String table, String name, ColumnType type, List<Operand> factors, int scale) {
        super(table, name, type, factors, List.of(scale));
        this.scale = scale;
        this.productScale = scaleOf(factors);
    }

    public static Operand of(String table, String name, List<Operand> factors, int scale) {
        boolean decimal = factors.stream().anyMatch(factor -> Numbers.isDecimal(factor.type()));
        ColumnType type = decimal ? ColumnType.decimal(Math.max(0, scale)) : ColumnType.INT64;
        if (scale < scaleOf(factors)) {
            return new RoundedProduct(table, name, type, factors, scale);
        }
        Operand product = factors.stream()
                .reduce((a, b) -> Operation.TIMES.on(table, name, a, b))
                .orElseThrow();
        return Widened.named(table, name, product, type);
    }

    private static int scaleOf(List<Operand> factors) {
        return factors.stream().mapToInt(factor -> factor.type().scale()).sum();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return new Cells(openInputs(evaluator));
    }

    private final class Cells extends CheckedCells {
        private final boolean hasDivisor = productScale - scale <= Numbers.MOST_DIGITS;
        private final long divisor = hasDivisor ? Numbers.powerOfTen(productScale - scale) : 1;
        private final double reciprocal = 1.0 / (double) divisor;
        /** What a step of the result is in cells: more than 1 when rounding to tens or hundreds. */
        private final long step = Numbers.powerOfTen(Math.max(0, -scale));

        Cells(CellSource[] factors) {
            super(codec(), factors);
        }

        /**
         * Estimates the quotient with doubles. The remainder of that estimate is small, so arithmetic that wraps at 64
         * bits gives it exactly, however large the product is.
         */
        @Override
        long apply(long[][] factors, int position) {
            long wrapped = 1;
            double estimate = 1;
            for (long[] factor : factors) {
                wrapped *= factor[position];
                estimate *= (double) factor[position];
            }
            double size = Math.abs(estimate);
            if (!(hasDivisor && size < LARGEST_ESTIMATE && size * reciprocal * (double) step < 0x1p62)) {
                return applySlowly(factors, position);
            }
            long sign = Double.doubleToRawLongBits(estimate) >> 63;
            long quotient = (long) (size * reciprocal + 0.5);
            long rest = (wrapped ^ sign) - sign + divisor / 2 - quotient * divisor;
            if (rest < 0 || rest >= divisor) {
                quotient += Math.floorDiv(rest, divisor);
            }
            return ((quotient ^ sign) - sign) * step;
        }

        private long applySlowly(long[][] factors, int position) {
            BigInteger product = BigInteger.ONE;
            for (long[] factor : factors) {
                product = product.multiply(BigInteger.valueOf(factor[position]));
            }
            BigInteger cell = new BigDecimal(product, productScale)
                    .setScale(scale, RoundingMode.HALF_UP)
                    .unscaledValue()
                    .multiply(BigInteger.valueOf(step));
            return cell.bitLength() < Long.SIZE ? cell.longValue() : TOO_LARGE;
        }

        @Override
        long[] bounds(Extent[] cells) {
            long[][] largest = new long[cells.length][1];
            boolean signed = false;
            for (int i = 0; i < cells.length; i++) {
                Extent factor = cells[i];
                largest[i][0] = factor.min() < 0 && ~factor.min() >= factor.max() ? factor.min() : factor.max();
                signed |= factor.min() < 0;
            }
            long most = Math.abs(apply(largest, 0));
            return new long[] {signed ? -most : 0, most};
        }
    }
}
