package io.colql.internal.jdbc;

import io.colql.ColumnType;

/** Finds the type of a column from its values, where the metadata does not settle it. */
interface Survey {
    /** Takes what the column's reader gave, other than null. */
    void add(Object value);

    ColumnType type();
}
