package io.colql.bench;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.Row;
import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** An in-memory DuckDB database on every core. It prepares each statement once, and throws unchecked. */
final class DuckDb implements AutoCloseable {
    private static final int MOST_ENUM_VALUES = 50;

    private final DuckDBConnection connection =
            unchecked(() -> DriverManager.getConnection("jdbc:duckdb:").unwrap(DuckDBConnection.class));
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    interface Reader<R> {
        R read(ResultSet row) throws SQLException;
    }

    interface Writer {
        void write(DuckDBAppender appender, int row) throws SQLException;
    }

    private interface Call<R> {
        R call() throws SQLException;
    }

    /** Returns the type of a closed set of plain words. */
    static String enumOf(List<?> values) {
        return values.stream().map(String::valueOf).collect(Collectors.joining("', '", "ENUM ('", "')"));
    }

    void execute(String sql) {
        unchecked(() -> {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        });
    }

    void append(String table, int rows, Writer writer) {
        unchecked(() -> {
            try (DuckDBAppender appender = connection.createAppender(table)) {
                for (int row = 0; row < rows; row++) {
                    writer.write(appender.beginRow(), row);
                    appender.endRow();
                }
                return rows;
            }
        });
    }

    /** Copies a table of numbers, times, UUIDs and text, with its key if that is one column. Text of few values is an enum. */
    void copy(ColTable<?> table) {
        StringJoiner columns = new StringJoiner(", ", "create table " + table.name() + " (", ")");
        table.schema()
                .columns()
                .forEach((name, type) -> columns.add(name + " " + typeOf(table, name, type)
                        + (table.key().equals(List.of(name)) ? " primary key" : "")));
        execute(columns.toString());
        Iterator<Row> rows = table.query().asRows().iterator();
        append(table.name(), (int) table.size(), (appender, unused) -> {
            for (Object value : rows.next().values()) {
                if (value instanceof Integer number) {
                    appender.append(number.intValue());
                } else if (value instanceof BigDecimal number) {
                    appender.append(number);
                } else if (value instanceof LocalDate date) {
                    appender.append(date);
                } else if (value instanceof Long number) {
                    appender.append(number.longValue());
                } else if (value instanceof Double number) {
                    appender.append(number.doubleValue());
                } else if (value instanceof UUID id) {
                    appender.append(id);
                } else if (value instanceof Instant time) {
                    appender.append(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
                } else if (value == null) {
                    appender.appendNull();
                } else {
                    appender.append(value.toString());
                }
            }
        });
    }

    private static String typeOf(ColTable<?> table, String column, ColumnType type) {
        return switch (type.kind()) {
            case STRING -> typeOfText(table, column);
            case DICTIONARY -> enumOf(type.values());
            case DECIMAL -> "decimal(15, " + type.scale() + ")";
            case FLOAT64 -> "double";
            case TIMESTAMP -> "timestamp";
            default -> type.toString().replace("?", "");
        };
    }

    private static String typeOfText(ColTable<?> table, String column) {
        boolean repeats =
                table.query().countDistinct(column) <= Math.min(MOST_ENUM_VALUES, table.size() / MOST_ENUM_VALUES);
        return repeats
                ? enumOf(table.query().distinct(column).stream()
                        .map(String::valueOf)
                        .sorted()
                        .toList())
                : "varchar";
    }

    <R> List<R> list(String sql, Reader<R> reader, Object... parameters) {
        return unchecked(() -> {
            try (ResultSet result = bind(sql, parameters).executeQuery()) {
                List<R> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(reader.read(result));
                }
                return rows;
            }
        });
    }

    double number(String sql, Object... parameters) {
        return list(sql, row -> row.getDouble(1), parameters).get(0);
    }

    long update(String sql, Object... parameters) {
        return unchecked(() -> bind(sql, parameters).executeLargeUpdate());
    }

    private PreparedStatement bind(String sql, Object[] parameters) throws SQLException {
        PreparedStatement statement =
                prepared.computeIfAbsent(sql, key -> unchecked(() -> connection.prepareStatement(key)));
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    @Override
    public void close() {
        unchecked(() -> {
            connection.close();
            return this;
        });
    }

    private static <R> R unchecked(Call<R> call) {
        try {
            return call.call();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
