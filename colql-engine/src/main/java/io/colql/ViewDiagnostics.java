package io.colql;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sources and costs of a materialized view. Counters run from its creation. */
public interface ViewDiagnostics {
    /** Returns the names of the tables that its query reads, starting with the one that the query is on. */
    List<String> sources();

    /**
     * Returns the indexes that the view added to its sources, each after its table, as in {@code sales.equality:shop}.
     */
    List<String> addedIndexes();

    /** Returns the bytes that the running totals of the view's groups take, beside its columns and indexes. */
    long stateBytes();

    /** Returns how many commits of its sources the view has processed. */
    long commits();

    /** Returns the total time that the view has added to those commits. */
    Duration commitTime();

    /** Returns how often the view ran its whole query, as it does after a reload or a large commit. */
    long recomputations();

    /** Returns whether the view is out of date, because one of its sources is reloading or stopped. */
    boolean isBehind();

    /** Returns the error code with which reading the view fails at present, or null if it can be read. */
    @Nullable
    ErrorCode failure();
}
