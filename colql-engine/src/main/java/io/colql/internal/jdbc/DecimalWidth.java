package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import java.math.BigDecimal;

/** The digits that the values of a decimal column really use, where its SQL type allows more than 18. */
final class DecimalWidth {
    private int integerDigits;
    private int neededScale;
    private int writtenScale;
    private boolean fitsLong = true;

    DecimalWidth(SqlColumn column) {
        this.writtenScale = column.type().scale();
    }

    void add(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        integerDigits = Math.max(integerDigits, value.signum() == 0 ? 0 : stripped.precision() - stripped.scale());
        neededScale = Math.max(neededScale, stripped.scale());
        writtenScale = Math.max(writtenScale, value.scale());
        if (integerDigits > SqlColumn.DECIMAL_DIGITS) {
            fitsLong = fitsLong
                    && integerDigits == SqlColumn.DECIMAL_DIGITS + 1
                    && value.toBigInteger().bitLength() < Long.SIZE;
        }
        if (integerDigits + neededScale > SqlColumn.DECIMAL_DIGITS && !(fitsLong && neededScale == 0)) {
            throw new ColqlException(
                    ErrorCode.OUT_OF_RANGE,
                    "with " + value + " the values need more than the 18 digits of a decimal; round them in the query,"
                            + " or declare the column as float64 or string");
        }
    }

    /** Returns the scale that the database writes, or as much of it as the largest value leaves room for. */
    ColumnType type() {
        int room = SqlColumn.DECIMAL_DIGITS - integerDigits;
        return room < 0 ? ColumnType.INT64 : ColumnType.decimal(writtenScale <= room ? writtenScale : neededScale);
    }
}
