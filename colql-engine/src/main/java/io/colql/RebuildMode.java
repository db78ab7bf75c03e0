package io.colql;

/** Where a rebuild ran. */
public enum RebuildMode {
    /** On the thread of a query or of an explicit call. */
    SYNC,
    /** On the table's executor. */
    BACKGROUND
}
