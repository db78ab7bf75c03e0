package io.colql.feed;

import org.jspecify.annotations.Nullable;

/**
 * How a feed is doing. It holds no password and no row's value.
 *
 * @param ready whether the table has caught up at least once
 * @param lagMillis while live, how long the latest changes took to arrive; otherwise the time since it was last live,
 *     or since it started
 * @param applied the changes committed, not counting the rows of reloads
 * @param skipped the changes, and rows of reloads, that were refused and left out
 * @param reloads the times that all rows were replaced, the first load included
 * @param activity what a feed that is not live is doing or waiting for, if it says
 * @param lastError the latest failure or skipped change, which stays after a recovery
 */
public record FeedStatus(
        State state,
        boolean ready,
        long lagMillis,
        long applied,
        long skipped,
        long reloads,
        @Nullable String activity,
        @Nullable String lastError) {

    /** In each state the table serves the rows that it has. Later releases may add states. */
    public enum State {
        /** It has not caught up yet. */
        STARTING,
        /** It has caught up, and follows each change. */
        LIVE,
        /** It is catching up again, as was asked for or as the source requires. Nothing has failed. */
        RELOADING,
        /** It has failed, and keeps trying. */
        RECOVERING,
        /** It has met a change that the table refuses, and waits for a {@linkplain Follower#refresh() refresh}. */
        STOPPED,
        /** It was closed. */
        CLOSED
    }
}
