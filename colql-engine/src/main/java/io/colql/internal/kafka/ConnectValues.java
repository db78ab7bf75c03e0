package io.colql.internal.kafka;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.json.JsonRows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON of Kafka Connect, in which Debezium writes: {@code {"schema": ..., "payload": ...}}, or the payload
 * alone. Only the schema says that a string is a decimal in Base64, or in which unit a number counts time.
 */
final class ConnectValues {
    /** What Debezium sends for a large value that an update left alone. */
    private static final String UNAVAILABLE = "__debezium_unavailable_value";

    private static final byte[] UNAVAILABLE_BYTES = UNAVAILABLE.getBytes(StandardCharsets.UTF_8);

    /** Its forms as bytes, and as an array of text, of whole numbers and of UUIDs. */
    private static final List<Object> UNAVAILABLE_FORMS = List.of(
            UNAVAILABLE,
            Base64.getEncoder().encodeToString(UNAVAILABLE_BYTES),
            List.of(UNAVAILABLE),
            IntStream.range(0, UNAVAILABLE_BYTES.length)
                    .mapToObj(i -> (int) UNAVAILABLE_BYTES[i])
                    .toList(),
            List.of(UUID.nameUUIDFromBytes(UNAVAILABLE_BYTES).toString()));

    private ConnectValues() {}

    static boolean hasSchema(@Nullable Object json) {
        return json instanceof Map<?, ?> object
                && object.size() == 2
                && object.containsKey("schema")
                && object.containsKey("payload");
    }

    /** Returns the payload, with decimals and times as Java's own, and {@link JsonRows#UNKNOWN} for what was left out. */
    static @Nullable Object payloadOf(@Nullable Object json) {
        if (json instanceof Map<?, ?> message && hasSchema(json)) {
            return decode("payload", message.get("payload"), objectOf(message.get("schema")));
        }
        return decode("payload", json, Map.of());
    }

    private static @Nullable Object decode(Object field, @Nullable Object value, Map<?, ?> schema) {
        if (value == null) {
            return null;
        }
        if (UNAVAILABLE_FORMS.contains(value)) {
            return JsonRows.UNKNOWN;
        }
        Object logical = schema.get("name") instanceof String name ? logical(field, name, value, schema) : null;
        if (logical != null) {
            return logical;
        }
        if (value instanceof Map<?, ?> object) {
            return struct(object, schema);
        }
        if (value instanceof List<?> array) {
            List<@Nullable Object> elements = new ArrayList<>(array.size());
            array.forEach(element -> elements.add(decode(field, element, objectOf(schema.get("items")))));
            return elements;
        }
        return value;
    }

    private static Map<Object, @Nullable Object> struct(Map<?, ?> object, Map<?, ?> schema) {
        Map<Object, @Nullable Object> decoded = new LinkedHashMap<>(object);
        if (schema.get("fields") instanceof List<?> fields) {
            for (Object declared : fields) {
                Map<?, ?> field = objectOf(declared);
                decoded.computeIfPresent(field.get("field"), (name, value) -> decode(name, value, field));
            }
        } else {
            decoded.replaceAll((name, value) -> decode(name, value, Map.of()));
        }
        return decoded;
    }

    /** Returns null for a type whose JSON needs no decoding. */
    private static @Nullable Object logical(Object field, String type, Object value, Map<?, ?> schema) {
        try {
            return switch (type) {
                case "org.apache.kafka.connect.data.Decimal" ->
                    value instanceof String bytes
                            ? decimal(bytes, objectOf(schema.get("parameters")).get("scale"))
                            : value;
                case "io.debezium.data.VariableScaleDecimal" ->
                    decimal(objectOf(value).get("value"), objectOf(value).get("scale"));
                case "io.debezium.time.Date", "org.apache.kafka.connect.data.Date" ->
                    LocalDate.ofEpochDay(whole(value));
                case "io.debezium.time.Timestamp", "org.apache.kafka.connect.data.Timestamp" ->
                    dateTime(value, ChronoUnit.MILLIS);
                case "io.debezium.time.MicroTimestamp" -> dateTime(value, ChronoUnit.MICROS);
                case "io.debezium.time.NanoTimestamp" -> dateTime(value, ChronoUnit.NANOS);
                case "io.debezium.time.Time", "org.apache.kafka.connect.data.Time" -> time(value, ChronoUnit.MILLIS);
                case "io.debezium.time.MicroTime" -> time(value, ChronoUnit.MICROS);
                case "io.debezium.time.NanoTime" -> time(value, ChronoUnit.NANOS);
                case "io.debezium.time.MicroDuration" -> Duration.of(whole(value), ChronoUnit.MICROS);
                case "io.debezium.time.NanoDuration" -> Duration.ofNanos(whole(value));
                default -> null;
            };
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new ColqlException(
                    ErrorCode.INVALID_SOURCE, null, String.valueOf(field), "is not the " + type + " of its schema", e);
        }
    }

    private static BigDecimal decimal(@Nullable Object base64, @Nullable Object scale) {
        if (!(base64 instanceof String bytes)) {
            throw new IllegalArgumentException("no Base64");
        }
        return new BigDecimal(
                new BigInteger(Base64.getDecoder().decode(bytes)), Integer.parseInt(String.valueOf(scale)));
    }

    /** The database's type has no zone: Debezium counts from 1970 as if it were UTC. */
    private static Object dateTime(Object value, ChronoUnit unit) {
        return LocalDate.EPOCH.atStartOfDay().plus(whole(value), unit);
    }

    private static Object time(Object value, ChronoUnit unit) {
        Duration length = Duration.of(whole(value), unit);
        // PostgreSQL has 24:00, and MySQL much more. It stays a duration, which a column of times refuses.
        return length.isNegative() || length.toDays() > 0 ? length : LocalTime.MIDNIGHT.plus(length);
    }

    private static long whole(Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        }
        throw new IllegalArgumentException("no whole number");
    }

    private static Map<?, ?> objectOf(@Nullable Object json) {
        return json instanceof Map<?, ?> object ? object : Map.of();
    }
}
