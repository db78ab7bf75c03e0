package io.colql;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a materialized view reads, and what it costs. Counters run from its creation. */
public interface ViewDiagnostics {
    /** Returns the names of the tables that its query reads, starting with the one that the query is on. */
    List<String> sources();

    /** Returns the indexes that it added to those, each as the table's name and the index's: {@code sales.equality:shop}. */
    List<String> addedIndexes();

    /** Returns the heap that it takes beside its own columns and indexes, for the totals of its groups. */
    long stateBytes();

    /** Returns how many commits it has followed. */
    long commits();

    /** Returns the time that it has added to those commits, in all. */
    Duration commitTime();

    /** Returns for how many of them it ran its whole query, as it does for a reload or a large commit. */
    long recomputations();

    /** Returns whether it shows a past moment, because one of its sources reloads or has stopped. */
    boolean isBehind();

    /** Returns the code that reading it fails with at present, or null if it can be read. */
    @Nullable
    ErrorCode failure();
}
