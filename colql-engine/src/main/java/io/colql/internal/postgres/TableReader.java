package io.colql.internal.postgres;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.LoadSettings;
import java.nio.charset.StandardCharsets;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a table's rows by a query, as the application's role: all for a load, or one that a change gives only a part of. */
final class TableReader implements AutoCloseable {
    /** Whether a first load has met a row that the table refuses. The later ones then keep each row's place. */
    private static final class Refusals {
        boolean haveBeenMet;
    }

    private final Login login;
    private final Viewpoint viewpoint;
    private final SourceTable source;
    private final LoadSettings load;
    private final TableSink sink;

    // Guarded by this. It lets go of the connections after a load, and keeps them once it has had to fetch a row.
    private Connections.@Nullable Lease lease;
    private boolean closed;

    TableReader(
            Login login,
            Viewpoint viewpoint,
            SourceTable source,
            LoadSettings load,
            TableSink sink,
            Connections.Lease lease) {
        this.login = login;
        this.viewpoint = viewpoint;
        this.source = source;
        this.load = load;
        this.sink = sink;
        this.lease = lease;
    }

    /** Gives the table the rows of an exported snapshot. */
    void loadAll(String snapshot, DefinitionWatch definition) throws SQLException, InterruptedException {
        Refusals refusals = sink.memory(Refusals.class, Refusals::new);
        if (refusals.haveBeenMet || !sink.takesRowsWhole()) {
            inSnapshot(snapshot, definition, rows -> {
                sink.beginReload();
                rows.readIntoReload();
                return rows;
            });
            sink.finishReload(null);
            return;
        }
        try {
            sink.replaceRows(inSnapshot(snapshot, definition, CopiedRows::readWhole));
        } catch (ReloadNeeded | CancellationException notAboutARow) {
            throw notAboutARow;
        } catch (RuntimeException refusal) {
            refusals.haveBeenMet = true;
            throw new ReloadNeeded("a row was refused, and a slower load can tell which");
        }
    }

    @FunctionalInterface
    private interface Reading<R> {
        R of(CopiedRows rows) throws SQLException;
    }

    private <R> R inSnapshot(String snapshot, DefinitionWatch definition, Reading<R> reading)
            throws SQLException, InterruptedException {
        Connections.Lease connections = lease();
        connections.closeWith(sink);
        R result = connections.use(sql -> {
            sink.activity("loading");
            viewpoint.applyTo(sql);
            sql.connection().setAutoCommit(false);
            sql.execute("set transaction isolation level repeatable read, read only");
            sql.execute("set transaction snapshot '" + snapshot + "'");
            definition.checkSnapshot(sql);
            R rows = reading.of(new CopiedRows(sql, source, load, sink));
            sql.connection().rollback();
            sql.connection().setAutoCommit(true);
            // To an older snapshot, a table that has been rewritten meanwhile looks empty.
            definition.check(sql);
            return rows;
        });
        release();
        return result;
    }

    /**
     * Returns the present values of a row, in the order of the source's columns and as the stream words them, or null
     * if it is gone.
     *
     * @param key as the stream words it
     */
    byte @Nullable [][] fetch(byte[][] key) {
        String query = source.key().stream()
                .map(column -> Sql.identifier(column) + " = ?")
                .collect(Collectors.joining(" and ", source.select() + " where ", ""));
        try {
            return lease().use(sql -> {
                        viewpoint.applyTo(sql);
                        try (PreparedStatement statement = sql.connection().prepareStatement(query)) {
                            for (int part = 0; part < key.length; part++) {
                                statement.setObject(
                                        part + 1, new String(key[part], StandardCharsets.UTF_8), Types.OTHER);
                            }
                            try (ResultSet result = statement.executeQuery()) {
                                return result.next() ? valuesOf(result) : NO_ROW;
                            }
                        }
                    })
                    .values();
        } catch (SQLException e) {
            throw new ColqlException(ErrorCode.IO_ERROR, sink.table(), null, "a row could not be fetched", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The run has ended");
        }
    }

    private record Fetched(byte @Nullable [][] values) {}

    private static final Fetched NO_ROW = new Fetched(null);

    private Fetched valuesOf(ResultSet result) throws SQLException {
        byte[][] values = new byte[source.columns().size()][];
        for (int column = 0; column < values.length; column++) {
            String text = result.getString(column + 1);
            if (text != null) {
                values[column] = text.getBytes(StandardCharsets.UTF_8);
            }
        }
        return new Fetched(values);
    }

    private synchronized Connections.Lease lease() throws SQLException {
        if (closed) {
            throw new SQLException("The run has ended", "08003");
        } else if (lease == null) {
            lease = Connections.lease(login);
        }
        return lease;
    }

    private synchronized void release() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        release();
    }
}
