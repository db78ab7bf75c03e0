package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.storage.CellSource;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Whole numbers and decimals. A cell is the value times ten to the column's scale. */
final class ExactNumberCodec extends CellCodec {
    private static final long MAX_DECIMAL = 999_999_999_999_999_999L;
    private static final int LONG_DIGITS = 19;
    private static final int MAX_TEXT_LENGTH = 1000;

    private final int scale;
    private final long min;
    private final long max;

    ExactNumberCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        this.scale = type.scale();
        this.max = switch (type.word()) {
            case "int8" -> Byte.MAX_VALUE;
            case "int16" -> Short.MAX_VALUE;
            case "int32" -> Integer.MAX_VALUE;
            case "uint8" -> 0xFF;
            case "uint16" -> 0xFFFF;
            case "uint32" -> 0xFFFF_FFFFL;
            case "decimal" -> MAX_DECIMAL;
            default -> Long.MAX_VALUE;
        };
        this.min = type.word().startsWith("u") ? 0 : type.isDecimal() ? -max : -max - 1;
    }

    @Override
    public long encode(Object value) {
        Position position = locate(value);
        if (position.beyond() != 0 || position.ceiling() > max || position.floor() < min) {
            throw refusal(ErrorCode.OUT_OF_RANGE, type + " from " + decode(min) + " to " + decode(max), value);
        }
        if (!position.isExact()) {
            throw mismatch(value);
        }
        return position.floor();
    }

    @Override
    public long encodeLong(long value) {
        return scale == 0 && isValid(value) ? value : encode(value);
    }

    @Override
    public Object decode(long cell) {
        Class<?> box = type.javaType();
        if (box == Long.class) {
            return cell;
        }
        if (box == Integer.class) {
            return (int) cell;
        }
        if (box == Short.class) {
            return (short) cell;
        }
        return box == Byte.class ? Byte.valueOf((byte) cell) : BigDecimal.valueOf(cell, scale);
    }

    /** A sum of decimals may have more digits than a cell. */
    @Override
    public Object decode(CellSource data, int row, long cell) {
        return isValid(cell) || !type.isDecimal() ? decode(cell) : new BigDecimal(data.wideCell(row), scale);
    }

    @Override
    public boolean isValid(long cell) {
        return cell >= min && cell <= max;
    }

    @Override
    public Position locate(Object literal) {
        if (literal instanceof Long
                || literal instanceof Integer
                || literal instanceof Short
                || literal instanceof Byte) {
            long value = ((Number) literal).longValue();
            return scale == 0 ? Position.at(value) : locate(BigDecimal.valueOf(value));
        }
        if (literal instanceof BigDecimal decimal) {
            return locate(decimal);
        }
        if (!(literal instanceof Number number) || Double.isNaN(number.doubleValue())) {
            throw mismatch(literal);
        }
        if (Double.isInfinite(number.doubleValue())) {
            return Position.beyond((int) Math.signum(number.doubleValue()));
        }
        boolean binary = number instanceof Double || number instanceof Float;
        if (binary && !type.isDecimal()) {
            return locate(new BigDecimal(number.doubleValue()));
        }
        try {
            return locate(new BigDecimal(number.toString()));
        } catch (NumberFormatException e) {
            throw mismatch(literal);
        }
    }

    private Position locate(BigDecimal value) {
        if (value.signum() == 0) {
            return Position.at(0);
        }
        // Judged by digits first, since rescaling 1E+999999999 would not end.
        long digits = (long) value.precision() - value.scale() + scale;
        if (digits > LONG_DIGITS) {
            return Position.beyond(value.signum());
        }
        if (digits <= 0) {
            return Position.after(value.signum() < 0 ? -1 : 0);
        }
        BigDecimal scaled = value.scaleByPowerOfTen(scale);
        BigDecimal floor = scaled.setScale(0, RoundingMode.FLOOR);
        if (digits == LONG_DIGITS && floor.toBigInteger().bitLength() >= Long.SIZE) {
            return Position.beyond(value.signum());
        }
        return floor.compareTo(scaled) == 0 ? Position.at(floor.longValue()) : Position.after(floor.longValue());
    }

    @Override
    Object parseKind(String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw mismatch(text);
        }
        return new BigDecimal(text.strip());
    }

    @Override
    String expectedKind() {
        return scale == 0 ? "a whole number" : "a number with at most " + scale + " digits after the point";
    }
}
