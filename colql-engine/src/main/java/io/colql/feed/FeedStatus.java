package io.colql.feed;

import org.jspecify.annotations.Nullable;

/**
 * How a feed was doing at one moment. It holds no password and no row's value. Only ColQL implements it, and later
 * releases may add methods.
 */
public interface FeedStatus {
    /** In each state the table serves the rows that it has. Later releases may add states. */
    enum State {
        /** It has not caught up yet. */
        STARTING,
        /** It has caught up, and follows each change. */
        LIVE,
        /** It is catching up again, as was asked for or as the source requires. Nothing has failed. */
        RELOADING,
        /** It has failed or its source is silent, and it keeps trying. */
        RECOVERING,
        /**
         * It has met a change that the table refuses. A feed from a database goes on once the row is mended there, and
         * any other waits for a {@linkplain Follower#refresh() refresh}.
         */
        STOPPED,
        /** It was closed. */
        CLOSED
    }

    /** Returns the state. */
    State state();

    /** Returns whether the table has caught up at least once. */
    boolean ready();

    /**
     * Returns how old the table's rows may be: the time since the table was last known to equal its source. A restored
     * snapshot carries that time with it. If there is no such time yet, the lag counts from the start of the feed. A
     * live feed of your own may report its {@linkplain FeedSink#lag own figure} instead.
     */
    long lagMillis();

    /** Returns how many changes were committed, not counting the rows of reloads. */
    long applied();

    /** Returns how many changes, and rows of reloads, were refused and left out. */
    long skipped();

    /** Returns how often all rows were read anew, the first load included. */
    long reloads();

    /**
     * Returns how many rows a polling feed's {@linkplain PollingFeed#checkInterval checks} have corrected, because its
     * polls missed their changes.
     */
    long mended();

    /** Returns what a feed that is not live is doing or waiting for, if it says. */
    @Nullable
    String activity();

    /** Returns the latest failure or skipped change, which stays after a recovery; or null. */
    @Nullable
    String lastError();
}
