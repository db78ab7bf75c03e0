package io.colql.internal.jdbc;

import io.colql.ColumnType;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A column of a query's result.
 *
 * @param index its JDBC index, from 1
 * @param typeName the driver's name for its type
 */
record SqlColumn(int index, String name, String typeName, boolean isArray, Mapping mapping) {
    /** Returns the name of its type in lower case. */
    String sqlType() {
        return sqlType(typeName);
    }

    static String sqlType(String typeName) {
        return typeName.strip().toLowerCase(Locale.ROOT);
    }

    /**
     * How a SQL type is loaded.
     *
     * @param type the type to infer, unless there is a survey
     * @param reader null if no column holds the SQL type
     */
    record Mapping(
            ColumnType type,
            @Nullable CellReader reader,
            @Nullable Supplier<Survey> survey) {

        static final Mapping TEXT = of(ColumnType.STRING, CellReader.TEXT);
        static final Mapping BINARY = new Mapping(ColumnType.STRING, null, null);

        static Mapping of(ColumnType type, CellReader reader) {
            return new Mapping(type, reader, null);
        }
    }
}
