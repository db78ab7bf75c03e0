package io.colql;

/**
 * The kinds of index. An index is named by its kind and columns, as in {@code sorted:amount} or {@code
 * unique:shop+sku}. A boolean can be a part of one, but has none alone.
 */
public enum IndexKind {
    /** Refuses duplicates (keys with a null aside), finds a row by key, and is always up to date. */
    UNIQUE,
    /**
     * Serves {@code eq}, {@code in} and {@code isNull} on its leading columns; or finds collections by their elements.
     */
    EQUALITY,
    /** Also serves ranges, {@code startsWith} and ordered reads, on the column after those. */
    SORTED,
    /** Finds the rows of a {@link Search} by the words of one column of text. */
    SEARCH
}
