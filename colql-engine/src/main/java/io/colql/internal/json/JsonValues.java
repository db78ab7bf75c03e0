package io.colql.internal.json;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.load.DictionarySpellings;
import io.colql.internal.load.Times;
import io.colql.internal.operand.Operand;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns parsed JSON values into those of one column, or refuses them as the column would. A value that is already of
 * the column's class passes.
 *
 * <p>Times are ISO 8601 text, or what Jackson 2 writes by default: an array of fields for a local date or time, and
 * seconds with a fraction for an instant or a duration. A whole number is refused as a time, since it has no unit.
 */
final class JsonValues {
    private static final int NANO_DIGITS = 9;
    private static final int MAX_SECOND_DIGITS = 16;
    private static final int DATE_LENGTH = "2024-05-31".length();

    private final ColumnType type;
    private final Codec codec;
    private final @Nullable ZoneId zone;
    private final UnaryOperator<Object> conversion;

    JsonValues(String table, String column, ColumnType type, @Nullable ZoneId zone) {
        this.type = type;
        this.codec = Codecs.of(Operand.valueTypeOf(type), table, column);
        this.zone = zone;
        this.conversion = switch (type.kind()) {
            case STRING -> value -> value instanceof String ? value : codec.convert(value);
            case DICTIONARY -> spelled(new DictionarySpellings(type));
            case DATE, DATETIME, TIMESTAMP, OFFSET_DATETIME, TIME, DURATION -> this::time;
            case SET, LIST -> each(new JsonValues(table, column, Objects.requireNonNull(type.elementType()), zone));
            default -> value -> value instanceof String text ? codec.parse(text) : codec.convert(value);
        };
    }

    Object convert(Object value) {
        return conversion.apply(value);
    }

    private UnaryOperator<Object> spelled(DictionarySpellings spellings) {
        return value -> codec.convert(value instanceof String text ? spellings.resolve(text) : value);
    }

    private UnaryOperator<Object> each(JsonValues elements) {
        return value -> {
            if (!(value instanceof Collection<?> array)) {
                throw mismatch("an array", value);
            }
            List<@Nullable Object> converted = new ArrayList<>(array.size());
            array.forEach(element -> converted.add(element == null ? null : elements.convert(element)));
            return codec.convert(converted);
        };
    }

    private Object time(Object value) {
        Object time;
        try {
            if (value instanceof String text) {
                time = fromText(text.strip());
            } else if (value instanceof List<?> fields) {
                time = fromFields(fields);
            } else {
                time = value instanceof Number number ? fromSeconds(number) : value;
            }
        } catch (DateTimeException e) {
            throw mismatch("a " + type.javaType().getSimpleName() + " in ISO 8601", value);
        }
        return codec.convert(inKind(time));
    }

    private Object fromText(String text) {
        boolean hasDateAndTime = type.kind() != ColumnType.Kind.DURATION
                && text.length() > DATE_LENGTH
                && "Tt ".indexOf(text.charAt(DATE_LENGTH)) >= 0;
        if (!hasDateAndTime) {
            return codec.parse(text);
        }
        TemporalAccessor parsed = DateTimeFormatter.ISO_DATE_TIME.parse(text.replace(' ', 'T'));
        return parsed.isSupported(ChronoField.OFFSET_SECONDS)
                ? OffsetDateTime.from(parsed)
                : LocalDateTime.from(parsed);
    }

    private Object fromFields(List<?> array) {
        int[] fields = new int[7];
        if (array.size() < 2 || array.size() > fields.length) {
            return array;
        }
        for (int i = 0; i < array.size(); i++) {
            if (!(array.get(i) instanceof Integer field)) {
                return array;
            }
            fields[i] = field;
        }
        if (type.kind() == ColumnType.Kind.TIME) {
            return array.size() > 4 ? array : LocalTime.of(fields[0], fields[1], fields[2], fields[3]);
        }
        LocalDate date = LocalDate.of(fields[0], fields[1], fields[2]);
        return array.size() == 3 ? date : date.atTime(fields[3], fields[4], fields[5], fields[6]);
    }

    private Object fromSeconds(Number number) {
        if (!(number instanceof BigDecimal seconds)
                || seconds.scale() < 1
                || seconds.scale() > NANO_DIGITS
                || seconds.precision() - seconds.scale() > MAX_SECOND_DIGITS) {
            throw mismatch("ISO 8601 text, or seconds with a fraction: a whole number does not show its unit", number);
        }
        long nanos =
                seconds.remainder(BigDecimal.ONE).movePointRight(NANO_DIGITS).longValue();
        Duration duration = Duration.ofSeconds(seconds.longValue(), nanos);
        return type.kind() == ColumnType.Kind.DURATION ? duration : Instant.EPOCH.plus(duration);
    }

    /** Relates local times and instants, where the column holds the other kind. */
    private Object inKind(Object time) {
        ColumnType.Kind kind = type.kind();
        boolean withOffset = kind == ColumnType.Kind.OFFSET_DATETIME;
        if (kind == ColumnType.Kind.TIME || kind == ColumnType.Kind.DURATION) {
            return time;
        }
        try {
            if (time instanceof LocalDateTime local) {
                Object converted = Times.convert(local, withOffset ? ColumnType.Kind.TIMESTAMP : kind, zone);
                return withOffset ? OffsetDateTime.ofInstant((Instant) converted, zone) : converted;
            }
            if (time instanceof OffsetDateTime offset) {
                return withOffset ? offset : Times.convert(offset.toInstant(), kind, zone);
            }
            if (time instanceof Instant instant) {
                return withOffset ? instant.atOffset(ZoneOffset.UTC) : Times.convert(instant, kind, zone);
            }
            return time;
        } catch (ColqlException e) {
            throw codec.failure(e.code(), e.detail());
        }
    }

    private ColqlException mismatch(String expected, Object value) {
        return codec.failure(ErrorCode.TYPE_MISMATCH, "expected " + expected + ", got " + Messages.describe(value));
    }
}
