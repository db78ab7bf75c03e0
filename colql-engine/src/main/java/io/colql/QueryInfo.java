package io.colql;

import java.time.Duration;

/**
 * What one terminal operation did. A stream or iterator is reported when it is opened, since nothing need close it, so
 * its figures leave out the rows that it goes on to read.
 */
public interface QueryInfo extends QueryPlan {
    /**
     * Returns the name of the method called, such as {@code list}, {@code sum} or {@code findBy}, and {@code groupBy}
     * for a list of groups. It is never the caller's own text, so it is safe as a metric's tag.
     */
    String operation();

    /** Returns how long it took, by the table's clock. */
    Duration duration();

    /**
     * Returns how many rows it looked at, deleted ones that await compaction included. A page and its total take two
     * passes, and count as the longer.
     */
    long rowsScanned();

    /** Returns how many records or {@link Row}s it built. */
    long materializedRows();

    /** Returns how many rows or groups it returned, counted, aggregated or changed. */
    long resultCount();

    /** Returns whether it rebuilt an index on its own thread. */
    boolean paidForRebuild();
}
