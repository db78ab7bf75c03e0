package io.colql.internal.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A query and how to run it so that its result streams. */
public record JdbcQuery(
        DataSource dataSource, String sql, List<@Nullable Object> parameters, int fetchSize, int timeoutSeconds) {

    /** Work on a statement that is ready to run. */
    @FunctionalInterface
    interface Work<R> {
        R on(PreparedStatement statement) throws SQLException;
    }

    public JdbcQuery withFetchSize(int rows) {
        return new JdbcQuery(dataSource, sql, parameters, rows, timeoutSeconds);
    }

    public JdbcQuery withTimeoutSeconds(int seconds) {
        return new JdbcQuery(dataSource, sql, parameters, fetchSize, seconds);
    }

    /** Hides the SQL and the parameters, which may be secret. */
    @Override
    public String toString() {
        return JdbcRows.NAME;
    }

    <R> R run(Work<R> work) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Streaming streaming = new Streaming(connection);
                PreparedStatement statement = streaming.prepare(sql)) {
            statement.setFetchSize(fetchSize);
            if (timeoutSeconds > 0) {
                statement.setQueryTimeout(timeoutSeconds);
            }
            for (int i = 0; i < parameters.size(); i++) {
                Object value = parameters.get(i);
                statement.setObject(i + 1, value == null ? null : bindable(value));
            }
            return work.on(statement);
        }
    }

    /** JDBC has no mapping for these two, which records are full of. */
    private static Object bindable(Object value) {
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        return value instanceof Enum<?> constant ? constant.name() : value;
    }

    /**
     * Holds a transaction open, without which PostgreSQL ignores the fetch size and sends every row at once. One that
     * is open already belongs to the caller or the pool, and is left to them.
     */
    private static final class Streaming implements AutoCloseable {
        private final Connection connection;
        private final boolean ownsTransaction;

        Streaming(Connection connection) throws SQLException {
            this.connection = connection;
            this.ownsTransaction = connection.getAutoCommit();
            if (ownsTransaction) {
                connection.setAutoCommit(false);
            }
        }

        PreparedStatement prepare(String sql) throws SQLException {
            return connection.prepareStatement(sql);
        }

        @Override
        public void close() throws SQLException {
            if (ownsTransaction) {
                try {
                    connection.rollback();
                } finally {
                    connection.setAutoCommit(true);
                }
            }
        }
    }
}
