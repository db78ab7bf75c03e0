package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.internal.load.TooFewRowsException;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.monitor.Failures;
import io.colql.internal.table.TableAccess;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Loads one table from its source: first, on an interval and on demand. A failed load leaves the rows as they were. */
public final class Refresher {
    private static final Log log = LogFactory.getLog("io.colql.source");
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int LONGEST_RETRY_DOUBLINGS = 6;
    private static final long IDLE = -1;

    private final ColTable<?> table;
    private final TableSource source;
    private final SourceProperties properties;
    private final Recurring loads;

    // Written by one load at a time.
    private volatile RunLog runs = RunLog.EMPTY;
    private volatile long rowsRead = IDLE;
    private long nextProgressNanos;

    Refresher(ColTable<?> table, TableSource source, SourceProperties properties, Background background) {
        this.table = table;
        this.source = source;
        this.properties = properties;
        this.loads = new Recurring(background, this::load, this::pause);
    }

    public CompletableFuture<Long> refresh() {
        return loads.request();
    }

    public String kind() {
        return source.kind();
    }

    /** Returns the pause between loads, or zero if there is none. */
    public Duration interval() {
        return properties.refresh();
    }

    public RunLog runs() {
        return runs;
    }

    /** Returns the progress of the load under way. */
    public OptionalLong rowsRead() {
        long rows = rowsRead;
        return rows == IDLE ? OptionalLong.empty() : OptionalLong.of(rows);
    }

    /** Returns when the load under way was due. It may still wait for a thread. */
    public @Nullable Instant loadingSince() {
        return loads.runningSince();
    }

    boolean hasLoaded() {
        return runs.successes() > 0;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A load records its own failure.
    void start() {
        loads.start();
        if (!hasLoaded()) {
            refresh();
        }
    }

    void stop() {
        loads.stop();
    }

    /** Loads on this thread. */
    long load() {
        long start = System.nanoTime();
        Instant began = Instant.now();
        long required = properties.rowsRequired(table.size());
        nextProgressNanos = start + PROGRESS_NANOS;
        rowsRead = 0;
        try {
            long rows = TableAccess.of(table)
                    .writer()
                    .kept()
                    .during(() -> source.replaceRowsOf(table, required, this::onProgress));
            // A snapshot keeps this, so that restored rows are not taken to be as young as their file.
            TableAccess.of(table).takeSourceMomentFrom(() -> began);
            RunLog.Run run = RunLog.Run.since(start, rows);
            runs = runs.succeeded(run);
            log.info("Loaded " + run.amount() + " rows into table '" + table.name() + "' in "
                    + run.duration().toMillis() + " ms");
            return run.amount();
        } catch (RuntimeException | Error e) {
            if (!loads.isStopped()) {
                recordFailure(e);
            }
            throw e;
        } finally {
            rowsRead = IDLE;
        }
    }

    private void recordFailure(Throwable failure) {
        String why = Failures.describe(failure);
        if (failure instanceof TooFewRowsException e) {
            why += " (" + e.rows() + " rows read, of at least " + e.minRows() + " required)";
        }
        runs = runs.failed(why);
        log.warn("Table '" + table.name() + "' could not be loaded, and keeps its " + table.size() + " rows: " + why
                + ". The logger io.colql.source at TRACE gives the whole error, which may quote rows.");
        log.trace("The load of table '" + table.name() + "' failed", failure);
    }

    private void onProgress(long rows) {
        if (loads.isStopped()) {
            throw Recurring.stopping();
        }
        rowsRead = rows;
        long now = System.nanoTime();
        if (now - nextProgressNanos >= 0) {
            nextProgressNanos = now + PROGRESS_NANOS;
            log.info("Loading table '" + table.name() + "': " + rows + " rows so far");
        }
    }

    /** Until a load has succeeded, it is tried again after 1 s, 2 s, 4 s and so on, up to about a minute. */
    private Duration pause() {
        Duration interval = interval();
        if (hasLoaded()) {
            return interval;
        }
        long doublings = Math.min(Math.max(runs.failures() - 1, 0), LONGEST_RETRY_DOUBLINGS);
        Duration retry = Duration.ofSeconds(1L << doublings);
        return interval.isZero() || retry.compareTo(interval) < 0 ? retry : interval;
    }
}
