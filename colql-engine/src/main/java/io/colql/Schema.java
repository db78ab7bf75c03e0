package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Messages;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The names and types of a table's columns, in order. Names are case-sensitive. */
public final class Schema {
    private final Map<String, ColumnType> columns;
    private final List<String> names;

    private Schema(Map<String, ColumnType> columns) {
        this.columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
        this.names = List.copyOf(columns.keySet());
    }

    /** Starts a schema. */
    public static Builder builder() {
        return new Builder();
    }

    /** Returns the types by column name, in order. */
    @JsonValue
    public Map<String, ColumnType> columns() {
        return columns;
    }

    /** Returns the column names, in order. */
    public List<String> names() {
        return names;
    }

    /**
     * Returns a column's type.
     *
     * @throws ColqlException {@code INVALID_COLUMN}, listing the nearest names
     */
    public ColumnType type(String column) {
        ColumnType type = columns.get(column);
        if (type == null) {
            throw Messages.unknownColumn(null, column, names);
        }
        return type;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schema that && names.equals(that.names) && columns.equals(that.columns);
    }

    @Override
    public int hashCode() {
        return columns.hashCode();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        columns.forEach((name, type) -> text.add(name + " " + type));
        return text.toString();
    }

    /** Collects columns. Not thread-safe. */
    public static final class Builder {
        private final Map<String, ColumnType> columns = new LinkedHashMap<>();

        private Builder() {}

        /** Adds a column whose name is neither blank nor taken. */
        public Builder column(String name, ColumnType type) {
            Arguments.present(type, "type");
            if (Arguments.present(name, "column name").isBlank()) {
                throw new ColqlException(ErrorCode.INVALID_SCHEMA, "a column's name cannot be blank");
            }
            Limits.check(columns.size() + 1, Limits.COLUMNS, "columns", null);
            if (columns.putIfAbsent(name, type) != null) {
                throw new ColqlException(ErrorCode.INVALID_SCHEMA, null, name, "is declared twice", null);
            }
            return this;
        }

        /** Adds a column whose type is {@linkplain ColumnType#parse named}. */
        public Builder column(String name, String type) {
            return column(name, ColumnType.parse(type));
        }

        /** Returns the schema, which needs at least one column. */
        public Schema build() {
            if (columns.isEmpty()) {
                throw new ColqlException(ErrorCode.INVALID_SCHEMA, "a schema needs at least one column");
            }
            return new Schema(columns);
        }
    }
}
