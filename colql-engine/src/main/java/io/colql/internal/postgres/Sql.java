package io.colql.internal.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.Driver;
import org.postgresql.replication.LogSequenceNumber;

/** One of the feed's own connections. */
final class Sql implements AutoCloseable {
    @FunctionalInterface
    interface RowReader<R> {
        R read(ResultSet row) throws SQLException;
    }

    /**
     * Both connections must word a value alike, and outlast a long load. Row security becomes an error, since the stream
     * would bypass it. A commit must reach the log at once for the stream to see it.
     */
    private static final String SETTINGS = """
            set timezone = 'UTC'; set row_security = off; set synchronous_commit = local; set statement_timeout = 0;
            set idle_in_transaction_session_timeout = 0; set jit = off;
            select set_config(name, '0', false) from pg_settings where name in ('idle_session_timeout', 'transaction_timeout');
            select set_config('lock_timeout', '30s', false) where current_setting('lock_timeout') = '0'""";

    /** Until streaming starts, the server may rightly be silent for long, so this only ends a wait for a lost one. */
    private static final int SETUP_TIMEOUT_SECONDS = 600;

    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Connection connection;

    private Sql(Connection connection) {
        this.connection = connection;
    }

    static Sql connect(Login login) throws SQLException {
        return connect(login, "binaryTransfer=false");
    }

    static Sql connectForReplication(Login login) throws SQLException {
        return connect(login, "replication=database&assumeMinServerVersion=10&preferQueryMode=simple");
    }

    private static Sql connect(Login login, String parameters) throws SQLException {
        String url = login.url(parameters + "&readOnly=false&tcpKeepAlive=true&socketTimeout=60");
        Sql sql = new Sql(new Driver().connect(url, login.properties()));
        try {
            sql.execute(SETTINGS);
            sql.timeOutAfter(SETUP_TIMEOUT_SECONDS);
            return sql;
        } catch (SQLException | RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    Connection connection() {
        return connection;
    }

    /** Sets how long a silence of the server's counts as a break. */
    void timeOutAfter(int seconds) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, (int) TimeUnit.SECONDS.toMillis(seconds));
    }

    void execute(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }

    <R> List<R> list(String sql, RowReader<R> reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            try (ResultSet result = statement.executeQuery()) {
                List<R> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(reader.read(result));
                }
                return rows;
            }
        }
    }

    List<String> texts(String sql, Object... parameters) throws SQLException {
        return list(sql, row -> row.getString(1), parameters);
    }

    String text(String sql, Object... parameters) throws SQLException {
        return texts(sql, parameters).get(0);
    }

    boolean holds(String condition, Object... parameters) throws SQLException {
        return list("select " + condition, row -> row.getBoolean(1), parameters).get(0);
    }

    /**
     * Commits an empty message to the log, and returns its LSN. A stream that has passed that has had every earlier commit.
     * The log's current end would not do, since it leaves out commits that are not synchronous.
     */
    long emitBarrier() throws SQLException {
        return LogSequenceNumber.valueOf(text("select pg_logical_emit_message(true, 'colql', '')"))
                .asLong();
    }

    /** Waits for a few seconds at most while a condition holds. */
    void awaitEndOf(String condition, Object... parameters) throws SQLException {
        long start = System.nanoTime();
        while (holds(condition, parameters)
                && System.nanoTime() - start < LONGEST_WAIT_NANOS
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Cuts the connection, even while another thread waits on it. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException ignored) {
            // It is unusable either way.
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException ignored) {
            // It is unusable either way.
        }
    }
}
