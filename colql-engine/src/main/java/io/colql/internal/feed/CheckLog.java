package io.colql.internal.feed;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The record of a polled table's checks, which outlasts the feed's breaks. */
final class CheckLog {
    private final Duration interval;
    private final boolean checks;

    // Guarded by this.
    private long checkCount;
    private @Nullable Instant checkingSince;
    private @Nullable Instant lastCheck;
    private Duration lastRead = Duration.ZERO;
    private FeedDetails.@Nullable Mending lastMending;

    CheckLog(Duration interval, boolean checks) {
        this.interval = interval;
        this.checks = checks;
    }

    synchronized void setChecking(boolean checking) {
        checkingSince = checking ? Instant.now() : null;
    }

    synchronized void allRead(long nanos) {
        lastRead = Duration.ofNanos(nanos);
    }

    /** Notes a check that has compared all rows, with what it corrected if that was anything. */
    synchronized void checked(FeedDetails.@Nullable Mending mending) {
        checkCount++;
        lastCheck = Instant.now();
        lastMending = mending == null ? lastMending : mending;
    }

    synchronized FeedDetails.Polling report() {
        return new FeedDetails.Polling(interval, checks, checkCount, checkingSince, lastCheck, lastRead, lastMending);
    }
}
