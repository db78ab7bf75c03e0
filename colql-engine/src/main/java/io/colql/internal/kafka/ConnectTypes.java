package io.colql.internal.kafka;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.load.Converter;
import io.colql.internal.load.LoadException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Undoes the encodings of Kafka Connect and Debezium, so that a value is what a query of the database would give. */
final class ConnectTypes {
    static final String VARIABLE_SCALE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

    private static final Converter.Special INFINITY = new Converter.Special("infinity");
    private static final Converter.Special MINUS_INFINITY = new Converter.Special("-infinity");

    /** The driver's stand-in for an infinite time, which Debezium passes on in any unit. */
    private static final long INFINITE_COUNT = 9_223_372_036_825_200_000L;

    /** That count comes to at least so many years, if it is taken for milliseconds or microseconds. */
    private static final int INFINITE_YEARS = 290_000;

    /** What Debezium counts a month as, in an interval that it sends as a number. */
    private static final Duration AVERAGE_MONTH = Duration.ofHours(730).plusMinutes(30);

    private static final int MAX_PADDED_BITS = 1 << 16;

    private ConnectTypes() {}

    /** Returns a value that is no struct, for a column of the given type. */
    static Object decode(Object value, Map<?, ?> schema, ColumnType column) {
        try {
            return decode(value, schema, column.kind(), false);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw LoadException.plain(ErrorCode.INVALID_SOURCE, "a value is not of the type that its schema names", e);
        }
    }

    private static Object decode(Object value, Map<?, ?> schema, ColumnType.Kind column, boolean paddedArray) {
        Map<?, ?> parameters = objectOf(schema.get("parameters"));
        // Only a connector with column.propagate.source.type names the database's own type.
        String sqlType = String.valueOf(parameters.get("__debezium.source.column.type"));
        boolean padded =
                paddedArray || List.of("BPCHAR", "_BPCHAR", "CHAR", "NCHAR").contains(sqlType);
        if (value instanceof List<?> array) {
            Map<?, ?> items = objectOf(schema.get("items"));
            return array.stream()
                    .map(item -> item == null ? null : decode(item, items, column, padded))
                    .toList();
        }
        return switch (String.valueOf(schema.get("name"))) {
            case "org.apache.kafka.connect.data.Decimal" ->
                value instanceof String ? decimal(value, parameters.get("scale")) : value;
            case VARIABLE_SCALE_DECIMAL ->
                decimal(objectOf(value).get("value"), objectOf(value).get("scale"));
            case "io.debezium.data.Bits" -> bits(value, parameters.get("length"), column);
            case "io.debezium.time.Year" ->
                column == ColumnType.Kind.DATE && whole(value) != 0
                        ? LocalDate.of(Math.toIntExact(whole(value)), 1, 1)
                        : value;
            case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" -> date(whole(value));
            case "io.debezium.time.IsoDate" ->
                date(LocalDate.parse(local(value)).toEpochDay());
            case "org.apache.kafka.connect.data.Timestamp" -> connectTimestamp(whole(value), column);
            case "io.debezium.time.Timestamp" -> dateTime(whole(value), ChronoUnit.MILLIS);
            case "io.debezium.time.MicroTimestamp" -> dateTime(whole(value), ChronoUnit.MICROS);
            case "io.debezium.time.NanoTimestamp" -> dateTime(whole(value), ChronoUnit.NANOS);
            case "io.debezium.time.IsoTimestamp" -> orInfinity(LocalDateTime.parse(local(value)));
            case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" -> time(value, ChronoUnit.MILLIS);
            case "io.debezium.time.MicroTime" -> time(value, ChronoUnit.MICROS);
            case "io.debezium.time.NanoTime" -> time(value, ChronoUnit.NANOS);
            case "io.debezium.time.IsoTime" -> local(value);
            case "io.debezium.time.MicroDuration" -> interval(value, ChronoUnit.MICROS);
            case "io.debezium.time.NanoDuration" -> interval(value, ChronoUnit.NANOS);
            default -> {
                if (sqlType.startsWith("BIGINT UNSIGNED") && value instanceof Number number && number.longValue() < 0) {
                    yield new BigDecimal(Long.toUnsignedString(number.longValue()));
                }
                yield padded ? Objects.requireNonNull(Converter.unpad(value)) : value;
            }
        };
    }

