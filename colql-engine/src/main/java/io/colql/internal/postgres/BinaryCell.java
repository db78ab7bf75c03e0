package io.colql.internal.postgres;

import io.colql.ColumnType.Kind;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.util.Limits;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/**
 * Turns a value of a binary {@code COPY} into a cell, with no object in between. There is one only for the common types,
 * and only into the kind of column that is that type's own. All else is copied as text.
 */
@FunctionalInterface
interface BinaryCell {
    /** PostgreSQL counts from the year 2000. */
    long EPOCH_DAYS = LocalDate.of(2000, 1, 1).toEpochDay();

    long EPOCH_MICROS = EPOCH_DAYS * ChronoUnit.DAYS.getDuration().toSeconds() * 1_000_000;

    /** A {@code numeric} is a count of digits, a weight, a sign and a scale, and then digits of base 10,000. */
    int NUMERIC_HEAD_BYTES = 8;

    int NUMERIC_BASE = 10_000;
    int NUMERIC_NEGATIVE = 0x4000;

    /** Returns the cell for the bytes at a place, or fails as the column does for a value that it refuses. */
    long read(ByteBuffer in, int at, int length, ColumnEditor editor);

    /** Returns null if the type must be copied as text. */
    static @Nullable BinaryCell of(int type, StoredColumn column) {
        Kind kind = column.type().kind();
        if (column.converter() != null) {
            return null;
        } else if ((kind == Kind.STRING && (type == Oid.TEXT || type == Oid.VARCHAR))
                || (kind == Kind.UUID && type == Oid.UUID)) {
            return (in, at, length, editor) -> {
                Limits.check(length, Limits.CELL_BYTES, "bytes in a cell", null);
                return editor.pool().intern(in.array(), in.arrayOffset() + at, in.arrayOffset() + at + length);
            };
        }
        if (!(column.codec() instanceof CellCodec codec)) {
            return null;
        }
        boolean isNumber = Number.class.isAssignableFrom(column.type().javaType());
        int scale = column.type().scale();
        return switch (type) {
            case Oid.INT2 -> isNumber ? (in, at, length, editor) -> codec.encodeLong(in.getShort(at)) : null;
            case Oid.INT4 -> isNumber ? (in, at, length, editor) -> codec.encodeLong(in.getInt(at)) : null;
            case Oid.INT8 -> isNumber ? (in, at, length, editor) -> codec.encodeLong(in.getLong(at)) : null;
            case Oid.FLOAT4 ->
                kind == Kind.FLOAT32 ? (in, at, length, editor) -> codec.encodeDouble(in.getFloat(at)) : null;
            case Oid.FLOAT8 ->
                kind == Kind.FLOAT64 ? (in, at, length, editor) -> codec.encodeDouble(in.getDouble(at)) : null;
            case Oid.BOOL -> kind == Kind.BOOLEAN ? (in, at, length, editor) -> codec.encode(in.get(at) != 0) : null;
            case Oid.NUMERIC -> kind == Kind.DECIMAL ? (in, at, length, editor) -> decimal(in, at, codec, scale) : null;
            case Oid.DATE -> kind == Kind.DATE ? (in, at, length, editor) -> date(in.getInt(at), codec) : null;
            case Oid.TIMESTAMP, Oid.TIMESTAMPTZ ->
                kind == (type == Oid.TIMESTAMP ? Kind.DATETIME : Kind.TIMESTAMP)
                        ? (in, at, length, editor) -> time(in.getLong(at), codec, scale, type == Oid.TIMESTAMP)
                        : null;
            default -> null;
        };
    }

    /** The two ends of the range stand for infinity. */
    private static long date(int days, CellCodec codec) {
        return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
                ? codec.encode(codec.extreme(days > 0))
                : days + EPOCH_DAYS;
    }

    private static long time(long micros, CellCodec codec, int digits, boolean isLocal) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            return codec.encode(codec.extreme(micros > 0));
        }
        long unitsInAMicro = digits == 6 ? 1 : 1000;
        if (Math.abs(micros) < Long.MAX_VALUE / unitsInAMicro - EPOCH_MICROS) {
            long cell = (micros + EPOCH_MICROS) * unitsInAMicro;
            if (codec.isValid(cell)) {
                return cell;
            }
        }
        Instant time = Instant.EPOCH.plus(EPOCH_MICROS, ChronoUnit.MICROS).plus(micros, ChronoUnit.MICROS);
        return codec.encode(isLocal ? LocalDateTime.ofInstant(time, ZoneOffset.UTC) : time);
    }

    private static long decimal(ByteBuffer in, int at, CellCodec codec, int scale) {
        int digits = in.getShort(at) & 0xFFFF;
        int sign = in.getShort(at + 4) & 0xFFFF;
        if (sign != 0 && sign != NUMERIC_NEGATIVE) {
            return codec.encode(Double.NaN); // Or an infinity, which it refuses too.
        }
        // The value is its digits times ten to this power.
        int power = 4 * (in.getShort(at + 2) + 1 - digits);
        if (digits <= 4 && Math.abs(power + scale) < 18) {
            long cell = 0;
            for (int i = 0; i < digits; i++) {
                cell = cell * NUMERIC_BASE + in.getShort(at + NUMERIC_HEAD_BYTES + 2 * i);
            }
            int shift = power + scale;
            for (; shift < 0 && cell % 10 == 0; shift++) {
                cell /= 10;
            }
            for (; shift > 0 && codec.isValid(cell) && cell < Long.MAX_VALUE / 10; shift--) {
                cell *= 10;
            }
            if (shift == 0 && codec.isValid(cell)) {
                return sign == 0 ? cell : -cell;
            }
        }
        BigInteger unscaled = BigInteger.ZERO;
        for (int i = 0; i < digits; i++) {
            unscaled = unscaled.multiply(BigInteger.valueOf(NUMERIC_BASE))
                    .add(BigInteger.valueOf(in.getShort(at + NUMERIC_HEAD_BYTES + 2 * i)));
        }
        return codec.encode(new BigDecimal(sign == 0 ? unscaled : unscaled.negate(), -power));
    }
}
