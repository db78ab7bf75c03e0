package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Operand;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.stream.LongStream;

/** How the cells of numeric types relate to each other. */
public final class Numbers {
    public static final int MOST_DIGITS = 18;

    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(MOST_DIGITS + 1).toArray();

    private Numbers() {}

    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    public static boolean isNumber(ColumnType type) {
        return Number.class.isAssignableFrom(type.javaType());
    }

    public static boolean isFloating(ColumnType type) {
        return type.kind() == ColumnType.Kind.FLOAT32 || type.kind() == ColumnType.Kind.FLOAT64;
    }

    public static boolean isDecimal(ColumnType type) {
        return type.kind() == ColumnType.Kind.DECIMAL;
    }

    /** Returns the type that sums and other results of such numbers have. */
    public static ColumnType resultOf(ColumnType numbers) {
        if (isDecimal(numbers)) {
            return ColumnType.decimal(numbers.scale());
        }
        return isFloating(numbers) ? ColumnType.FLOAT64 : ColumnType.INT64;
    }

    /** Refuses a use that needs numbers, if an operand has none. */
    public static void check(Operand operand, String use) {
        if (!isNumber(operand.type())) {
            throw operand.codec().unsupported(use, "numbers");
        }
    }

    /** Returns the number that a cell stands for, as a double. */
    public static double toDouble(Codec codec, long cell) {
        return codec instanceof FloatCodec floats
                ? floats.valueOf(cell)
                : (double) cell / (double) powerOfTen(codec.type().scale());
    }

    /** Returns 0 for 0 and otherwise 1, without a branch. */
    public static int isNotZero(long value) {
        return (int) ((value | -value) >>> 63);
    }

    /** Returns 1 if the first is less and otherwise 0, for loops in which a branch would be unpredictable. */
    public static long isBelow(long x, long y) {
        long difference = x - y;
        return (difference ^ ((x ^ y) & (difference ^ x))) >>> 63;
    }

    /** As {@link Math#floorDiv} for a positive divisor, without its branch and its second multiplication. */
    static long floorDiv(long number, long divisor) {
        long sign = number >> 63;
        return ((number ^ sign) / divisor) ^ sign;
    }

    /** Returns whether a product fits a long. */
    public static boolean productFits(long a, long b) {
        return Math.multiplyHigh(a, b) == (a * b) >> 63;
    }

    /** Returns a caller's number as a {@code Long}, {@code Double} or {@code BigDecimal}. */
    public static Number widen(Number number) {
        if (number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte) {
            return number.longValue();
        }
        if (number instanceof BigDecimal) {
            return number;
        }
        if (number instanceof BigInteger whole) {
            return new BigDecimal(whole);
        }
        boolean binary = number instanceof Double || number instanceof Float;
        if (!binary || !Double.isFinite(number.doubleValue())) {
            String expected = "a whole number, a decimal or a finite double";
            throw Messages.refusal(ErrorCode.INVALID_ARGUMENT, null, null, expected, number);
        }
        return number.doubleValue();
    }
}
