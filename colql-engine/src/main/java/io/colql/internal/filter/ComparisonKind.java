package io.colql.internal.filter;

/** What a comparison asks of its operand, which decides the indexes that can serve it: from the most to the fewest. */
public enum ComparisonKind {
    /** To be one of some values, or null. */
    EQUALITY,
    /** To lie in some ranges. */
    RANGE,
    /** Anything else, such as to differ from a value. */
    OTHER
}
