package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Says what to do about a database's value that a column refuses. */
final class Remedies {
    private Remedies() {}

    /** Returns a column's refusal of a database's value, with what the user can do about it. */
    static ColqlException add(ColqlException refusal, @Nullable Object value, ColumnType target) {
        String remedy = switch (refusal.code()) {
            case TYPE_MISMATCH, OUT_OF_RANGE ->
                "declare the column as " + holderOf(value, refusal.code()) + ", or change the value in the query";
            case NULL_VALUE -> remedyForNull(value, target);
            case UNKNOWN_VALUE -> "add it to the column's values, or change it in the query";
            case LIMIT_EXCEEDED -> "shorten it in the query";
            default -> null;
        };
        return remedy == null
                ? refusal
                : new ColqlException(refusal.code(), null, null, refusal.detail() + "; " + remedy, refusal.getCause());
    }

    private static String remedyForNull(@Nullable Object value, ColumnType target) {
        if (value != null) {
            return "take the null out of the array in the query";
        }
        return target.isNullable()
                ? "the column is in the table's key, so replace the null or leave the row out in the query"
                : "make the column nullable, or replace the null in the query";
    }

    /** Returns a type that holds a refused value. */
    private static ColumnType holderOf(@Nullable Object value, ErrorCode refusal) {
        if (value instanceof Long number) {
            return number == number.byteValue() ? ColumnType.INT8 : ColumnType.INT64;
        } else if (value instanceof Double number && Double.isFinite(number)) {
            return ColumnType.FLOAT64;
        } else if (value instanceof BigDecimal number) {
            DecimalWidth width = new DecimalWidth(0);
            return width.widen(number) ? width.type() : ColumnType.STRING;
        } else if (value instanceof Instant && refusal == ErrorCode.TYPE_MISMATCH) {
            return ColumnType.timestamp(hasNanoseconds(value) ? 9 : 6);
        } else if (value instanceof OffsetDateTime && refusal == ErrorCode.TYPE_MISMATCH) {
            return ColumnType.offsetDatetime(hasNanoseconds(value) ? 9 : 6);
        } else if (value instanceof LocalDateTime && refusal == ErrorCode.TYPE_MISMATCH) {
            return ColumnType.datetime(hasNanoseconds(value) ? 9 : 6);
        }
        return ColumnType.STRING;
    }

    /** Returns whether a value is a time that microseconds do not hold. */
    static boolean hasNanoseconds(Object value) {
        return value instanceof Temporal time
                && time.isSupported(ChronoField.NANO_OF_SECOND)
                && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    }
}
