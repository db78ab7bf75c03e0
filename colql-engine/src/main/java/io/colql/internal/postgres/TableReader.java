package io.colql.internal.postgres;

import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.LoadSettings;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Reads all of a table's rows, as the application's role. */
final class TableReader {
    /** Whether a first load has met a row that the table refuses. The later ones then keep each row's place. */
    private static final class Refusals {
        boolean haveBeenMet;
    }

    private final Login login;
    private final Viewpoint viewpoint;
    private final SourceTable source;
    private final LoadSettings load;
    private final TableSink sink;

    /** The lease from the inspection, until the first load has used it. */
    private Connections.@Nullable Lease firstLease;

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
        this.firstLease = lease;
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
    private interface RowsReader<R> {
        R of(CopiedRows rows) throws SQLException;
    }

    private <R> R inSnapshot(String snapshot, DefinitionWatch definition, RowsReader<R> reader)
            throws SQLException, InterruptedException {
        try (Connections.Lease connections = firstLease == null ? Connections.lease(login) : firstLease) {
            firstLease = null;
            connections.closeWith(sink);
            return connections.use(sql -> {
                sink.activity("loading");
                viewpoint.applyTo(sql);
                sql.connection().setAutoCommit(false);
                sql.execute("set transaction isolation level repeatable read, read only");
                sql.execute("set transaction snapshot '" + snapshot + "'");
                definition.checkSnapshot(sql);
                R rows = reader.of(new CopiedRows(sql, source, load, sink));
                sql.connection().rollback();
                sql.connection().setAutoCommit(true);
                // To an older snapshot, a table that has been rewritten meanwhile looks empty.
                definition.check(sql);
                return rows;
            });
        }
    }
}
