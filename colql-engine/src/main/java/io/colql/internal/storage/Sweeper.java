package io.colql.internal.storage;

import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rewrites columns without what is dead in them. Pool codes keep their order, so an index keeps its own. */
public final class Sweeper {
    private Sweeper() {}

    /** Returns a column of the live rows alone, renumbered from 0, with only the values that they use. */
    public static ColumnData withoutDeletedRows(Store store, ColumnData column) {
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(column.encoding()), 0);
        int[] recode = column.isInterned() ? copyValues(column.pool(), usedCodes(store, column), editor) : null;
        long[] live = Masks.forPage();
        int[] offsets = new int[Layout.PAGE_ROWS];
        int next = 0;
        for (int index = 0; index < store.pageCount(); index++) {
            store.liveRows(index, live);
            Page page = column.page(index);
            int count = Masks.positions(live, 0, offsets, 0);
            for (int i = 0; i < count; i++) {
                copyCell(page, offsets[i], recode, editor, next);
                if (column.details() != null) {
                    editor.setDetail(next, column.detail(Layout.firstRowOf(index) + offsets[i]));
                }
                next++;
            }
        }
        return editor.toColumn();
    }

    /** Returns an interned column without the values that no live row uses, or empty if those are few. */
    public static Optional<ColumnData> withoutDeadValues(Store store, ColumnData column) {
        ValuePool pool = column.pool();
        BitSet used = usedCodes(store, column);
        long usedWeight =
                used.stream().mapToLong(code -> pool.block(code).weight(code)).sum();
        if (usedWeight > pool.weight - pool.weight / 8) {
            return Optional.empty();
        }
        ColumnEditor editor = new ColumnEditor(ColumnData.empty(column.encoding()), 0);
        int[] recode = copyValues(pool, used, editor);
        for (int row = 0; row < store.rowLimit(); row++) {
            if (store.isLive(row)) {
                copyCell(column.pageOf(row), Layout.offsetOf(row), recode, editor, row);
            } else {
                editor.setNull(row);
            }
        }
        return Optional.of(editor.toColumn());
    }

    /** Returns the column as it is, noting that it was just searched for dead values in vain. */
    public static ColumnData markSwept(ColumnData column) {
        return column.withPool(column.pool().sweptInVain());
    }

    private static BitSet usedCodes(Store store, ColumnData column) {
        BitSet used = new BitSet(column.pool().size());
        long[] nonNull = Masks.forPage();
        long[] cells = new long[Layout.PAGE_ROWS];
        for (int index = 0; index < store.pageCount(); index++) {
            store.nonNullRows(column, index, nonNull);
            int count = column.page(index).read(nonNull, cells);
            for (int i = 0; i < count; i++) {
                used.set((int) cells[i]);
            }
        }
        return used;
    }

    private static int[] copyValues(ValuePool pool, BitSet used, ColumnEditor editor) {
        int[] recode = new int[pool.size()];
        editor.pool().expect(used.cardinality());
        for (int code = used.nextSetBit(0); code >= 0; code = used.nextSetBit(code + 1)) {
            PoolBlock block = pool.block(code);
            recode[code] = editor.pool().intern(block.bytes, block.start(code), block.end(code));
        }
        return recode;
    }

    private static void copyCell(Page page, int offset, int @Nullable [] recode, ColumnEditor editor, int row) {
        if (page.isNull(offset)) {
            editor.setNull(row);
        } else {
            long cell = page.cell(offset);
            editor.set(row, recode == null ? cell : recode[(int) cell]);
        }
    }
}
