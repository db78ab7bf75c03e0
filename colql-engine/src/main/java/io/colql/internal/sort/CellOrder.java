package io.colql.internal.sort;

import io.colql.internal.storage.CellSource;

/** An order of rows by one source's cells. */
public record CellOrder(CellSource cells, Collation collation, Direction direction) {
    public int compare(int left, int right) {
        return compare(cells, left, right);
    }

    /** Compares a row as an earlier state of the same column has it with a row of this one. */
    public int compare(CellSource earlier, int left, int right) {
        boolean leftIsNull = earlier.isNull(left);
        boolean rightIsNull = cells.isNull(right);
        return leftIsNull || rightIsNull
                ? direction.compareNulls(leftIsNull, rightIsNull)
                : direction.apply(collation.compare(cells, earlier.key(left), cells.key(right)));
    }
}
