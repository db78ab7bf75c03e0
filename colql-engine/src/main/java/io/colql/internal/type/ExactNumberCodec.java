package io.colql.internal.type;

import io.colql.ColumnType;
import io.colql.ErrorCode;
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

    ExactNumberCodec(ColumnType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        this.scale = type.scale();
        this.max = switch (type.kind()) {
            case INT8 -> Byte.MAX_VALUE;
            case INT16 -> Short.MAX_VALUE;
            case INT32 -> Integer.MAX_VALUE;
            case UINT8 -> 0xFF;
            case UINT16 -> 0xFFFF;
            case UINT32 -> 0xFFFF_FFFFL;
            case DECIMAL -> MAX_DECIMAL;
            default -> Long.MAX_VALUE;
        };
        this.min = switch (type.kind()) {
            case UINT8, UINT16, UINT32 -> 0;
            case DECIMAL -> -max;
            default -> -max - 1;
        };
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
        return switch (type.kind()) {
            case INT8 -> Byte.valueOf((byte) cell);
            case INT16 -> Short.valueOf((short) cell);
            case INT32, UINT8, UINT16 -> Integer.valueOf((int) cell);
            case DECIMAL -> BigDecimal.valueOf(cell, scale);
            default -> Long.valueOf(cell);
        };
    }

    @Override
    public boolean isValid(long cell) {
        return cell >= min && cell <= max;
    }

    @Override
    public Position locate(Object operand) {
        if (operand instanceof Long
                || operand instanceof Integer
                || operand instanceof Short
                || operand instanceof Byte) {
            long value = ((Number) operand).longValue();
            return scale == 0 ? Position.at(value) : locate(BigDecimal.valueOf(value));
        }
        if (operand instanceof BigDecimal decimal) {
            return locate(decimal);
        }
        if (!(operand instanceof Number number) || Double.isNaN(number.doubleValue())) {
            throw mismatch(operand);
        }
        if (Double.isInfinite(number.doubleValue())) {
            return Position.beyond((int) Math.signum(number.doubleValue()));
        }
        boolean binary = number instanceof Double || number instanceof Float;
        if (binary && type.kind() != ColumnType.Kind.DECIMAL) {
            return locate(new BigDecimal(number.doubleValue()));
        }
        try {
            return locate(new BigDecimal(number.toString()));
        } catch (NumberFormatException e) {
            throw mismatch(operand);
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
