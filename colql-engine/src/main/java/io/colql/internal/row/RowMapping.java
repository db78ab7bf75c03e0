package io.colql.internal.row;

import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.StoreEditor;
import java.util.BitSet;
import java.util.List;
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

    /** Returns whether building a row may refuse or adjust the values in some columns. */
    default boolean checks(BitSet written) {
        return false;
    }

    /** Returns the values of an embedded record's columns, or null unless the path has such a record and this is one, or null. */
    default @Nullable List<@Nullable Object> takeApart(String path, @Nullable Object value) {
        return null;
    }
}
