package io.colql.internal.scan;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;

/** One key of an order, bound to a column. */
public record SortKey(int column, boolean descending, boolean nullsFirst) {
    /** Orders two values of which at least one is null. */
    public int compareNulls(boolean leftIsNull, boolean rightIsNull) {
        return leftIsNull == rightIsNull ? 0 : leftIsNull == nullsFirst ? -1 : 1;
    }

    /** Compares two rows by this key alone. */
    public int compare(Store store, int left, int right) {
        ColumnData data = store.column(column);
        boolean leftIsNull = data.isNull(left);
        boolean rightIsNull = data.isNull(right);
        if (leftIsNull || rightIsNull) {
            return compareNulls(leftIsNull, rightIsNull);
        }
        return descending
                ? data.compare(data.key(right), data.key(left))
                : data.compare(data.key(left), data.key(right));
    }
}
