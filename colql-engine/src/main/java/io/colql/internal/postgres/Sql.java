package io.colql.internal.postgres;

import io.colql.internal.jdbc.PostgresText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.replication.LogSequenceNumber;

/** A connection, mostly one of the feed's own. */
final class Sql implements AutoCloseable {
    @FunctionalInterface
    interface RowReader<R> {
        R read(ResultSet row) throws SQLException;
    }

    /**
     * All connections must format a value alike, and outlast a long load. Row security becomes an error, since the stream
     * would bypass it. A commit must reach the log at once for the stream to see it.
     */
    private static final String SETTINGS = PostgresText.SETTINGS.entrySet().stream()
                    .map(setting -> "set " + setting.getKey() + " = '" + setting.getValue() + "';")
                    .collect(Collectors.joining())
            + """
            set timezone = 'UTC'; set row_security = off; set synchronous_commit = local; set statement_timeout = 0;
            set idle_in_transaction_session_timeout = 0; set jit = off; set default_transaction_isolation = 'read committed';
            set default_transaction_read_only = off; set quote_all_identifiers = off;
            select set_config(name, '0', false) from pg_settings where name in ('idle_session_timeout', 'transaction_timeout')""";

    /** A longer silence of the server's counts as a break. Waits for locks end sooner, with an error that says why. */
    private static final int TIMEOUT_SECONDS = 25;

    private static final String LOCK_TIMEOUT = """
            ; select set_config('lock_timeout', '20s', false) from pg_settings
            where name = 'lock_timeout' and setting::int not between 1 and 20000""";

    /** The questions to the catalog are the same for every table, and take longer to plan than to answer. */
    private static final String PLAN_ONCE = "; set plan_cache_mode = force_generic_plan";

    private static final String SLOT_LOCK_TIMEOUT =
            "; select set_config('lock_timeout', '30s', false) where current_setting('lock_timeout') = '0'";

    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Connection connection;

    Sql(Connection connection) {
        this.connection = connection;
    }

    static Sql connect(Login login) throws SQLException {
        return connect(login, "binaryTransfer=false&prepareThreshold=1", LOCK_TIMEOUT + PLAN_ONCE);
    }

    static Sql connectForReplication(Login login) throws SQLException {
        return connect(
                login, "replication=database&assumeMinServerVersion=10&preferQueryMode=simple", SLOT_LOCK_TIMEOUT);
    }

    private static Sql connect(Login login, String parameters, String lockTimeout) throws SQLException {
        String url = login.url(parameters + "&readOnly=false&tcpKeepAlive=true&socketTimeout=" + TIMEOUT_SECONDS);
        Sql sql = new Sql(new Driver().connect(url, login.properties()));
        try {
            sql.execute(SETTINGS + lockTimeout);
            return sql;
        } catch (SQLException | RuntimeException e) {
            sql.close();
            throw e;
        }
    }

    Connection connection() {
        return connection;
    }

    int majorVersion() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }

    /** Sets how long a read waits for the server. */
    void timeOutAfter(Duration silence) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, (int) silence.toMillis());
    }

    void execute(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.execute();
        }
    }

    <R> List<R> list(String sql, RowReader<R> reader, @Nullable Object... parameters) throws SQLException {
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

    /** Returns a cell that is an array of texts. */
    static List<String> textsAt(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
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

    /** Waits for a few seconds at most while a condition holds, and returns whether it has ended. */
    boolean awaitEndOf(String condition, Object... parameters) throws SQLException {
        long start = System.nanoTime();
        while (holds(condition, parameters)) {
            if (System.nanoTime() - start > LONGEST_WAIT_NANOS) {
                return false;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
        return true;
    }

    /** The stream can bring a commit before other sessions see it: for a moment, or while it waits for a standby. */
    boolean awaitVisible(long transaction) throws SQLException {
        return awaitEndOf("exists (select from pg_locks where transactionid::text = ?::text)", transaction);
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
