package io.colql;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The table {@code t} in a private H2 database. Its extra column {@code seq} keeps the order of insertion. */
final class Oracle implements AutoCloseable {
    interface Reader<R> {
        R read(ResultSet row) throws SQLException;
    }

    /** H2 found a second row with one key. */
    static final class DuplicateKey extends RuntimeException {}

    private final List<RandomColumn> columns;
    private final Connection connection;
    private long nextSeq;

    Oracle(List<RandomColumn> columns, List<RandomColumn> key) throws SQLException {
        this.columns = columns;
        this.connection = DriverManager.getConnection("jdbc:h2:mem:");
        String definitions =
                columns.stream().map(c -> c.name + " " + c.sqlType()).collect(joining(", "));
        List<String> unique = new ArrayList<>();
        for (RandomColumn part : key) {
            if (part.type.kind() == ColumnType.Kind.OFFSET_DATETIME) {
                // H2's index keeps a time's old offset when a row changes only that, and an ordered read shows it.
                definitions += ", %s_utc %s invisible generated always as (%1$s at time zone 'UTC')"
                        .formatted(part.name, part.sqlType());
                unique.add(part.name + "_utc");
            } else {
                unique.add(part.name);
            }
        }
        execute("create table t (" + definitions + ", seq bigint primary key, unique (" + String.join(", ", unique)
                + "))");
        connection.setAutoCommit(false);
    }

    long execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    <R> List<R> query(String sql, Reader<R> reader) {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<R> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    long count(String select) {
        return query("select count(*) from (" + select + ")", row -> row.getLong(1))
                .get(0);
    }

    /** Runs a select that starts with the table's columns. */
    List<Row> rows(String select) {
        return query(select, this::row);
    }

    long insert(List<Row> rows) {
        Map<Long, Row> numbered = new LinkedHashMap<>();
        rows.forEach(row -> numbered.put(nextSeq++, row));
        return put(numbered);
    }

    /** Replaces each selected row, in its place. All go before any comes back, so two may swap their ids. */
    long update(String select, UnaryOperator<Row> function) {
        Map<Long, Row> changed = new LinkedHashMap<>();
        query(select, result -> changed.put(result.getLong("seq"), function.apply(row(result))));
        delete(select);
        return put(changed);
    }

    long delete(String select) {
        List<Long> doomed = query(select, result -> result.getLong("seq"));
        try (PreparedStatement statement = connection.prepareStatement("delete from t where seq = ?")) {
            for (long seq : doomed) {
                statement.setLong(1, seq);
                statement.executeUpdate();
            }
            return doomed.size();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private long put(Map<Long, Row> rows) {
        String sql = "insert into t values (" + "?, ".repeat(columns.size()) + "?)";
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (Map.Entry<Long, Row> entry : rows.entrySet()) {
                int index = 1;
                for (RandomColumn column : columns) {
                    statement.setObject(index++, column.toSql(entry.getValue().get(column.name)));
                }
                statement.setLong(index, entry.getKey());
                statement.executeUpdate();
            }
            return rows.size();
        } catch (SQLIntegrityConstraintViolationException e) {
            throw new DuplicateKey();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Row row(ResultSet result) throws SQLException {
        Map<String, Object> values = new LinkedHashMap<>();
        for (RandomColumn column : columns) {
            values.put(column.name, column.read(result, values.size() + 1));
        }
        return Row.of(values);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
