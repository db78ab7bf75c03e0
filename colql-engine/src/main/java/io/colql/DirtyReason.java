package io.colql;

/** Why an index is not fresh. */
public enum DirtyReason {
    /** It is fresh. */
    NONE,
    /** It is new and its first build has not finished, or its build was dropped after a malformed rebuild. */
    NOT_BUILT,
    /** Rows were added. */
    INSERT,
    /** Values in its column changed. */
    UPDATE,
    /** Enough rows were deleted to slow it down. */
    DELETE,
    /** One write changed more rows than the update log holds, so the build was dropped. */
    LARGE_WRITE,
    /** Many small writes filled the update log, so the build was dropped. */
    LOG_OVERFLOW
}
