package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.jdbc.JdbcQuery;
import io.colql.internal.jdbc.RowDecoder;
import io.colql.internal.jdbc.RowDecoder.Cell;
import io.colql.internal.jdbc.RowDecoder.RowAction;
import io.colql.internal.load.LoadSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of the polling feed. */
public final class Poller {
    /** The most heap to spend on knowing rows again. Those past it are applied anew, which changes nothing. */
    private static final long REMEMBERED_BYTES = 16L << 20;

    public record Settings(
            JdbcQuery all,
            LoadSettings load,
            String changes,
            String column,
            @Nullable String deletedColumn,
            Duration interval,
            Duration overlap) {}

    private final Settings settings;
    private final TableSink sink;
    private final int[] keyColumns;

    /** Starts each position, so that one from other queries is not taken for ours. */
    private final String prefix;

    private @Nullable Watermark highest;
    private long row;

    // What the last poll and this one have read. The overlap brings each row many times, and it should count once.
    private Set<List<?>> readBefore = Set.of();
    private Set<List<?>> read = new HashSet<>();
    private long readBytes;

    public Poller(Settings settings, TableSink sink) {
        this.settings = settings;
        this.sink = sink;
        this.keyColumns = sink.keyPositions();
        JdbcQuery all = settings.all();
        String identity = Arrays.asList(
                        all.sql(), all.parameters(), settings.changes(), settings.column(), settings.deletedColumn())
                .toString();
        this.prefix = "poll " + Integer.toHexString(identity.hashCode()) + " ";
    }

    public void run() throws SQLException, InterruptedException {
        String position = sink.position();
        if (position != null && position.startsWith(prefix)) {
            highest = Watermark.parse(position.substring(prefix.length()));
        } else {
            reload();
        }
        while (sink.isOpen()) {
            long mark = sink.mark();
            long start = System.nanoTime();
            poll();
            sink.caughtUp(mark);
            sink.lag(Duration.ofNanos(System.nanoTime() - start));
            sink.pause(settings.interval());
        }
    }

    private void reload() throws SQLException {
        sink.beginReload();
        sink.activity("loading");
        long rows = visit(settings.all(), "the query", false);
        if (rows < settings.load().minRows()) {
            String detail = "the query gave " + rows + " rows, fewer than the minimum of "
                    + settings.load().minRows();
            throw new FeedException(ErrorCode.INVALID_SOURCE, sink.table(), detail, null, null);
        }
        sink.finishReload(position());
    }

    /** Until a value has been seen there is nothing to poll from, so it asks for all rows. */
    private void poll() throws SQLException {
        JdbcQuery all = settings.all();
        visit(
                highest == null
                        ? all
                        : new JdbcQuery(
                                all.dataSource(),
                                settings.changes(),
                                List.of(highest.less(settings.overlap())),
                                all.fetchSize(),
                                all.timeoutSeconds()),
                "the query of changes",
                true);
        sink.commit(position());
        readBefore = read;
        read = new HashSet<>();
        readBytes = 0;
    }

    private String position() {
        return prefix + (highest == null ? "none" : highest.text());
    }

    private long visit(JdbcQuery query, String name, boolean polling) throws SQLException {
        row = 0;
        return RowDecoder.visit(
                sink.table(), sink.schema(), settings.load(), query, decoder -> actionFor(decoder, name, polling));
    }

    private RowAction actionFor(RowDecoder decoder, String name, boolean polling) {
        Cell stamps = decoder.sourceValue(settings.column());
        Cell deleted = settings.deletedColumn() == null ? () -> null : decoder.sourceValue(settings.deletedColumn());
        return () -> {
            Object stamp = stamps.read();
            if (stamp != null) {
                raiseWatermark(stamp);
            }
            Edit edit = editOf(decoder, RowDecoder.isSet(deleted.read()));
            row++;
            if (!polling || isNew(edit, stamp)) {
                if (sink.isAtLimit()) {
                    // Rows come in any order, so the position moves only after the last.
                    sink.commit(sink.position());
                }
                sink.at(new RowPlace(name, row));
                sink.add(edit);
            }
        };
    }

    private void raiseWatermark(Object stamp) {
        Watermark seen = Watermark.of(stamp);
        if (seen == null) {
            String detail = "expected a time or a number to poll by, got a "
                    + stamp.getClass().getSimpleName();
            throw new ColqlException(ErrorCode.SCHEMA_MISMATCH, sink.table(), settings.column(), detail, null);
        }
        highest = highest == null ? seen : highest.max(seen);
    }

    private Edit editOf(RowDecoder decoder, boolean deleted) {
        return Edit.read(() -> deleted
                ? new Edit.Delete(
                        Arrays.stream(keyColumns).mapToObj(decoder::cell).toList())
                : new Edit.Upsert(decoder.row()));
    }

    private boolean isNew(Edit edit, @Nullable Object stamp) {
        List<@Nullable Object> content = new ArrayList<>(Arrays.asList(edit.getClass(), stamp));
        if (edit instanceof Edit.Upsert upsert) {
            content.addAll(Arrays.asList(upsert.cells()));
        } else if (edit instanceof Edit.Delete delete) {
            content.addAll(delete.key());
        } else if (edit instanceof Edit.Unreadable unreadable) {
            content.add(unreadable.cause().getMessage());
        }
        readBytes += 2 * Batch.bytesOf(edit);
        if (readBytes < REMEMBERED_BYTES) {
            read.add(content);
        }
        return !readBefore.contains(content);
    }
}
