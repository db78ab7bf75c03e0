package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.storage.Encoding;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Floats and doubles. A cell is the value's bits, with those of a negative value flipped so that cells sort. */
public final class FloatCodec extends CellCodec {
    private static final Position ZERO = new Position(-1, 0, 0);
    private static final Pattern DECIMAL_TEXT = Pattern.compile("[+-]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?+\\d++)?+");

    private final boolean single;

    FloatCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        this.single = type.javaType() == Float.class;
    }

    public static double toDouble(long cell) {
        return Double.longBitsToDouble(cell ^ (cell >> 63 >>> 1));
    }

    /** Returns the cell of a double. */
    public static long toCell(double value) {
        long bits = Double.doubleToRawLongBits(value);
        return bits ^ (bits >> 63 >>> 1);
    }

    public static float toFloat(long cell) {
        int bits = (int) cell;
        return Float.intBitsToFloat(bits ^ (bits >> 31 >>> 1));
    }

    /** Returns the value of a cell of this column, widened if it is a float. */
    public double valueOf(long cell) {
        return single ? toFloat(cell) : toDouble(cell);
    }

    private long cellOf(double value) {
        if (single) {
            int bits = Float.floatToRawIntBits((float) value);
            return bits ^ (bits >> 31 >>> 1);
        }
        return toCell(value);
    }

    /** Rounds once, straight to the column's precision. */
    private double round(Object value) {
        if (!(value instanceof Number number) || Double.isNaN(number.doubleValue())) {
            throw mismatch(value);
        }
        return single ? number.floatValue() : number.doubleValue();
    }

    @Override
    public long encode(Object value) {
        double rounded = round(value);
        if (Double.isInfinite(rounded)) {
            throw refusal(ErrorCode.OUT_OF_RANGE, "a finite " + type, value);
        }
        return cellOf(rounded);
    }

    @Override
    public long encodeLong(long value) {
        return cellOf(single ? (float) value : (double) value);
    }

    @Override
    public long encodeDouble(double value) {
        return Double.isFinite(single ? (float) value : value) ? cellOf(value) : encode(value);
    }

    @Override
    public Object decode(long cell) {
        if (single) {
            return toFloat(cell);
        }
        return toDouble(cell);
    }

    @Override
    public boolean isValid(long cell) {
        return (!single || cell == (int) cell) && Double.isFinite(valueOf(cell));
    }

    @Override
    public Position locate(Object literal) {
        double rounded = round(literal);
        return rounded == 0 ? ZERO : Position.at(cellOf(rounded));
    }

    @Override
    public Encoding encoding() {
        return Encoding.FLOATING;
    }

    @Override
    Object parseKind(String text) {
        String number = text.strip();
        // Java's own parser also takes "1f", "0x1p3" and "NaN".
        if (!DECIMAL_TEXT.matcher(number).matches()) {
            throw mismatch(text);
        }
        return single ? Float.parseFloat(number) : Double.parseDouble(number);
    }

    @Override
    String expectedKind() {
        return "a number";
    }
}
