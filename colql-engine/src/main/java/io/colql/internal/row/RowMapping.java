package io.colql.internal.row;

import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.StoreEditor;
import org.jspecify.annotations.Nullable;

/** How a table's rows, as callers see them, map to its columns. */
interface RowMapping<T> {
    /** Returns the view of whole rows. Its operands are the store's columns, in order. */
    RowView<T> view();

    /**
     * Sets every cell of an existing row, or of the next one.
     *
     * @param stored the row as it was just read, if it was: cells that are the same in both may be skipped
     */
    void write(StoreEditor editor, int row, T value, @Nullable T stored);

    /** Returns the value that a row has for one column. */
    @Nullable
    Object valueOf(T value, StoredColumn column);

    /** Returns a row as it would be read back, which the caller's code may refuse. */
    default T asStored(T value) {
        return value;
    }

    /** Returns whether building a row runs code of the caller's, which may refuse or adjust its values. */
    default boolean checksRows() {
        return false;
    }
}
