package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ColumnType.Kind;
import io.colql.ErrorCode;
import io.colql.internal.jdbc.CellReader.Special;
import io.colql.internal.load.DictionarySpellings;
import io.colql.internal.load.Durations;
import io.colql.internal.load.Times;
import io.colql.internal.type.ListText;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns a database's value into an equal one of a column's type. It goes by the value, and knows no driver. */
final class Conversions {
    private Conversions() {}

    /** Whatever has no conversion comes back as it is, for the column to take or refuse. */
    static UnaryOperator<Object> to(ColumnType target, ZoneId zone) {
        return switch (target.kind()) {
            case STRING -> Conversions::asText;
            case DICTIONARY -> {
                DictionarySpellings spellings = new DictionarySpellings(target);
                yield value -> spellings.resolve(asText(value));
            }
            case BOOLEAN -> Conversions::asBoolean;
            case DATE, DATETIME, TIMESTAMP, OFFSET_DATETIME ->
                value -> asTime(TimeText.parseKeepingOffset(value), target, zone);
            case DURATION -> value -> Objects.requireNonNullElse(Durations.parse(asText(value)), value);
            case SET, LIST -> {
                UnaryOperator<Object> element = to(Objects.requireNonNull(target.elementType()), zone);
                yield value -> asElements(value, element);
            }
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, DECIMAL, UUID, TIME ->
                value -> value instanceof String text ? target.parseValue(text.strip()) : value;
        };
    }

    /** Takes an array, or text: that of a PostgreSQL or JSON array, or values between commas, as in MySQL's set. */
    private static Object asElements(Object value, UnaryOperator<Object> conversion) {
        if (!((value instanceof String text ? ListText.split(text) : value) instanceof List<?> elements)) {
            return value;
        }
        List<@Nullable Object> converted = new ArrayList<>(elements.size());
        for (Object element : elements) {
            boolean plain = element instanceof String || element instanceof Number || element instanceof UUID;
            converted.add(plain ? conversion.apply(element) : element);
        }
        return converted;
    }

    /** Returns a column's refusal of a database's value, with what the user can do about it. */
    static ColqlException withRemedy(ColqlException refusal, @Nullable Object value, ColumnType target) {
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

    private static String asText(Object value) {
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    /** Databases without a boolean type keep 0 and 1, or Y and N. */
    static Object asBoolean(Object value) {
        if (value instanceof Boolean) {
            return value;
        } else if (value instanceof Long number && (number == 0 || number == 1)) {
            return number == 1;
        }
        return switch (asText(value).strip().toLowerCase(Locale.ROOT)) {
            case "1", "y", "yes", "t", "true", "on" -> true;
            case "0", "n", "no", "f", "false", "off" -> false;
            default -> value;
        };
    }

    private static Object asTime(Object value, ColumnType target, ZoneId zone) {
        if (value instanceof Special special) {
            throw Messages.refusal(ErrorCode.OUT_OF_RANGE, null, null, "a day of the calendar", special.text());
        }
        // The column would cut the digits off.
        if (target.scale() == 6 && hasNanoseconds(value)) {
            throw Messages.refusal(ErrorCode.TYPE_MISMATCH, null, null, "at most 6 digits of a second", value);
        }
        if (value instanceof Instant time) {
            return Times.convert(time, target.kind(), zone);
        } else if (value instanceof OffsetDateTime time) {
            return Times.convert(time, target.kind(), zone);
        } else if (value instanceof LocalDateTime time) {
            return Times.convert(time, target.kind(), zone);
        } else if (value instanceof LocalDate date && target.kind() != Kind.DATE) {
            return Times.convert(date.atStartOfDay(), target.kind(), zone);
        }
        return value;
    }

    /** Returns whether a value is a time that microseconds do not hold. */
    static boolean hasNanoseconds(Object value) {
        return value instanceof Temporal time
                && time.isSupported(ChronoField.NANO_OF_SECOND)
                && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
    }
}
