package io.colql.internal.rebuild;

import io.colql.IndexState;
import io.colql.RebuildMode;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The state of one index that lies outside the versions. Reading it takes no lock. */
final class Lifecycle {
    /** A rebuild is followed by this many times its working time of rest, so rebuilds use at most a quarter core. */
    private static final int REST_FACTOR = 3;

    private static final long FIRST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MOST_DOUBLINGS = 8;

    final LongAdder patchedRows = new LongAdder();
    /** Held through an explicit rebuild, so that two callers do not keep taking over from each other. */
    final Lock explicitRebuild = new ReentrantLock();

    private volatile @Nullable Job job;
    private volatile RebuildHistory history = RebuildHistory.EMPTY;
    private volatile long restUntil;
    private volatile long pauseUntil;

    Lifecycle(long now) {
        this.restUntil = now;
        this.pauseUntil = now;
    }

    @Nullable
    Job job() {
        return job;
    }

    RebuildHistory history() {
        return history;
    }

    /** Returns the state of the index, given that it is not fresh. */
    IndexState dirtyState() {
        Job current = job;
        if (current != null) {
            return current.mode == RebuildMode.SYNC || current.hasStarted() ? IndexState.REBUILDING : IndexState.QUEUED;
        }
        return history.failuresInARow() > 0 ? IndexState.FAILED : IndexState.DIRTY;
    }

    boolean isCoolingDown(long now) {
        return now - restUntil < 0;
    }

    boolean isBackingOff(long now) {
        return history.failuresInARow() > 0 && now - pauseUntil < 0;
    }

    /** Makes a job the index's one job, unless it has one. */
    synchronized boolean begin(Job candidate) {
        if (job != null) {
            return false;
        }
        job = candidate;
        return true;
    }

    /** Ends a job and records how, unless it is no longer the index's job. */
    synchronized boolean end(Job ended, UnaryOperator<RebuildHistory> outcome) {
        if (!ended.equals(job)) {
            return false;
        }
        history = outcome.apply(history);
        job = null;
        ended.cancel();
        return true;
    }

    synchronized boolean fail(Job failed, Throwable failure, long now) {
        if (failed.equals(job)) {
            pauseUntil = now + (FIRST_PAUSE_NANOS << Math.min(history.failuresInARow(), MOST_DOUBLINGS));
        }
        return end(failed, past -> past.failed(failure));
    }

    void restAfter(Job ended, long now) {
        restUntil = now + (ended.requested ? 0 : REST_FACTOR * ended.busyNanos());
    }

    /** Records that the index has caught up. */
    synchronized void record(UnaryOperator<RebuildHistory> outcome) {
        history = outcome.apply(history);
        patchedRows.reset();
    }
}
