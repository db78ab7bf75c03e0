package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.expression.Term;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.version.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A caller's value for a column that has a unique index. */
public record RowKey(Term column, @Nullable Object[] values) {
    public static RowKey of(Term column, @Nullable Object value) {
        return new RowKey(column, new @Nullable Object[] {value});
    }

    public HashIndex indexIn(Shape<?> shape, Version version) {
        return indexOn(column, shape, version);
    }

    /** Returns a column's unique index, or fails with {@code UNIQUE_INDEX_REQUIRED}. */
    public static HashIndex indexOn(Term column, Shape<?> shape, Version version) {
        StoredColumn stored = column.bindStored(shape);
        HashIndex index = version.unique(stored);
        if (index == null) {
            throw stored.codec()
                    .failure(
                            ErrorCode.UNIQUE_INDEX_REQUIRED,
                            "expected a unique index to find a key by, but the column has none; "
                                    + "add @UniqueIndex, call createUniqueIndex, or use where");
        }
        return index;
    }

    /** Returns the index that tells a table's rows apart, or fails with {@code UNIQUE_INDEX_REQUIRED}. */
    public static HashIndex tableKey(Shape<?> shape, Version version) {
        List<HashIndex> unique = version.uniqueIndexes();
        if (unique.size() != 1) {
            String detail = "expected exactly one unique index to upsert on, got " + unique.size()
                    + (unique.isEmpty() ? "" : "; name the column with upsertBy");
            throw new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, shape.table(), null, detail, null);
        }
        return unique.get(0);
    }
}
