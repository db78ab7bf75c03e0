package io.colql.internal.json;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.BadRequestException;
import io.colql.internal.util.Messages;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a client sent into values for some of a table's columns. Unlike a feed's message, it is meant for this
 * table, so each name must be a column's, to the letter.
 */
public final class JsonBodies {
    private static final @Nullable JsonReader READER = JsonReader.find();

    private JsonBodies() {}

    /** Parses a JSON object. */
    public static Row parse(Shape<?> shape, String json) {
        Arguments.present(json, "JSON");
        if (READER == null) {
            throw invalid(shape, "parsing JSON needs jackson-databind, of version 2 or 3", null);
        }
        Object parsed;
        try {
            parsed = READER.read(json.getBytes(StandardCharsets.UTF_8));
        } catch (ColqlException e) {
            throw new BadRequestException(invalid(shape, "the text is not valid JSON", e.getCause()));
        }
        if (!(parsed instanceof Map<?, ?> object) || object.isEmpty()) {
            throw new BadRequestException(invalid(shape, "expected a JSON object with one or more columns", null));
        }
        return convert(shape, object);
    }

    /** Converts an object that is parsed already. A value of its column's own class passes. */
    public static Row convert(Shape<?> shape, Map<?, ?> object) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        try {
            collect(shape, "", object, values);
        } catch (ColqlException e) {
            throw new BadRequestException(e);
        }
        return Row.of(values);
    }

    private static void collect(Shape<?> shape, String prefix, Map<?, ?> object, Map<String, @Nullable Object> values) {
        object.forEach((name, value) -> {
            String path = prefix + name;
            if (shape.hasColumn(path) || value == null) {
                shape.columnsUnder(path).forEach(column -> set(shape, column, value, values));
            } else if (value instanceof Map<?, ?> inner && !inner.isEmpty()) {
                collect(shape, path + ".", inner, values);
            } else if (shape.hasPath(path)) {
                throw Messages.refusal(
                        ErrorCode.TYPE_MISMATCH, shape.table(), path, "an object with fields, or null", value);
            } else {
                throw Messages.unknownColumn(shape.table(), path, shape.schema().names());
            }
        });
    }

    private static void set(
            Shape<?> shape, StoredColumn column, @Nullable Object json, Map<String, @Nullable Object> values) {
        if (values.containsKey(column.name())) {
            throw column.codec().failure(ErrorCode.INVALID_ARGUMENT, "expected one value, got two");
        }
        Object value = null;
        if (json == null) {
            column.codec().checkNullable();
        } else {
            // Text is not checked on its way here, as a feed leaves that to the write.
            value = column.codec().convert(valueOf(shape, column, json));
            // Only its converter knows whether a stored value stands for anything.
            column.toComponent(value);
        }
        values.put(column.name(), value);
    }

    private static Object valueOf(Shape<?> shape, StoredColumn column, Object json) {
        try {
            return new JsonValues(shape.table(), column.name(), column.type(), null).convert(json);
        } catch (ColqlException e) {
            if (e.code() != ErrorCode.INVALID_SOURCE) {
                throw e;
            }
            // That refusal asks for a source's zone, which a client cannot set.
            String expected = switch (column.type().kind()) {
                case TIMESTAMP, OFFSET_DATETIME -> "a time with an offset, such as Z or +01:00";
                default -> "a local date or time, without an offset";
            };
            throw Messages.refusal(ErrorCode.TYPE_MISMATCH, shape.table(), column.name(), expected, json);
        }
    }

    private static ColqlException invalid(Shape<?> shape, String detail, @Nullable Throwable cause) {
        return new ColqlException(ErrorCode.INVALID_ARGUMENT, shape.table(), null, detail, cause);
    }
}
