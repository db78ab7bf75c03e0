package io.colql.internal.feed;

import io.colql.internal.util.Daemons;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Compares a polled table with all rows of its source now and then, and mends what polls cannot see: real deletes,
 * updates that leave the stamp alone, and commits later than the overlap.
 *
 * <p>The query runs on another thread, while the polls go on. What they bring meanwhile is then laid over its rows, so
 * that a check neither undoes a newer change nor counts one as missed.
 */
final class PollingCheck {
    private static final long USUAL_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** So that checks take a twentieth of the time. */
    private static final int RESTS_FOR_EACH_CHECK = 19;

    /** When all rows were last read, and how long that took. It outlasts a break, which so adds no check. */
    private static final class LastReading {
        boolean happened;
        long endedAt;
        long nanos;
    }

    private final Poller.Settings settings;
    private final TableSink sink;
    private final PolledRows rows;
    private final LastReading last;
    private final CheckLog log;

    private @Nullable CompletableFuture<Replacement> reading;
    private Batch polled = new Batch();
    private long startedAt;
    private volatile boolean abandoned;

    PollingCheck(Poller.Settings settings, TableSink sink, PolledRows rows) {
        this.settings = settings;
        this.sink = sink;
        this.rows = rows;
        this.last = sink.memory(LastReading.class, LastReading::new);
        this.log = sink.memory(CheckLog.class, () -> new CheckLog(settings.interval(), isOn()));
        log.setChecking(false);
    }

    boolean isOn() {
        return !Duration.ZERO.equals(settings.checkInterval());
    }

    /** Notes that all rows have been read since a {@link System#nanoTime}, by a check or by a reload. */
    void allReadSince(long start) {
        last.happened = true;
        last.endedAt = System.nanoTime();
        last.nanos = last.endedAt - start;
        log.allRead(last.nanos);
    }

    /** Returns the time until the next check is due. Rows from a snapshot are checked at once. */
    long nanosUntilDue() {
        if (!isOn() || reading != null) {
            return Long.MAX_VALUE;
        }
        long rest = RESTS_FOR_EACH_CHECK * last.nanos;
        Duration chosen = settings.checkInterval();
        long pause = chosen != null
                ? TimeUnit.NANOSECONDS.convert(chosen)
                : Math.max(Math.max(USUAL_PAUSE_NANOS, TimeUnit.NANOSECONDS.convert(settings.interval())), rest);
        // A unique value may be in the way only because its row was deleted, which a check would find.
        pause = sink.holdsEditFromBefore(System.nanoTime() + 1) ? Math.min(pause, rest) : pause;
        return last.happened ? pause - (System.nanoTime() - last.endedAt) : 0;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    void startIfDue() {
        if (nanosUntilDue() <= 0) {
            startedAt = System.nanoTime();
            abandoned = false;
            log.setChecking(true);
            Replacement replacement = sink.beginCheck();
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            reading = CompletableFuture.supplyAsync(() -> read(replacement), work -> {
                Thread thread =
                        Daemons.named("colql-check-" + sink.table() + "-").newThread(work);
                thread.setContextClassLoader(loader);
                thread.start();
            });
            reading.whenComplete((read, failure) -> sink.endPause());
        }
    }

    private Replacement read(Replacement replacement) {
        try {
            rows.readAll(new Watermark(Duration.ZERO, null, Instant.now()), (edit, stamp, place) -> {
                if (abandoned) {
                    throw new CancellationException("The polls have brought too much");
                }
                replacement.add(edit, place);
            });
            replacement.flush();
            return replacement;
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }

    /** Hears of an edit that a poll has brought. */
    void polled(Edit edit, Object place) {
        if (reading != null && !abandoned) {
            polled.add(edit, place);
            abandoned = polled.isAtLimit();
        }
    }

    boolean hasRead() {
        return reading != null && reading.isDone();
    }

    /** Mends the table. A poll has run since {@link #hasRead}, so all that the check saw and polls can see is in. */
    void finish() throws SQLException {
        CompletableFuture<Replacement> done = reading;
        Batch since = polled;
        reading = null;
        polled = new Batch();
        try {
            if (done != null && !abandoned) {
                Replacement replacement = done.join();
                for (int i = 0; i < since.size(); i++) {
                    replacement.add(since.edit(i), since.place(i));
                }
                log.checked(sink.mend(replacement));
                sink.stopHoldingBefore(startedAt);
            }
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        } finally {
            allReadSince(startedAt);
            log.setChecking(false);
        }
    }
}
