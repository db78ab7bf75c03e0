package io.colql.internal.feed;

import io.colql.internal.table.Table;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the endpoint tells of a feed beside its status.
 *
 * @param skippedSinceReload the changes that were skipped since the start of the last complete reload, and so may
 *     still be missing
 */
public record FeedDetails(long skippedSinceReload, @Nullable Polling polling) {
    /**
     * A polling feed's pace and its checks.
     *
     * @param checkingSince when the check under way began
     * @param lastRead how long the last reading of all rows took, be it a check or a reload
     */
    public record Polling(
            Duration interval,
            boolean checks,
            long checkCount,
            @Nullable Instant checkingSince,
            @Nullable Instant lastCheck,
            Duration lastRead,
            @Nullable Mending lastMending) {}

    /** The rows that one check corrected. */
    public record Mending(Instant time, int added, int updated, int deleted) {}

    /** Returns null unless the table follows a feed. */
    public static @Nullable FeedDetails of(Table<?> table) {
        return table.writer().publisher().follower() instanceof FeedState state ? state.details() : null;
    }
}
