package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.jdbc.JdbcQuery;
import io.colql.internal.jdbc.RowDecoder;
import io.colql.internal.jdbc.RowDecoder.Cell;
import io.colql.internal.jdbc.RowDecoder.RowAction;
import io.colql.internal.load.SourceColumns;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the polling feed's queries, and reads their rows as edits. Two threads may use it at once. */
final class PolledRows {
    @FunctionalInterface
    interface Receiver {
        void take(Edit edit, @Nullable Object stamp, RowPlace place);
    }

    /** By query, the names of the columns that it last had. */
    private static final class KnownColumns {
        final Map<String, List<String>> byQuery = new ConcurrentHashMap<>();
    }

    private final Poller.Settings settings;
    private final TableSink sink;
    private final int[] keyColumns;
    private final KnownColumns known;

    PolledRows(Poller.Settings settings, TableSink sink) {
        this.settings = settings;
        this.sink = sink;
        this.keyColumns = sink.keyPositions();
        this.known = sink.memory(KnownColumns.class, KnownColumns::new);
    }

    /** Reads all rows that are not marked as deleted. No two may have one key. */
    void readAll(Watermark stamps, Receiver receiver) throws SQLException {
        long rows = read(settings.all(), "the query", stamps, (edit, stamp, place) -> {
            if (!(edit instanceof Edit.Delete)) {
                receiver.take(edit instanceof Edit.Upsert row ? new Edit.Insert(row.cells()) : edit, stamp, place);
            }
        });
        if (rows < settings.load().minRows()) {
            String detail = "the query gave " + rows + " rows, fewer than the minimum of "
                    + settings.load().minRows();
            throw new FeedException(ErrorCode.INVALID_SOURCE, sink.table(), detail, null, null);
        }
    }

    /** Reads the rows from a stamp on. Until there is one to start from, it asks for all rows. */
    void readChanges(@Nullable Object from, Watermark stamps, Receiver receiver) throws SQLException {
        JdbcQuery all = settings.all();
        JdbcQuery query = from == null
                ? all
                : new JdbcQuery(
                        all.dataSource(), settings.changes(), List.of(from), all.fetchSize(), all.timeoutSeconds());
        read(query, "the query of changes", stamps, receiver);
    }

    private long read(JdbcQuery query, String name, Watermark stamps, Receiver receiver) throws SQLException {
        return RowDecoder.visit(sink.table(), sink.schema(), settings.load(), query, decoder -> {
            checkNoneRenamed(query, name, decoder.sourceNames());
            return actionFor(decoder, name, stamps, receiver);
        });
    }

    private RowAction actionFor(RowDecoder decoder, String name, Watermark stamps, Receiver receiver) {
        Cell stampCell = decoder.sourceValue(settings.column());
        Cell deleted = settings.deletedColumn() == null ? () -> null : decoder.sourceValue(settings.deletedColumn());
        long[] row = {0};
        return () -> {
            if (!sink.isOpen()) {
                throw new CancellationException("The run has ended");
            }
            Object stamp = stampCell.read();
            if (stamp != null && !stamps.see(stamp)) {
                String detail = "expected a time or a number to poll by, got a "
                        + stamp.getClass().getSimpleName();
                throw new ColqlException(ErrorCode.SCHEMA_MISMATCH, sink.table(), settings.column(), detail, null);
            }
            boolean isDeleted = RowDecoder.isSet(deleted.read());
            Edit edit = isDeleted
                    ? Edit.read(() -> new Edit.Delete(
                            Arrays.stream(keyColumns).mapToObj(decoder::cell).toList()))
                    : Edit.readRow(sink.shape().columns().size(), decoder::cell, false);
            receiver.take(edit, stamp, new RowPlace(name, ++row[0]));
        };
    }

    /** A column that may be missing would turn null. If it goes as another name comes, it has been renamed. */
    private void checkNoneRenamed(JdbcQuery query, String name, List<String> names) {
        List<String> before = known.byQuery.get(query.sql());
        if (before != null && !before.containsAll(names)) {
            int[] had = new SourceColumns(name, before).bind(sink.table(), sink.schema(), settings.load());
            int[] has = new SourceColumns(name, names).bind(sink.table(), sink.schema(), settings.load());
            for (int column = 0; column < has.length; column++) {
                if (has[column] == SourceColumns.MISSING && had[column] != SourceColumns.MISSING) {
                    throw Failures.ofRenamedColumn(
                            sink.table(), sink.schema().names().get(column), name);
                }
            }
        }
        known.byQuery.put(query.sql(), names);
    }
}
