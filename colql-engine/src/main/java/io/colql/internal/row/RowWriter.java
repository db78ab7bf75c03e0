package io.colql.internal.row;

import io.colql.internal.storage.StoreEditor;
import org.jspecify.annotations.Nullable;

/** Sets every cell of an existing row, or of the next one, from a caller's row. */
@FunctionalInterface
interface RowWriter<T> {
    /** If given the row as it was just read, it may skip the cells that are the same in both. */
    void write(StoreEditor editor, int row, T value, @Nullable T stored);
}
