package io.colql.internal.feed;

import io.colql.internal.jdbc.JdbcQuery;
import io.colql.internal.load.LoadSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run of the polling feed. */
public final class Poller {
    /** The most heap to spend on knowing rows again. Those past it are applied anew, which changes nothing. */
    private static final long REMEMBERED_BYTES = 16L << 20;

    /** What the user has said. A check interval of null is the default, and one of zero ends the checks. */
    public record Settings(
            JdbcQuery all,
            LoadSettings load,
            String changes,
            String column,
            @Nullable String deletedColumn,
            Duration interval,
            Duration overlap,
            @Nullable Duration checkInterval) {}

    private final Settings settings;
    private final TableSink sink;
    private final PolledRows rows;
    private final PollingCheck check;

    /** Starts each position, so that one from other queries is not taken for ours. */
    private final String prefix;

    /** The stamp that the next poll starts from. */
    private @Nullable Object from;

    // What the last poll and this one have read. The overlap brings each row many times, and it should count once.
    private Set<List<?>> readBefore = Set.of();
    private Set<List<?>> read = new HashSet<>();
    private long readBytes;

    public Poller(Settings settings, TableSink sink) {
        this.settings = settings;
        this.sink = sink;
        this.rows = new PolledRows(settings, sink);
        this.check = new PollingCheck(settings, sink, rows);
        JdbcQuery all = settings.all();
        String identity = Arrays.asList(
                        all.sql(), all.parameters(), settings.changes(), settings.column(), settings.deletedColumn())
                .toString();
        this.prefix = "poll " + Integer.toHexString(identity.hashCode()) + " from ";
    }

    public void run() throws SQLException, InterruptedException {
        sink.retryAfterRefusals();
        String position = sink.position();
        if (position != null && position.startsWith(prefix)) {
            from = Watermark.parse(position.substring(prefix.length()));
        } else {
            reload();
        }
        if (check.isOn()) {
            sink.holdBackConflicts();
        }
        while (sink.isOpen()) {
            long mark = sink.mark();
            long start = System.nanoTime();
            boolean checked = check.hasRead();
            poll();
            if (checked) {
                check.finish();
                sink.commit(position());
            }
            if (!sink.holdsEditFromBefore(System.nanoTime() + 1)) {
                sink.confirm(start);
                sink.caughtUp(mark);
            }
            check.startIfDue();
            sink.pause(Duration.ofNanos(
                    Math.min(TimeUnit.NANOSECONDS.convert(settings.interval()), check.nanosUntilDue())));
        }
    }

    private void reload() throws SQLException {
        long start = System.nanoTime();
        sink.beginReload();
        sink.activity("loading");
        Watermark stamps = newWatermark();
        rows.readAll(stamps, (edit, stamp, place) -> {
            sink.at(place);
            sink.add(edit);
        });
        from = stamps.next(null);
        sink.finishReload(position());
        check.allReadSince(start);
    }

    private void poll() throws SQLException {
        Watermark stamps = newWatermark();
        rows.readChanges(from, stamps, (edit, stamp, place) -> {
            if (isNew(edit, stamp)) {
                if (sink.isAtLimit()) {
                    // Rows come in any order, so the position moves only after the last.
                    sink.commit(sink.position());
                }
                sink.at(place);
                sink.add(edit);
                check.polled(edit, place);
            }
        });
        from = stamps.next(from);
        sink.commit(position());
        readBefore = read;
        read = new HashSet<>();
        readBytes = 0;
    }

    private Watermark newWatermark() {
        return new Watermark(settings.overlap(), settings.load().zone(), Instant.now());
    }

    private String position() {
        return prefix + Watermark.text(from);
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
