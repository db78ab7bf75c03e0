package io.colql;

/** Why a query could not rely on the index that it wanted alone. */
public enum FallbackReason {
    /** It did not fall back. */
    NONE,
    /** The index is dirty, and no rebuild is under way. */
    INDEX_DIRTY,
    /** A rebuild is waiting for the executor. */
    INDEX_QUEUED,
    /** A rebuild is running. */
    INDEX_REBUILDING,
    /** The last rebuild failed. */
    INDEX_FAILED,
    /** The query reads an old snapshot or an uncommitted write, for which nothing is rebuilt. */
    NOT_CURRENT_VERSION
}
