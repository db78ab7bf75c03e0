package io.colql.internal.json;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.load.NameIndex;
import io.colql.internal.util.Messages;
import it.unimi.dsi.fastutil.ints.IntList;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns parsed JSON objects into the values of a schema's columns. Thread-safe.
 *
 * <p>A field finds its column as one of a file does: exactly, or else ignoring case and punctuation. An object fills the
 * columns under its path, so {@code {"price": {"amount": 1}}} and {@code {"price_amount": 1}} both set {@code
 * price.amount}. Fields that find no column are left out.
 */
public final class JsonRows {
    /** Stands for a value that the sender did not have. It passes unconverted, for the caller to replace. */
    public enum Gap {
        UNKNOWN,
        /** The sender writes null for both. */
        NULL_OR_UNKNOWN
    }

    /** A value that its sender has encoded. It is decoded only for a column that takes it. */
    @FunctionalInterface
    public interface Encoded {
        Object decode(ColumnType column);
    }

    /** How many names of one object are remembered. A sender may make up new ones without end. */
    private static final int REMEMBERED_NAMES = 4096;

    private static final int REMEMBERED_LENGTH = 256;
    private static final int NO_COLUMN = -1;

    private final String table;
    private final List<String> columns;
    private final NameIndex columnIndex;
    private final NameIndex embeddedIndex;
    private final JsonValues[] converters;
    private final Level top = new Level("");

    /** The zone relates times without an offset to instants; without one, such a time is refused. */
    public JsonRows(String table, Schema schema, @Nullable ZoneId zone) {
        this.table = table;
        this.columns = schema.names();
        this.columnIndex = new NameIndex(columns);
        this.embeddedIndex = new NameIndex(embeddedPaths(columns));
        this.converters = columns.stream()
                .map(column -> new JsonValues(table, column, schema.type(column), zone))
                .toArray(JsonValues[]::new);
    }

    private static List<String> embeddedPaths(List<String> columns) {
        Set<String> paths = new LinkedHashSet<>();
        for (String column : columns) {
            for (int dot = column.indexOf('.'); dot >= 0; dot = column.indexOf('.', dot + 1)) {
                paths.add(column.substring(0, dot));
            }
        }
        return new ArrayList<>(paths);
    }

    /**
     * Returns a value for each column, in order: null where the object has none, which the table may still refuse.
     *
     * @throws ColqlException if a column cannot hold its value, or the fields are ambiguous or all strange
     */
    public @Nullable Object[] values(Map<?, ?> object) {
        @Nullable Object[] values = new Object[converters.length];
        if (!top.collect(object, values, new Field[converters.length]) && !object.isEmpty()) {
            throw new ColqlException(
                    ErrorCode.SCHEMA_MISMATCH,
                    table,
                    null,
                    "no field of the object fits a column; they are " + Messages.list(columns),
                    null);
        }
        for (int column = 0; column < values.length; column++) {
            values[column] = value(column, values[column]);
        }
        return values;
    }

    /** Returns one JSON value as that of the column with this number. */
    public @Nullable Object value(int column, @Nullable Object json) {
        return json == null || json instanceof Gap ? json : converters[column].convert(json);
    }

    /**
     * Where a field's value goes.
     *
     * @param exact whether its path is the column's name to the letter
     * @param embedded the fields inside it, if columns lie under its path
     */
    private record Field(
            String path,
            int column,
            boolean exact,
            @Nullable Level embedded) {}

    /** The fields of the objects at one path. */
    private final class Level {
        private final String prefix;
        private final Map<Object, Field> fields = new ConcurrentHashMap<>();

        Level(String prefix) {
            this.prefix = prefix;
        }

        /** Returns whether any field is known. */
        boolean collect(Map<?, ?> object, @Nullable Object[] values, @Nullable Field[] setBy) {
            boolean known = false;
            for (Map.Entry<?, ?> entry : object.entrySet()) {
                Field field = field(entry.getKey());
                Object value = entry.getValue();
                known |= field.column != NO_COLUMN || field.embedded != null;
                if (field.embedded != null && value instanceof Map<?, ?> inner) {
                    field.embedded.collect(inner, values, setBy);
                } else if (field.column != NO_COLUMN) {
                    if (wins(field, setBy[field.column])) {
                        values[field.column] = value;
                        setBy[field.column] = field;
                    }
                } else if (field.embedded != null && value != null) {
                    throw Messages.refusal(ErrorCode.TYPE_MISMATCH, table, field.path, "an object, or null", value);
                }
            }
            return known;
        }

        private boolean wins(Field field, @Nullable Field earlier) {
            if (earlier != null && earlier.exact == field.exact) {
                throw new ColqlException(
                        ErrorCode.SCHEMA_MISMATCH,
                        table,
                        columns.get(field.column),
                        "two fields fit it: " + Messages.list(List.of(earlier.path, field.path)),
                        null);
            }
            return earlier == null || field.exact;
        }

        private Field field(Object name) {
            Field field = fields.get(name);
            if (field == null) {
                field = resolve(prefix + name);
                if (fields.size() < REMEMBERED_NAMES && field.path.length() <= REMEMBERED_LENGTH) {
                    fields.put(name, field);
                }
            }
            return field;
        }

        private Field resolve(String path) {
            IntList found = columnIndex.find(path);
            if (found.size() > 1) {
                List<String> names = found.intStream().mapToObj(columns::get).toList();
                throw new ColqlException(
                        ErrorCode.SCHEMA_MISMATCH,
                        table,
                        names.get(0),
                        "the field " + Messages.describe(path) + " fits several columns: " + Messages.list(names),
                        null);
            }
            int column = found.isEmpty() ? NO_COLUMN : found.getInt(0);
            Level embedded = embeddedIndex.find(path).isEmpty() ? null : new Level(path + ".");
            return new Field(
                    path, column, column != NO_COLUMN && columns.get(column).equals(path), embedded);
        }
    }
}
