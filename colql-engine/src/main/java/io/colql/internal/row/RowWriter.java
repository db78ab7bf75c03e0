package io.colql.internal.row;

import io.colql.internal.storage.StoreEditor;

/** Sets every cell of an existing row, or of the next one, from a caller's row. */
@FunctionalInterface
interface RowWriter<T> {
    void write(StoreEditor editor, int row, T value);
}
