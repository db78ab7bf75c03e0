package io.colql;

/** What the scheduler decided when it was asked about an index that is not fresh. */
public enum SchedulerDecision {
    /** It was not asked, or the index is fresh. */
    NONE,
    /** The rebuild goes to the executor. */
    SCHEDULED,
    /** The table is small, so the query rebuilds the index itself. */
    SYNC_SMALL_TABLE,
    /** It is an equality index, so the query rebuilds it itself. */
    SYNC_EQUALITY,
    /** The mode is {@link IndexingPolicy.Mode#SYNC}, so the query rebuilds the index itself. */
    SYNC_MODE,
    /** The query would rebuild the index itself, but patching is still cheaper. */
    FEW_CHANGES,
    /** The index already has its one job. */
    IN_FLIGHT,
    /** The last rebuild ended too recently; this keeps steady writes from occupying a core. */
    COOLING_DOWN,
    /** The pause after a failure has not passed. */
    BACKING_OFF,
    /** Even the sort with the least scratch space would not fit the memory budget. */
    MEMORY_BUDGET,
    /** The executor refused the job. */
    QUEUE_FULL
}
