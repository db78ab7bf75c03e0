package io.colql.internal.index;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.Schema;
import io.colql.internal.util.Messages;
import java.util.Locale;

/** An index's kind and column. */
public record IndexDefinition(IndexKind kind, int column, String columnName) {
    /** Returns the definition, if the column exists and its type supports the kind. */
    public static IndexDefinition of(String table, Schema schema, IndexKind kind, String column) {
        ColumnType type = schema.columns().get(column);
        if (type == null) {
            throw Messages.unknownColumn(table, column, schema.names());
        }
        if (!type.supports(kind)) {
            String advice = type.kind() == ColumnType.Kind.BOOLEAN
                    ? "a scan of one bit a row is faster than any index, so remove it"
                    : "a sorted index is for numbers, decimals, dates and times, so use an equality index";
            String detail =
                    "a column of type " + type + " cannot have the index " + nameOf(kind, column) + "; " + advice;
            throw new ColqlException(ErrorCode.INVALID_INDEX, table, column, detail, null);
        }
        return new IndexDefinition(kind, schema.names().indexOf(column), column);
    }

    public String name() {
        return nameOf(kind, columnName);
    }

    private static String nameOf(IndexKind kind, String column) {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + column;
    }
}
