package io.colql.internal.postgres;

import io.colql.internal.feed.Edit;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.RowPlace;
import io.colql.internal.feed.TableSink;
import io.colql.internal.jdbc.RowDecoder;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One run of one table's feed. Its own thread loads it and then only waits, while the stream's thread does the rest. A
 * failure of its own ends it alone, and leaves the stream to the other tables.
 */
final class Member {
    private static final int FETCH_ROWS = 4096;
    private static final long NONE = -1;

    @FunctionalInterface
    interface Step {
        void run() throws SQLException;
    }

    private final TableSettings settings;
    private final TableSink sink;
    private final CompletableFuture<Throwable> end = new CompletableFuture<>();
    private @Nullable SourceTable source;
    private @Nullable ChangeDecoder decoder;

    /** It has had every transaction that committed before this LSN. */
    private long lsn;

    private boolean inTransaction;

    // A wait to catch up: the sink's mark, and the LSN to pass.
    private long mark = NONE;
    private long barrier = Long.MAX_VALUE;

    Member(TableSettings settings, TableSink sink) {
        this.settings = settings;
        this.sink = sink;
    }

    TableSink sink() {
        return sink;
    }

    String publication() {
        return settings.publication();
    }

    int oid() {
        return source().oid();
    }

    private SourceTable source() {
        return Objects.requireNonNull(source);
    }

    /** Runs a step unless it has ended, and ends it if that fails. Once {@link #end} returns, no step touches the sink. */
    synchronized void attempt(Step step) {
        try {
            if (isActive()) {
                step.run();
            }
        } catch (SQLException | RuntimeException failure) {
            end(failure);
        }
    }

    synchronized void end(Throwable reason) {
        end.complete(reason);
    }

    boolean isActive() {
        return !end.isDone();
    }

    /** Waits until it ends, and returns why. */
    Throwable awaitEnd() throws InterruptedException, ExecutionException {
        return end.get();
    }

    SourceTable inspect(Sql sql) throws SQLException {
        return new Inspection(sql, settings, sink).run();
    }

    /** Reads all rows off to the side. The connection is in the snapshot that belongs to the LSN. */
    void load(Sql sql, long snapshotLsn) throws SQLException {
        SourceTable table = inspect(sql);
        source = table;
        lsn = snapshotLsn;
        sink.beginReload();
        sink.activity("loading");
        try (Statement statement = sql.connection().createStatement()) {
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet result = statement.executeQuery(table.select())) {
                RowDecoder rows = RowDecoder.of(sink.table(), sink.schema(), settings.load(), result);
                for (long row = 1; result.next(); row++) {
                    sink.at(new RowPlace(table.name(), row));
                    sink.add(Edit.read(() -> new Edit.Upsert(rows.row())));
                }
            }
        }
    }

    /** Shows the loaded rows, unless the table was altered meanwhile: to an older snapshot a rewritten table looks empty. */
    void finishLoad(Sql sql) throws SQLException {
        checkCatalog(sql);
        sink.finishReload(null);
        sink.activity("catching up");
    }

    void checkCatalog(Sql sql) throws SQLException {
        if (!new Catalog(sql, settings).fingerprint().equals(source().fingerprint())) {
            throw new ReloadNeeded("the catalog has changed");
        }
    }

    /** Returns whether someone waits for it to catch up, and it is not already on its way. */
    boolean wantsBarrier() {
        return mark == NONE && sink.isAwaited();
    }

    void takeMark() {
        mark = sink.mark();
    }

    void awaitBarrier(long barrierLsn) {
        barrier = barrierLsn;
    }

    /** The server describes a table anew after it was altered, even if alike, and so before a change that could meet old rows. */
    void describe(Sql sql, ByteBuffer relation) throws SQLException {
        checkCatalog(sql);
        decoder = new ChangeDecoder(sql, source(), Message.columns(relation), settings.load(), sink);
    }

    /** After a change of slots, the new one repeats transactions that the old one brought. */
    void begin(long commitLsn, Object place) {
        inTransaction = commitLsn >= lsn;
        sink.at(place);
    }

    void change(byte type, ByteBuffer message) {
        if (inTransaction) {
            Objects.requireNonNull(decoder).read(type, message);
        }
    }

    void truncate() {
        if (inTransaction) {
            throw new ReloadNeeded("the table was truncated");
        }
    }

    /** Ends a transaction, and commits those so far unless more are at hand and fit. */
    void commit(long endLsn, boolean moreAtHand, Duration lag) {
        lsn = Math.max(lsn, endLsn);
        sink.endTransaction();
        if (moreAtHand && !sink.isFull()) {
            return;
        }
        if (!sink.isEmpty()) {
            sink.commit(null);
        }
        if (lsn > barrier) {
            sink.caughtUp(mark);
            mark = NONE;
            barrier = Long.MAX_VALUE;
        }
        sink.lag(lag);
    }
}
