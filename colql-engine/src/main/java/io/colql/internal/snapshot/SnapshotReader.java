package io.colql.internal.snapshot;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.StoreEditor;
import org.jspecify.annotations.Nullable;

/** A snapshot whose header has been read. */
sealed interface SnapshotReader permits FormatReader, TypeScriptReader {
    Schema schema();

    /** Returns the number of rows that the header claims. */
    int rows();

    /** Returns the position of the feed that the rows came from, or null. */
    default @Nullable String position() {
        return null;
    }

    /** Reads the rest of the snapshot into the columns of the same names, which the shape has and which are empty. */
    void readColumns(Shape<?> shape, StoreEditor editor);

    static ColqlException mismatch(Shape<?> shape, String column, String detail, @Nullable Throwable cause) {
        return new ColqlException(ErrorCode.SCHEMA_MISMATCH, shape.table(), column, detail, cause);
    }
}
