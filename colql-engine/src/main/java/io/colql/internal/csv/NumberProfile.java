package io.colql.internal.csv;

import io.colql.ColumnType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What a column's cells come to when read as numbers with one decimal separator. */
final class NumberProfile {
    private static final int DECIMAL_DIGITS = 18;
    private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

    private final char point;

    /** Whether every cell is a number with this separator. */
    boolean possible = true;

    /** Whether a cell had a point or a comma. */
    boolean marked;

    /** Whether a cell was not a whole number. */
    boolean fractions;

    private boolean fractional;
    private boolean onlyText;
    private boolean someLikeCodes;
    private boolean someUnlikeCodes;
    private boolean fitsDouble = true;
    private long min;
    private long max;
    private int integerDigits;
    private int fractionDigits;

    NumberProfile(char point) {
        this.point = point;
    }

    /** Adds a cell that is a plain integer. */
    void add(long value) {
        someUnlikeCodes |= value < 0;
        min = Math.min(min, value);
        max = Math.max(max, value);
    }

    /** Adds any other cell, and returns it as a number if all so far are. */
    @Nullable
    Numeral add(String text) {
        Numeral number = possible ? Numeral.parse(text, point) : null;
        if (number == null) {
            possible = false;
            return null;
        }
        Numeral.Form form = number.form();
        BigDecimal value = number.value();
        marked |= form.marked();
        onlyText |= number.zeroPadded();
        someLikeCodes |= form.codeLike();
        someUnlikeCodes |= !form.codeLike() && (form.fractional() || form.negative());
        fractions = fractions || value.stripTrailingZeros().scale() > 0;
        integerDigits = Math.max(integerDigits, value.signum() == 0 ? 0 : value.precision() - value.scale());
        fractionDigits = Math.max(fractionDigits, value.scale());
        fitsDouble = fitsDouble && number.fitsDouble();
        fractional |= form.fractional();
        if (!form.fractional()) {
            onlyText |= value.unscaledValue().bitLength() >= Long.SIZE;
            min = Math.min(min, value.longValue());
            max = Math.max(max, value.longValue());
        }
        return number;
    }

    /** Returns the first of int32, int64, float64, decimal and string that loses nothing. */
    ColumnType type() {
        if (onlyText || (someLikeCodes && !someUnlikeCodes)) {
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
