package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType.Kind;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;

/** Loads a numeric column. The first cell with a point or a comma fixes its decimal separator. */
final class NumberLoader extends CellLoader {
    private static final char UNKNOWN = 0;

    private final NumberScanner number;
    private final boolean floating;
    private final boolean single;
    private char point;

    NumberLoader(Context context, int cell, int column, Kind kind) {
        super(context, cell, column, true);
        this.number = context.number();
        this.single = kind == Kind.FLOAT32;
        this.floating = single || kind == Kind.FLOAT64;
        Character setting = context.settings().decimalSeparator();
        this.point = setting != null ? setting : UNKNOWN;
    }

    @Override
    void loadValue(char[] chars, int from, int to) {
        if (point == UNKNOWN) {
            settle(chars, from, to);
        }
        if (!number.scan(chars, from, to, point == UNKNOWN ? '.' : point)) {
            throw number.scan(chars, from, to, point == '.' ? ',' : '.')
                    ? inconsistent(point == '.' ? "a decimal point" : "a decimal comma", "decimalSeparator")
                    : mismatch("a number");
        }
        if (!floating) {
            sink.set(column, number.toDecimal());
            return;
        }
        double value = number.toDouble();
        if (Double.isInfinite(value)) {
            throw new ColqlException(
                    ErrorCode.OUT_OF_RANGE, Messages.describe(cells.text(cell)) + " is too large for a float");
        }
        sink.setDouble(
                column, single && isBetweenFloats(value) ? number.toDecimal().floatValue() : value);
    }

    /** Returns whether a double lies just halfway, so that rounding it again could go the wrong way. */
    private static boolean isBetweenFloats(double value) {
        float nearest = (float) value;
        return nearest != value && nearest + (double) Math.nextAfter(nearest, value) == 2 * value;
    }

    private void settle(char[] chars, int from, int to) {
        boolean withComma = number.scan(chars, from, to, ',');
        boolean withPoint = number.scan(chars, from, to, '.');
        if (withPoint != withComma) {
            point = withPoint ? '.' : ',';
        } else if (withPoint && number.isMarked()) {
            point = context.survey().get().decimalSeparator(cell, cells.text(cell));
        }
    }
}
