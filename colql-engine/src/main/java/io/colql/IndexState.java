package io.colql;

/** Where an index is in its lifecycle. Queries are exact in every state. */
public enum IndexState {
    /** The index covers the current rows. */
    FRESH,
    /** The column was written since the index was built. */
    DIRTY,
    /** The executor has accepted a rebuild. */
    QUEUED,
    /** A rebuild is running, or its result waits for a writer to finish. */
    REBUILDING,
    /** The last rebuild failed. It is retried with growing pauses. */
    FAILED
}
