package io.colql.internal.row;

import io.colql.internal.storage.RowCells;

/** Builds a caller's row from its cells. */
@FunctionalInterface
public interface RowReader<R> {
    R read(RowCells row);
}
