package io.colql.internal.spring.loading;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a table's loads, or its snapshot writes, have gone.
 *
 * @param last the latest success
 * @param error why the latest run failed, if it did, without values
 */
public record RunLog(
        long successes,
        long failures,
        @Nullable Run last,
        @Nullable String error) {
    static final RunLog EMPTY = new RunLog(0, 0, null, null);

    /** A success: when it ended, how long it took, and how many rows or bytes it moved. */
    public record Run(Instant time, Duration duration, long amount) {
        static Run since(long startNanos, long amount) {
            return new Run(Instant.now(), Duration.ofNanos(System.nanoTime() - startNanos), amount);
        }
    }

    RunLog succeeded(Run run) {
        return new RunLog(successes + 1, failures, run, null);
    }

    RunLog failed(String why) {
        return new RunLog(successes, failures + 1, last, why);
    }
}
