package io.colql.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.internal.feed.ReloadNeeded;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a row by its key, for a change that leaves out large values of a row that the table lacks. All tables of the
 * database wait meanwhile, so if that is not quick, this table reloads instead.
 */
final class RowFetcher implements AutoCloseable {
    private static final int MOST_IN_A_COMMIT = 500;
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(2);

    private final Login login;
    private final Viewpoint viewpoint;
    private final SourceTable source;
    private final String query;

    /** Made on first need, and then kept. */
    private volatile @Nullable Sql connection;

    private volatile boolean closed;
    private long visibleTransaction = -1;
    private int fetches;

    RowFetcher(Login login, Viewpoint viewpoint, SourceTable source) {
        this.login = login;
        this.viewpoint = viewpoint;
        this.source = source;
        this.query = source.key().stream()
                .map(column -> Sql.identifier(column) + " = ?")
                .collect(Collectors.joining(" and ", source.select() + " where ", ""));
    }

    /**
     * Returns a row's present values as the stream would give them, in the order of the source's columns; or null if
     * the row is gone.
     *
     * @param transaction the id of the one that made the change, which other sessions may not see yet
     */
    byte @Nullable [][] fetch(byte[][] key, long transaction) {
        if (++fetches > MOST_IN_A_COMMIT) {
            throw new ReloadNeeded("many rows came in without their large values");
        }
        try {
            Sql sql = connect();
            if (transaction != visibleTransaction && !sql.awaitVisible(transaction)) {
                throw new ReloadNeeded("a transaction cannot be seen yet");
            }
            visibleTransaction = transaction;
            try (PreparedStatement statement = sql.connection().prepareStatement(query)) {
                for (int part = 0; part < key.length; part++) {
                    statement.setObject(part + 1, new String(key[part], UTF_8), Types.OTHER);
                }
                try (ResultSet result = statement.executeQuery()) {
                    return result.next() ? valuesOf(result) : null;
                }
            }
        } catch (SQLException e) {
            throw new ReloadNeeded("a row's large values could not be fetched (SQL state " + e.getSQLState() + ")");
        }
    }

    void committed() {
        fetches = 0;
    }

    private Sql connect() throws SQLException {
        Sql sql = connection;
        if (sql == null) {
            sql = Sql.connect(login);
            connection = sql;
            if (closed) {
                close();
            }
            sql.timeOutAfter(LONGEST_SILENCE);
            sql.execute("set lock_timeout = '200ms'");
            viewpoint.applyTo(sql);
        }
        return sql;
    }

    private byte[][] valuesOf(ResultSet result) throws SQLException {
        byte[][] values = new byte[source.columns().size()][];
        for (int column = 0; column < values.length; column++) {
            String text = result.getString(column + 1);
            if (text != null) {
                values[column] = text.getBytes(UTF_8);
            }
        }
        return values;
    }

    @Override
    public void close() {
        closed = true;
        Sql sql = connection;
        if (sql != null) {
            sql.abort();
        }
    }
}
