package io.colql.internal.json;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.load.Converter;
import io.colql.internal.load.LoadException;
import io.colql.internal.operand.Operand;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns parsed JSON values into those that one column holds, or refuses them as the column would.
 *
 * <p>Beside what the {@link Converter} takes, a time may be what Jackson 2 writes by default: an array of fields for a
 * local date or time, and seconds with a fraction for an instant or a duration.
 */
final class JsonValues {
    private static final int NANO_DIGITS = 9;
    private static final int MAX_SECOND_DIGITS = 16;

    private final String table;
    private final String column;
    private final ColumnType type;
    private final boolean isTime;
    private final Converter converter;
    private final Codec codec;

    JsonValues(String table, String column, ColumnType type, @Nullable ZoneId zone) {
        this.table = table;
        this.column = column;
        this.type = type;
        this.isTime = Temporal.class.isAssignableFrom(type.javaType()) || type.kind() == ColumnType.Kind.DURATION;
        this.converter = new Converter(type, zone);
        this.codec = Codecs.of(Operand.valueTypeOf(type), table, column);
    }

    Object convert(Object json) {
        try {
            Object value = converter.convert(decode(json));
            // The write checks text, which spares encoding it twice.
            return value instanceof String && type.kind() == ColumnType.Kind.STRING ? value : codec.convert(value);
        } catch (ColqlException e) {
            throw LoadException.in(e, table, column);
        } catch (DateTimeException e) {
            throw mismatch("the fields of a " + type.javaType().getSimpleName(), json);
        }
    }

    private Object decode(Object json) {
        if (json instanceof JsonRows.Encoded encoded) {
            return encoded.decode(type);
        } else if (isTime && json instanceof List<?> fields) {
            return fromFields(fields);
        } else if (isTime && json instanceof Number number) {
            return fromSeconds(number);
        } else if (type.elementType() != null && json instanceof String list) {
            JsonReader.checkValues(list.chars().filter(c -> c == ',').count());
        }
        return json;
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
        Duration length = Duration.ofSeconds(seconds.longValue(), nanos);
        if (type.kind() == ColumnType.Kind.DURATION) {
            return length;
        } else if (nanos < 0) {
            // 1969-07-20T20:17:40.9Z is -14182940.9 to Jackson 2.17 and -14182939.1 to 2.21, so either is two times.
            String detail = "a time before 1970 with a fraction of a second must be ISO 8601 text,"
                    + " since versions of Jackson mean different times by its number";
            throw LoadException.plain(ErrorCode.TYPE_MISMATCH, detail, null);
        }
        return Instant.EPOCH.plus(length);
    }

    private ColqlException mismatch(String expected, Object value) {
        return codec.failure(ErrorCode.TYPE_MISMATCH, "expected " + expected + ", got " + Messages.describe(value));
    }
}
