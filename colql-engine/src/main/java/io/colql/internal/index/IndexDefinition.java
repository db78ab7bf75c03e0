package io.colql.internal.index;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.sort.Collation;
import java.util.List;
import java.util.Locale;

/** An index's table, kind and key. */
public record IndexDefinition(String table, IndexKind kind, IndexKey key) {
    /** Returns the definition, if the column's type supports the kind. */
    public static IndexDefinition of(String table, IndexKind kind, StoredColumn column) {
        IndexDefinition definition =
                new IndexDefinition(table, kind, new IndexKey(List.of(new IndexKey.Part(column, Collation.KEYS))));
        ColumnType type = column.type();
        if (!type.supports(kind)) {
            String advice = type.kind() == ColumnType.Kind.BOOLEAN
                    ? "a scan of one bit a row is faster than any index, so remove it"
                    : "a sorted index is for numbers, decimals, dates and times, so use an equality index";
            throw column.codec()
                    .failure(
                            ErrorCode.INVALID_INDEX,
                            "a column of type " + type + " cannot have the index " + definition.name() + "; " + advice);
        }
        return definition;
    }

    public String name() {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + key.name();
    }
}
