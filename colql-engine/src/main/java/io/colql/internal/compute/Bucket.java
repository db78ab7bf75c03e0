package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value rounded down to a multiple of a width. Times count from 1970, in UTC. */
public final class Bucket extends Formula {
    private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

    /** In cells of the result. */
    private final long width;

    private Bucket(String table, String name, ColumnType type, Operand input, long width) {
        super(table, name, type, List.of(input), List.of(width));
        this.width = width;
    }

    /** Takes a positive, {@linkplain Numbers#widen widened} number. */
    public static Operand ofNumber(String table, String name, Operand input, Number width) {
        Numbers.check(input, "a bucket of a number's width");
        if (Numbers.isFloating(input.type())) {
            long cell = ((CellCodec) Operand.codecOf(ColumnType.FLOAT64, table, name)).encode(width);
            Arguments.check(cell > 0, "the width of a bucket is too small for a double");
            return new Bucket(table, name, ColumnType.FLOAT64, AsDouble.of(table, input), cell);
        }
        int digits = new BigDecimal(width.toString()).stripTrailingZeros().scale();
        ColumnType type = ColumnType.INT64;
        Operand scaled = input;
        if (Numbers.isDecimal(input.type())) {
            type = ColumnType.decimal(Math.min(Math.max(digits, input.type().scale()), Numbers.MOST_DIGITS));
            scaled = Widened.of(table, input, type);
        }
        return new Bucket(table, name, type, scaled, ((CellCodec) Operand.codecOf(type, table, name)).encode(width));
    }

    /** Takes a positive duration. */
    @SuppressWarnings("JavaDurationGetSecondsGetNano")
    public static Operand ofTime(String table, String name, Operand input, Duration width) {
        Duration tick =
                Duration.ofNanos(Timeline.of(input, "a bucket of a Duration").tickNanos());
        BigInteger[] ticks = BigInteger.valueOf(width.getSeconds())
                .multiply(NANOS_PER_SECOND)
                .add(BigInteger.valueOf(width.getNano()))
                .divideAndRemainder(BigInteger.valueOf(tick.toNanos()));
        if (ticks[1].signum() != 0 || ticks[0].bitLength() >= Long.SIZE) {
            String expected = "a bucket that is a multiple of " + tick + " and that a " + input.type() + " can span";
            throw Messages.refusal(ErrorCode.INVALID_ARGUMENT, table, name, expected, width);
        }
        return new Bucket(table, name, input.type(), input, ticks[0].longValue());
    }

    @Override
    public @Nullable StoredColumn origin() {
        return Numbers.isNumber(type()) ? null : input(0).origin();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        if (!(codec() instanceof FloatCodec)) {
            return new Exact((CellCodec) codec(), evaluator.cellsOf(input(0)), width);
        }
        boolean ofFloats = input(0) instanceof AsDouble;
        return new Floating(codec(), evaluator.cellsOf(input(0)), FloatCodec.toDouble(width), ofFloats);
    }

    private static final class Exact extends UnaryCells {
        private final CellCodec range;
        private final long width;

        Exact(CellCodec codec, CellSource input, long width) {
            super(codec, input);
            this.range = codec;
            this.width = width;
        }

        @Override
        boolean fits(long cell) {
            long start = apply(cell);
            return start <= cell && range.isValid(start);
        }

        @Override
        long apply(long cell) {
            return cell - Math.floorMod(cell, width);
        }

        /** Times mostly come in order, and then few rows need a division. */
        @Override
        void applyInPlace(CellVector vector, int count) {
            long[] cells = vector.cells();
            long start = 0;
            for (int i = 0; i < count; i++) {
                if (Long.compareUnsigned(cells[i] - start, width) >= 0 || cells[i] < start) {
                    long next = apply(cells[i]);
                    // A null's cell may wrap around, to what is no start.
                    start = next <= cells[i] ? next : 0;
                }
                cells[i] = start;
            }
        }

        @Override
        public long step() {
            return width;
        }
    }

    /** Counts a value and the width as the decimals that they print as, so that 0.3 begins a bucket of 0.1. */
    private static final class Floating extends UnaryCells {
        // Below so many widths, a value's rounding is too small to move it past more than its nearest edge.
        private static final double DOUBLE_STEPS = 0x1p49;
        private static final double FLOAT_STEPS = 0x1p21;

        private final BigDecimal printedWidth;
        private final double width;
        private final double perWidth;

        /** What the double lacks of the printed width. */
        private final double widthRest;

        private final boolean ofFloats;

        Floating(Codec codec, CellSource input, double width, boolean ofFloats) {
            super(codec, input);
            this.printedWidth = BigDecimal.valueOf(width);
            this.width = width;
            this.perWidth = 1 / width;
            this.widthRest = printedWidth.subtract(new BigDecimal(width)).doubleValue();
            this.ofFloats = ofFloats;
        }

        @Override
        boolean fits(long cell) {
            return Double.isFinite(FloatCodec.toDouble(apply(cell)));
        }

        @Override
        long apply(long cell) {
            return FloatCodec.toCell(startOf(FloatCodec.toDouble(cell) + 0.0, ofFloats) + 0.0);
        }

        private double startOf(double value, boolean isFloat) {
            double steps = Math.rint(value * perWidth);
            if (Math.abs(steps) < (isFloat ? FLOAT_STEPS : DOUBLE_STEPS)) {
                double nearest = isFloat ? (float) edge(steps) : edge(steps);
                // One step back if the value is below that edge. It uses the sign bit, as a branch would be
                // unpredictable.
                return edge(steps + (double) (Double.doubleToRawLongBits(value - nearest) >> 63));
            }
            if (!Double.isFinite(value)) {
                return value;
            }
            return isFloat
                    ? startOf(Double.parseDouble(Float.toString((float) value)), false)
                    : BigDecimal.valueOf(value)
                            .divide(printedWidth, 0, RoundingMode.FLOOR)
                            .multiply(printedWidth)
                            .doubleValue();
        }

        /** Returns a multiple of the printed width, rounded once. */
        private double edge(double steps) {
            return Math.fma(steps, width, steps * widthRest);
        }

        @Override
        void applyInPlace(CellVector vector, int count) {
            long[] cells = vector.cells();
            for (int i = 0; i < count; i++) {
                cells[i] = apply(cells[i]);
            }
        }
    }
}
