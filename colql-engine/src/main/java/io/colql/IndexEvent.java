package io.colql;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One step in an index's lifecycle. It holds no value from a row. */
public interface IndexEvent {
    /** The steps. */
    enum Type {
        /** The index was added to the table. */
        CREATED,
        /** A write left a fresh index dirty. */
        DIRTIED,
        /** A rebuild was handed to the executor. */
        QUEUED,
        /** A rebuild began to run. */
        STARTED,
        /** A rebuild's result became the index. */
        APPLIED,
        /** A rebuild was overtaken by a large write, a compaction, a reload or another rebuild. */
        DISCARDED,
        /** A rebuild failed. */
        FAILED,
        /** The executor refused a rebuild that was just reported as queued. */
        REJECTED,
        /** A compaction or reload brought a dirty index up to date. */
        REFRESHED,
        /** The index was removed. */
        DROPPED
    }

    /** Returns the table's name. */
    String table();

    /** Returns the index's name, such as {@code sorted:amount}. */
    String index();

    /** Returns the step. */
    Type type();

    /** Returns the index's state after the step. */
    IndexState state();

    /** Returns when it happened, by the table's clock. */
    Instant time();

    /** Returns where the rebuild ran, for a step of a rebuild. */
    @Nullable
    RebuildMode mode();

    /** Returns the working time that the rebuild has taken, summed over its threads; otherwise zero. */
    Duration duration();

    /** Returns why the rebuild failed. */
    @Nullable
    Throwable error();
}
