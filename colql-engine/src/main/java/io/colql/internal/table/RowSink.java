package io.colql.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * Takes rows from a source, cell by cell and without boxing. Columns are numbered as in the table's schema. Each row
 * sets every column once and then calls {@link #endRow()}. A value that its column cannot hold is refused with a
 * {@link io.colql.ColqlException} that names table and column.
 */
public interface RowSink {
    /** Sets any value that a {@link io.colql.Row} could give this column, or null. */
    void set(int column, @Nullable Object value);

    /** Sets a whole number, in a column of any numeric type. */
    void setLong(int column, long value);

    /** Sets a floating-point number, in a column of any numeric type. */
    void setDouble(int column, double value);

    void endRow();
}
