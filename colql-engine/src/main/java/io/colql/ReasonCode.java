package io.colql;

/** Why the planner chose its {@link ScanType}. */
public enum ReasonCode {
    /** An index narrows the rows. */
    INDEX_SELECTED,
    /** A sorted index gives the rows in the order asked for. */
    INDEX_ORDER,
    /** The query has no condition. */
    NO_PREDICATES,
    /** No index is on a column that could narrow the rows. */
    NO_INDEX_FOR_COLUMN,
    /** A range was asked of a column whose index serves only equality. */
    RANGE_WITHOUT_SORTED_INDEX,
    /** So many rows match that scanning is cheaper than the index. */
    TOO_MANY_CANDIDATES,
    /**
     * No index serves the operator: {@code ne}, {@code notIn}, {@code isNotNull}, or a match inside or at the end of
     * text.
     */
    UNSUPPORTED_OPERATOR,
    /** The only filter is a callback, which the planner cannot see into. */
    CALLBACK_FILTER,
    /** The index that the query wanted does not cover the current rows. */
    INDEX_NOT_FRESH
}
