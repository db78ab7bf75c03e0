package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;

/** The digits that the values of a decimal column really use, where its SQL type allows more than 18. */
final class DecimalWidth implements Survey {
    static final int MAX_DIGITS = 18;

    private int integerDigits;
    private int neededScale;
    private int writtenScale;
    private boolean fitsLong = true;

    DecimalWidth(int declaredScale) {
        this.writtenScale = declaredScale;
    }

    /** Leaves a value that is no decimal, such as NaN, for the load to refuse. */
    @Override
    public void add(Object value) {
        if (value instanceof BigDecimal decimal && !widen(decimal)) {
            throw new ColqlException(
                    ErrorCode.OUT_OF_RANGE,
                    "with " + Messages.describe(value) + " the values need more than the 18 digits of a decimal; round"
                            + " them in the query, or declare the column as float64 or string");
        }
    }

    /** Makes room for a value, and returns whether some type still holds them all. */
    boolean widen(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        integerDigits = Math.max(integerDigits, value.signum() == 0 ? 0 : stripped.precision() - stripped.scale());
        neededScale = Math.max(neededScale, stripped.scale());
        writtenScale = Math.max(writtenScale, value.scale());
        if (integerDigits > MAX_DIGITS) {
            fitsLong = fitsLong
                    && integerDigits == MAX_DIGITS + 1
                    && value.toBigInteger().bitLength() < Long.SIZE;
            return fitsLong && neededScale == 0;
        }
        return integerDigits + neededScale <= MAX_DIGITS;
    }

    /** Returns the scale that the database writes, or as much of it as the largest value leaves room for. */
    @Override
    public ColumnType type() {
        int room = MAX_DIGITS - integerDigits;
        return room < 0 ? ColumnType.INT64 : ColumnType.decimal(writtenScale <= room ? writtenScale : neededScale);
    }
}
