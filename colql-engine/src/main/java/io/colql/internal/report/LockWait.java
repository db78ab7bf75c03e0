package io.colql.internal.report;

/**
 * How long a write waited for other writers. Only a write that finds a lock taken reads the clock for this.
 *
 * @param since the reading of {@link QueryMonitor#nanos} at which it first had to wait
 */
public record LockWait(boolean happened, long since, long nanos) {
    public static final LockWait NONE = new LockWait(false, 0, 0);

    /** Adds a wait between two readings of the clock. */
    public LockWait plus(long start, long end) {
        return new LockWait(true, happened ? since : start, nanos + end - start);
    }
}
