package io.colql;

/** What kind of failure a {@link ColqlException} reports. Later releases may add codes. */
public enum ErrorCode {
    /** A value is of the wrong kind for its column, or an operation does not apply to the column's type. */
    TYPE_MISMATCH,
    /** A value is of the right kind, but too large or too small for its column. */
    OUT_OF_RANGE,
    /** A value is not in its column's closed set. */
    UNKNOWN_VALUE,
    /** A column that is not nullable was given null, or no value. */
    NULL_VALUE,
    /** A write would leave two rows with one key in a unique index. */
    DUPLICATE_KEY,
    /** The table has no such column. */
    INVALID_COLUMN,
    /** A type name, schema or record class cannot describe a table. */
    INVALID_SCHEMA,
    /** An index cannot be made on this column's type. */
    INVALID_INDEX,
    /** The operation needs a unique index that the table does not have. */
    UNIQUE_INDEX_REQUIRED,
    /** A query was put together in a way that has no meaning, such as a filter after a limit. */
    INVALID_QUERY,
    /** An argument is null, negative or otherwise unusable. */
    INVALID_ARGUMENT,
    /** A sum does not fit its result type. */
    OVERFLOW,
    /** A documented limit on rows, columns, cell size or condition size was passed. */
    LIMIT_EXCEEDED,
    /** A table was written from inside a write to the same table. */
    REENTRANT_WRITE,
    /** A transaction, or one of its queries, was used after it ended or from another thread. */
    TRANSACTION_EXPIRED,
    /** A transaction went on after one of its operations had failed. */
    TRANSACTION_FAILED,
    /** An index that was asked for could not be built. Queries stay exact without it. */
    REBUILD_FAILED,
    /** A snapshot is damaged, truncated or from a newer release. */
    INVALID_SERIALIZED_DATA,
    /** The columns of a snapshot or source do not fit the table. */
    SCHEMA_MISMATCH,
    /** A file or query result is malformed or ambiguous. */
    INVALID_SOURCE,
    /** A stream, file or database could not be read or written. */
    IO_ERROR,
    /** A table that follows a feed was written to, or given a second feed. */
    FOLLOWED_TABLE,
    /** A feed's source lacks a setting, a privilege or an object that the feed needs. */
    FEED_SETUP,
    /** A materialized view was written to, or given a feed. */
    READ_ONLY_VIEW,
    /** A feature needs an optional library that the application lacks. The message names it. */
    MISSING_LIBRARY
}