    private static BigDecimal decimal(@Nullable Object base64, @Nullable Object scale) {
        return new BigDecimal(new BigInteger(bytes(base64)), Integer.parseInt(String.valueOf(scale)));
    }

    /** The lowest byte comes first. Text gets the bits, as from PostgreSQL, and a number their value, as from MySQL. */
    private static Object bits(Object base64, @Nullable Object length, ColumnType.Kind column) {
        BitSet bits = BitSet.valueOf(bytes(base64));
        int declared = Integer.parseInt(String.valueOf(length));
        StringBuilder digits = new StringBuilder();
        for (int bit = Math.max(bits.length(), declared <= MAX_PADDED_BITS ? declared : 1) - 1; bit >= 0; bit--) {
            digits.append(bits.get(bit) ? '1' : '0');
        }
        boolean asNumber = column != ColumnType.Kind.STRING && bits.length() <= Long.SIZE;
        return asNumber ? new BigDecimal(new BigInteger(digits.toString(), 2)) : digits.toString();
    }

    /**
     * Debezium lets an infinite date overflow an {@code int}, in one way for its snapshot, where the day depends on the
     * connector's zone, and in another for its stream. All four lie long before any database's first date.
     */
    private static Object date(long epochDay) {
        int day = (int) epochDay;
        if (day == -2_147_472_692 || Math.abs(day + 622_191_234L) <= 1) {
            return INFINITY;
        } else if (day == -2_147_472_691 || Math.abs(day + 625_821_272L) <= 1) {
            return MINUS_INFINITY;
        }
        return LocalDate.ofEpochDay(epochDay);
    }

    /** It is an instant, but connectors also send a time without a zone in it, as if that were in UTC. */
    private static Object connectTimestamp(long millis, ColumnType.Kind column) {
        Object time = dateTime(millis, ChronoUnit.MILLIS);
        boolean instant = column == ColumnType.Kind.TIMESTAMP || column == ColumnType.Kind.OFFSET_DATETIME;
        return instant && time instanceof LocalDateTime clock ? clock.toInstant(ZoneOffset.UTC) : time;
    }

    /** The database's type has no zone: Debezium counts from 1970 as if it were UTC. */
    private static Object dateTime(long count, ChronoUnit unit) {
        if (count >= INFINITE_COUNT || count <= -INFINITE_COUNT) {
            return count > 0 ? INFINITY : MINUS_INFINITY;
        }
        return orInfinity(LocalDate.EPOCH.atStartOfDay().plus(count, unit));
    }

    private static Object orInfinity(LocalDateTime time) {
        return Math.abs(time.getYear()) < INFINITE_YEARS ? time : time.getYear() > 0 ? INFINITY : MINUS_INFINITY;
    }

    /** Debezium ends the text of a date or time with a Z, although the database's type has no zone. */
    private static String local(Object value) {
        String text = value.toString();
        return text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
    }

    private static Object time(Object value, ChronoUnit unit) {
        Duration length = Duration.of(whole(value), unit);
        // PostgreSQL has 24:00, and MySQL much more. It stays a duration, which a column of times refuses.
        return length.isNegative() || length.toDays() > 0 ? length : LocalTime.MIDNIGHT.plus(length);
    }

    private static Duration interval(Object value, ChronoUnit unit) {
        Duration length = Duration.of(whole(value), unit);
        if (length.abs().compareTo(AVERAGE_MONTH) >= 0) {
            String detail = "an interval this long may count months, which have no fixed length;"
                    + " set the connector's interval.handling.mode to string";
            throw LoadException.plain(ErrorCode.INVALID_SOURCE, detail, null);
        }
        return length;
    }

    private static byte[] bytes(@Nullable Object value) {
        if (value instanceof String base64) {
            return Base64.getDecoder().decode(base64);
        }
        throw new IllegalArgumentException("no Base64");
    }

    private static long whole(Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        }
        throw new IllegalArgumentException("no whole number");
    }

    static Map<?, ?> objectOf(@Nullable Object json) {
        return json instanceof Map<?, ?> object ? object : Map.of();
    }
}
