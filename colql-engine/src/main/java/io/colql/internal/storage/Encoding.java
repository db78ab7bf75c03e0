package io.colql.internal.storage;

/** The little that storage must know about what a column's cells stand for. */
public enum Encoding {
    /** Cells are equal and ordered as their values are. */
    EXACT,
    /** As {@link #EXACT}, but -0.0 (cell -1) equals 0.0 (cell 0). */
    FLOATING,
    /** As {@link #EXACT}, and each row has a <b>detail</b> that is kept but never compared, such as a time's offset. */
    DETAILED,
    /** Cells are pool codes: equal as their values are, but in no order. */
    INTERNED
}
