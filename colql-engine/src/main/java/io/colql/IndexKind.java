package io.colql;

/** The kinds of index. An index is named by its kind and column, as in {@code sorted:amount}. */
public enum IndexKind {
    /** Refuses duplicates (nulls aside), finds a row by key, and is always up to date. Any type but boolean. */
    UNIQUE,
    /** Serves {@code eq}, {@code in} and {@code isNull}. Any type but boolean. */
    EQUALITY,
    /** Also serves ranges and ordered reads. Numbers, decimals, dates and times. */
    SORTED
}
