package io.colql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.stream.Stream;

/** A SQL database that holds the same rows as some tables, and whose answers theirs are held to. */
final class SqlTwin implements AutoCloseable {
    private final Connection database;

    private interface Step {
        void run() throws SQLException;
    }

    SqlTwin(String url) throws SQLException {
        this.database = DriverManager.getConnection(url);
    }

    /** Creates a table of columns such as {@code id int32, note string?}, and returns their schema. */
    Schema create(String name, String columns) {
        Schema.Builder builder = Schema.builder();
        for (String column : columns.split(", ", -1)) {
            builder.column(column.split(" ", -1)[0], ColumnType.parse(column.split(" ", -1)[1]));
        }
        String types = columns.replace("?", "")
                .replaceAll("int\\d+", "bigint")
                .replace("decimal(", "decimal(18, ")
                .replace("float64", "double")
                .replace("string", "varchar")
                .replace("timestamp", "timestamp(9) with time zone");
        execute("create table " + name + "(" + types + ")");
        return builder.build();
    }

    void execute(String sql) {
        unchecked(sql, () -> database.createStatement().execute(sql));
    }

    void insert(String table, Row row) {
        String sql = "insert into %s (%s) values (?%s)"
                .formatted(table, String.join(", ", row.keySet()), ", ?".repeat(row.size() - 1));
        unchecked(sql, () -> {
            try (PreparedStatement insert = database.prepareStatement(sql)) {
                int column = 1;
                for (Object value : row.values()) {
                    insert.setObject(column++, value);
                }
                insert.execute();
            }
        });
    }

    /** Asserts that a query gives these rows, in this order. */
    void assertSame(Stream<? extends Collection<?>> rows, String sql) {
        unchecked(sql, () -> {
            try (ResultSet expected = database.createStatement().executeQuery(sql)) {
                for (Collection<?> row : rows.toList()) {
                    assertThat(expected.next()).as(sql).isTrue();
                    int column = 1;
                    for (Object value : row) {
                        assertSame(value, expected, column++, sql);
                    }
                }
                assertThat(expected.next()).as(sql).isFalse();
            }
        });
    }

    private static void assertSame(Object value, ResultSet expected, int column, String sql) throws SQLException {
        if (value == null || expected.getObject(column) == null) {
            assertThat(value).as(sql).isEqualTo(expected.getObject(column));
        } else if (value instanceof Double number) {
            assertThat(number).as(sql).isCloseTo(expected.getDouble(column), within(1e-9 * (1 + Math.abs(number))));
        } else if (value instanceof Duration duration) {
            assertThat(duration).as(sql).isEqualTo(Duration.ofMillis(expected.getLong(column)));
        } else if (value instanceof Number number) {
            assertThat(new BigDecimal(number.toString())).as(sql).isEqualByComparingTo(expected.getBigDecimal(column));
        } else {
            assertThat(value).as(sql).isEqualTo(expected.getObject(column, value.getClass()));
        }
    }

    private static void unchecked(String sql, Step step) {
        try {
            step.run();
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
