package io.colql.internal.execute;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.internal.expression.Term;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.index.IndexKey;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.version.Version;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A caller's values for a unique index.
 *
 * @param column the index's column, or a text such as {@code a+b}; null for the table's key
 * @param value one value, or a list or an array of them. An embedded record stands for its columns
 */
public record RowKey(@Nullable Term column, @Nullable Object value) {
    public static RowKey ofTable(Object[] values) {
        return new RowKey(null, Arguments.present(values, "key").length == 1 ? values[0] : Arrays.asList(values));
    }

    public HashIndex indexIn(Shape<?> shape, Version version) {
        return column == null ? tableKey(shape, version) : indexOn(column, shape, version);
    }

    /** Returns the live row that has this key in the index, or -1. */
    public int rowIn(Shape<?> shape, Version version, HashIndex index) {
        IndexKey key = index.key();
        Object given = value instanceof Object[] array ? Arrays.asList(array) : value;
        @Nullable Object[] values = given instanceof List<?> list ? list.toArray() : new @Nullable Object[] {value};
        if (values.length < key.width() || (values.length == 1 && values[0] instanceof Record)) {
            values = shape.spread(key.columns(), Arrays.asList(values)).toArray();
        }
        if (values.length != key.width()) {
            String detail = "expected " + key.width() + (key.width() == 1 ? " value" : " values") + " for the key, got "
                    + values.length;
            throw new ColqlException(ErrorCode.INVALID_ARGUMENT, shape.table(), key.name(), detail, null);
        }
        return index.findValues(version.store(), values);
    }

    /** Returns the unique index that a term names, or fails with {@code UNIQUE_INDEX_REQUIRED}. */
    public static HashIndex indexOn(Term term, Shape<?> shape, Version version) {
        List<StoredColumn> columns = shape.hasColumn(term.name())
                ? List.of(term.bindStored(shape))
                : IndexDefinition.keyOf(shape, IndexKind.UNIQUE, term).columns();
        HashIndex index = version.unique(columns);
        if (index == null) {
            String detail =
                    "expected a unique index to find a key by, but the column has none; add @UniqueIndex, call createUniqueIndex, or use where";
            throw new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, shape.table(), term.name(), detail, null);
        }
        return index;
    }

    /** Returns the index of the declared key, or else the only unique index; or null. */
    public static @Nullable HashIndex findTableKey(Shape<?> shape, Version version) {
        if (!shape.key().isEmpty()) {
            return version.unique(shape.key());
        }
        List<HashIndex> unique = version.uniqueIndexes();
        return unique.size() == 1 ? unique.get(0) : null;
    }

    /** Returns the index that tells a table's rows apart, or fails with {@code UNIQUE_INDEX_REQUIRED}. */
    public static HashIndex tableKey(Shape<?> shape, Version version) {
        HashIndex index = findTableKey(shape, version);
        if (index == null) {
            throw noKey(shape, version);
        }
        return index;
    }

    /** Fails with {@code UNIQUE_INDEX_REQUIRED} unless the table has a key. */
    static void checkHasKey(Shape<?> shape, Version version) {
        if (findTableKey(shape, version) == null) {
            throw noKey(shape, version);
        }
    }

    private static ColqlException noKey(Shape<?> shape, Version version) {
        int count = version.uniqueIndexes().size();
        String detail = "expected a key, or exactly one unique index, got " + count
                + "; declare the key with @PrimaryKey or Builder.key"
                + (count == 0 ? "" : ", or name the column with upsertBy or findBy");
        return new ColqlException(ErrorCode.UNIQUE_INDEX_REQUIRED, shape.table(), null, detail, null);
    }
}
