package io.colql.internal.storage;

/** The little that storage must know about what a column's cells stand for. */
public enum Encoding {
    /** Cells are equal and ordered as their values are. */
    EXACT,
    /** As {@link #EXACT}, but -0.0 (cell -1) equals 0.0 (cell 0). */
    FLOATING,
    /** Cells are pool codes: equal as their values are, but in no order. */
    INTERNED
}
