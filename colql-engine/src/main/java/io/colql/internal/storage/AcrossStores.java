package io.colql.internal.storage;

import io.colql.internal.util.Hashing;
import java.util.Arrays;

/** Compares the rows of two stores with the same columns, whose pools give one value different codes. */
public final class AcrossStores {
    private AcrossStores() {}

    public static boolean isSameRow(Store left, int leftRow, Store right, int rightRow) {
        for (int column = 0; column < left.columnCount(); column++) {
            if (!isSameValue(left.column(column), leftRow, right.column(column), rightRow)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isSameValue(ColumnData left, int leftRow, ColumnData right, int rightRow) {
        if (left.isNull(leftRow) || right.isNull(rightRow)) {
            return left.isNull(leftRow) == right.isNull(rightRow);
        } else if (!left.isInterned()) {
            return left.cell(leftRow) == right.cell(rightRow) && left.detail(leftRow) == right.detail(rightRow);
        }
        int leftCode = (int) left.cell(leftRow);
        int rightCode = (int) right.cell(rightRow);
        PoolBlock a = left.pool().block(leftCode);
        PoolBlock b = right.pool().block(rightCode);
        return Arrays.equals(
                a.bytes, a.start(leftCode), a.end(leftCode), b.bytes, b.start(rightCode), b.end(rightCode));
    }

    /** Returns the key that a row's value, which is not null, has in another column; or -1 if that one's pool lacks it. */
    public static long keyIn(ColumnData target, ColumnData source, int row) {
        if (!source.isInterned()) {
            return source.key(row);
        }
        int code = (int) source.cell(row);
        PoolBlock block = source.pool().block(code);
        ValuePool pool = target.pool();
        int from = block.start(code);
        int to = block.end(code);
        return pool.codes.find(pool.blocks, pool.size, Hashing.of(block.bytes, from, to), block.bytes, from, to);
    }

    /** Returns about how much heap a store's values take, whatever room it has set aside for more. */
    public static long weightOf(Store store) {
        long bytes = (long) store.liveRows() * store.columnCount() * Long.BYTES;
        for (int column = 0; column < store.columnCount(); column++) {
            bytes += store.column(column).isInterned() ? store.column(column).pool().weight : 0;
        }
        return bytes;
    }
}
