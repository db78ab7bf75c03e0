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
     * Returns the age of the newest moment at which the table is known to have held all that its source had; that of
     * restored rows is in their snapshot. Without one, it is the time since the feed started. A live feed of your own reports its {@linkplain FeedSink#lag own figure}.
     */
    long lagMillis();

    /** Returns how many changes were committed, not counting the rows of reloads. */
    long applied();

    /** Returns how many changes, and rows of reloads, were refused and left out. */
    long skipped();

    /** Returns how often all rows were read anew, the first load included. */
    long reloads();

    /** Returns how many rows polling's checks have found added, changed or deleted without a poll's seeing it. */
    long mended();

    /** Returns what a feed that is not live is doing or waiting for, if it says. */
    @Nullable
    String activity();

    /** Returns the latest failure or skipped change, which stays after a recovery; or null. */
    @Nullable
    String lastError();
}
