package io.colql.internal.json;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.BadRequestException;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Messages;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a client sent into values for some of a table's columns. Unlike a feed's message, it is meant for this
 * table, so each name must be a column's, to the letter.
 */
public final class JsonBodies {
    private static final @Nullable JsonReader READER = JsonReader.find();

    /** Room for the largest cell. The parser holds a text several times over. */
    private static final int MAX_BYTES = 10 << 20;

    private JsonBodies() {}

    /** Parses a JSON object that may set any column outside the table's key. */
    public static Row parse(Shape<?> shape, String json) {
        return parse(
                shape,
                json,
                shape.columns().stream().filter(column -> !shape.key().contains(column)));
    }

    /** Parses a JSON object that may set these columns, or those of these embedded records. */
    public static Row parse(Shape<?> shape, String json, List<String> settable) {
        return parse(shape, json, settable.stream().flatMap(name -> shape.columnsUnder(name).stream()));
    }

    private static Row parse(Shape<?> shape, String json, Stream<StoredColumn> settable) {
        List<String> allowed = settable.map(StoredColumn::name).toList();
        return convert(shape, read(shape, json), allowed);
    }

    private static Map<?, ?> read(Shape<?> shape, String json) {
        Arguments.present(json, "JSON");
        if (READER == null) {
            throw invalid(shape, "parsing JSON needs jackson-databind, of version 2 or 3", null);
        }
        Object parsed;
        try {
            Limits.check(json.length(), MAX_BYTES, "bytes of JSON", null);
            byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
            Limits.check(bytes.length, MAX_BYTES, "bytes of JSON", null);
            parsed = READER.read(bytes);
        } catch (ColqlException e) {
            throw new BadRequestException(
                    e.code() == ErrorCode.LIMIT_EXCEEDED
                            ? new ColqlException(e.code(), shape.table(), null, e.detail(), null)
                            : invalid(shape, "the text is not valid JSON", e.getCause()));
        }
        if (!(parsed instanceof Map<?, ?> object) || object.isEmpty()) {
            throw new BadRequestException(invalid(shape, "expected a JSON object with one or more columns", null));
        }
        return object;
    }

    /** Converts an object that is parsed already. A value of its column's own class passes. */
    public static Row convert(Shape<?> shape, Map<?, ?> object) {
        return convert(shape, object, shape.schema().names());
    }

    private static Row convert(Shape<?> shape, Map<?, ?> object, List<String> allowed) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        try {
            collect(shape, "", object, allowed, values);
        } catch (ColqlException e) {
            throw new BadRequestException(e);
        }
        return Row.of(values);
    }

    private static void collect(
            Shape<?> shape,
            String prefix,
            Map<?, ?> object,
            List<String> allowed,
            Map<String, @Nullable Object> values) {
        object.forEach((name, value) -> {
            String path = prefix + name;
            if (!shape.hasColumn(path) && value instanceof Map<?, ?> inner && !inner.isEmpty()) {
                collect(shape, path + ".", inner, allowed, values);
            } else if (!shape.hasPath(path)) {
                throw Messages.unknownColumn(shape.table(), path, allowed);
            } else if (!shape.hasColumn(path) && value != null) {
                throw Messages.refusal(
                        ErrorCode.TYPE_MISMATCH, shape.table(), path, "an object with fields, or null", value);
            } else {
                for (StoredColumn column : shape.columnsUnder(path)) {
                    if (!allowed.contains(column.name())) {
                        String detail = "cannot be set here; the columns that can are " + Messages.list(allowed);
                        throw column.codec().failure(ErrorCode.INVALID_COLUMN, detail);
                    }
                    set(shape, column, value, values);
                }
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
            if (e.code() != ErrorCode.INVALID_SOURCE || column.type().kind() == ColumnType.Kind.DURATION) {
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
