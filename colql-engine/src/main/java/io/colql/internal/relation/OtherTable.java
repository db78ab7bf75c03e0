package io.colql.internal.relation;

import io.colql.internal.index.IndexKey;
import io.colql.internal.row.Shape;

/** A table that a query of another reaches. A table, a snapshot of it and a transaction on it are three. */
public interface OtherTable {
    Shape<?> shape();

    /** Returns the key that its rows are looked up by, or fails with {@code UNIQUE_INDEX_REQUIRED}. */
    IndexKey lookupKey();

    int scanThreads();
}
