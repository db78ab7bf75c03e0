package io.colql;

/** What the executor is doing for the index that a query wanted. */
public enum BackgroundRebuildState {
    /** Nothing. */
    NONE,
    /** It has accepted a rebuild. */
    QUEUED,
    /** It is running one. */
    REBUILDING,
    /** The last one failed. */
    FAILED
}
