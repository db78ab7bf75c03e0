package io.colql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a query finds its rows, and why. It holds no value from a row or a condition, and prints readably. */
public interface QueryPlan {
    /** Returns the table's name. */
    String table();

    /** Returns how the rows are found. */
    ScanType scanType();

    /**
     * Returns the index that the query reads, for example {@code sorted:amount}. If the query scans because its index
     * is not built, it is the index that it would have read. An {@code or} over several indexes lists them with commas.
     */
    @Nullable
    String selectedIndex();

    /** Returns that index's state when the query read it or did without; of several, the first that is not fresh. */
    @Nullable
    IndexState indexState();

    /** Returns why the query could not rely on the index that it wanted alone. */
    FallbackReason fallbackReason();

    /** Returns why this scan type was chosen. */
    ReasonCode reasonCode();

    /** Returns what the scheduler decided or, from {@code explain()}, would decide. */
    SchedulerDecision schedulerDecision();

    /** Returns what the executor is doing for the wanted index. */
    BackgroundRebuildState backgroundRebuildState();

    /** Returns whether this query handed a rebuild to the executor. Never true from {@code explain()}. */
    boolean backgroundRebuildScheduled();

    /** Returns how many rows the query expects to look at, at most. */
    long candidateRows();

    /** Returns the predicates in evaluation order, without their values: for example {@code amount gte ?}. */
    List<String> predicates();

    /** Returns the columns read to filter, order and produce the result. */
    List<String> columnsRead();

    /** Returns the computed values, look-ups and aggregates, without their numbers: for example {@code price * ?}. */
    List<String> computed();

    /** Returns how each relation is read, and each look-up whose conditions are tested in the other table first. */
    List<RelationPlan> relations();
}
