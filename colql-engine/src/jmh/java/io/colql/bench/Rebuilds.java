package io.colql.bench;

import io.colql.ColTable;
import io.colql.IndexEvent;
import io.colql.IndexingPolicy;
import io.colql.SchedulerDecision;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Two workers for background rebuilds, and the means to start a rebuild at once and wait for its end. */
final class Rebuilds implements AutoCloseable {
    private static final Set<IndexEvent.Type> ENDS =
            EnumSet.of(IndexEvent.Type.APPLIED, IndexEvent.Type.DISCARDED, IndexEvent.Type.FAILED);

    private final ExecutorService workers = Executors.newFixedThreadPool(2);
    private final Semaphore ended = new Semaphore(0);
    private final SkippingClock clock = new SkippingClock();

    /** Returns whether the event is a rebuild's last, whose duration is all of its work. */
    static boolean isEnd(IndexEvent event) {
        return ENDS.contains(event.type());
    }

    <T extends Record> ColTable.Builder<T> builder(Class<T> type, IndexingPolicy.Mode mode) {
        return ColTable.builder(type)
                .indexing(IndexingPolicy.defaults().withMode(mode))
                .executor(workers)
                .clock(clock)
                .onIndexEvent(event -> {
                    if (isEnd(event)) {
                        ended.release();
                    }
                });
    }

    /** Ends the scheduler's pause after the last rebuild, and forgets the rebuilds that have ended. */
    void skipPause() {
        clock.skipped = clock.skipped.plusMinutes(10);
        ended.drainPermits();
    }

    /** Has the scheduler take up the table's one dirty index. */
    void request(ColTable<?> table, SchedulerDecision expected) {
        skipPause();
        Map<String, SchedulerDecision> decisions = table.requestRebuild();
        Recorder.require(decisions.containsValue(expected), expected + ", got " + decisions);
    }

    void runOnWorkers(ColTable<?> table) {
        request(table, SchedulerDecision.SCHEDULED);
        awaitEnd();
    }

    void awaitEnd() {
        try {
            Recorder.require(ended.tryAcquire(2, TimeUnit.MINUTES), "the rebuild to end");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        workers.shutdownNow();
    }

    /** Runs at real speed, so that diagnostics hold real times, and can jump ahead between rebuilds. */
    private static final class SkippingClock extends Clock {
        private volatile Duration skipped = Duration.ZERO;

        @Override
        public Instant instant() {
            return Instant.EPOCH.plus(skipped).plusNanos(System.nanoTime());
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }
}
