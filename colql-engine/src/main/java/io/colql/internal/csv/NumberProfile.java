package io.colql.internal.csv;

import io.colql.ColumnType;
import java.math.BigDecimal;

/** What a column's cells come to when read as numbers with one decimal separator. */
final class NumberProfile {
    private static final int DECIMAL_DIGITS = 18;
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    private final char point;
    private boolean possible = true;
    private boolean marked;
    private boolean fractional;
    private boolean zeroPadded;
    private boolean someLikeCodes;
    private boolean someUnlikeCodes;
    private boolean fitsDouble = true;
    private boolean fitsLong = true;
    private long min;
    private long max;
    private int integerDigits;
    private int fractionDigits;

    NumberProfile(char point) {
        this.point = point;
    }

    /** Returns whether every cell is a number with this separator. */
    boolean isPossible() {
        return possible;
    }

    /** Returns whether a cell had a point or a comma. */
    boolean isMarked() {
        return marked;
    }

    void ruleOut() {
        possible = false;
    }

    /** Adds a cell that is a plain integer. */
    void add(long value) {
        someUnlikeCodes |= value < 0;
        include(value);
    }

    private void include(long value) {
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    void add(NumberScanner number, char[] chars, int from, int to) {
        possible = possible && number.scan(chars, from, to, point);
        if (!possible) {
            return;
        }
        marked |= number.isMarked();
        zeroPadded |= number.isZeroPadded();
        someLikeCodes |= number.isCodeLike();
        someUnlikeCodes |= !number.isCodeLike() && (number.isFractional() || number.isNegative());
        integerDigits = Math.max(integerDigits, number.integerDigits());
        fractionDigits = Math.max(fractionDigits, number.fractionDigits());
        fitsDouble = fitsDouble && number.fitsDouble();
        if (number.isFractional()) {
            fractional = true;
        } else {
            BigDecimal whole = number.toDecimal();
            fitsLong &= whole.unscaledValue().bitLength() < Long.SIZE;
            include(whole.longValue());
        }
    }

    /** Returns the first of int32, int64, float64, decimal and string that loses nothing. */
    ColumnType type() {
        if (zeroPadded || !fitsLong || (someLikeCodes && !someUnlikeCodes)) {
            return ColumnType.STRING;
        }
        if (!fractional) {
            return min >= Integer.MIN_VALUE && max <= Integer.MAX_VALUE ? ColumnType.INT32 : ColumnType.INT64;
        }
        if (fitsDouble && min >= -LARGEST_EXACT_DOUBLE && max <= LARGEST_EXACT_DOUBLE) {
            return ColumnType.FLOAT64;
        }
        int digits = Math.max(integerDigits, Math.max(digitsOf(min), digitsOf(max)));
        return digits + fractionDigits <= DECIMAL_DIGITS ? ColumnType.decimal(fractionDigits) : ColumnType.STRING;
    }

    private static int digitsOf(long value) {
        return value == 0 ? 0 : BigDecimal.valueOf(value).precision();
    }
}
