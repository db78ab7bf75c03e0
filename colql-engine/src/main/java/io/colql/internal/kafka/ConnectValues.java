package io.colql.internal.kafka;

import static io.colql.internal.kafka.ConnectTypes.VARIABLE_SCALE_DECIMAL;
import static io.colql.internal.kafka.ConnectTypes.objectOf;

import io.colql.internal.json.JsonRows.Encoded;
import io.colql.internal.json.JsonRows.Gap;
import java.nio.charset.StandardCharsets;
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

    /** Its forms as bytes, as an hstore in text and as a map, and as an array of text, of whole numbers and of UUIDs. */
    private static final List<Object> UNAVAILABLE_FORMS = List.of(
            UNAVAILABLE,
            Base64.getEncoder().encodeToString(UNAVAILABLE_BYTES),
            "{\"" + UNAVAILABLE + "\":\"" + UNAVAILABLE + "\"}",
            Map.of(UNAVAILABLE, UNAVAILABLE),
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

    /** Returns the payload, with {@link Encoded} values, and a {@link Gap} for what was left out. */
    static @Nullable Object payloadOf(@Nullable Object json) {
        if (json instanceof Map<?, ?> message && hasSchema(json)) {
            return decode(message.get("payload"), objectOf(message.get("schema")));
        }
        return decode(json, Map.of());
    }

    private static @Nullable Object decode(@Nullable Object value, Map<?, ?> schema) {
        if (value == null) {
            return lacksPlaceholder(schema) ? Gap.NULL_OR_UNKNOWN : null;
        } else if (UNAVAILABLE_FORMS.contains(value)) {
            return Gap.UNKNOWN;
        } else if (value instanceof Map<?, ?> object && !VARIABLE_SCALE_DECIMAL.equals(schema.get("name"))) {
            return struct(object, schema);
        }
        boolean encoded = schema.containsKey("name") || schema.containsKey("parameters") || schema.containsKey("items");
        return encoded ? (Encoded) column -> ConnectTypes.decode(value, schema, column) : value;
    }

    /** Returns whether a field is an array for which Debezium has no way to say "unchanged". */
    private static boolean lacksPlaceholder(Map<?, ?> schema) {
        return schema.get("items") instanceof Map<?, ?> items
                && ("io.debezium.data.Enum".equals(items.get("name"))
                        || !List.of("string", "int32", "int64").contains(String.valueOf(items.get("type"))));
    }

    private static Map<Object, @Nullable Object> struct(Map<?, ?> object, Map<?, ?> schema) {
        Map<Object, @Nullable Object> decoded = new LinkedHashMap<>(object);
        if (schema.get("fields") instanceof List<?> fields) {
            for (Object declared : fields) {
                Map<?, ?> field = objectOf(declared);
                Object name = field.get("field");
                if (object.containsKey(name)) {
                    decoded.put(name, decode(object.get(name), field));
                }
            }
        } else {
            decoded.replaceAll((name, value) -> decode(value, Map.of()));
        }
        return decoded;
    }
}
