package io.colql.internal.filter;

/** Which indexes can serve a comparison, from the most to the fewest. */
public enum Reach {
    /** A list of values, or null: any index. */
    POINTS,
    /** Ranges: a sorted index. */
    RANGES,
    /** Nearly everything, or text by its content: none. */
    BROAD
}
