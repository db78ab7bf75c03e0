package io.colql.internal.storage;

import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.function.Supplier;

/** What must hold of any published store. */
public final class StoreInvariants {
    private StoreInvariants() {}

    public static void require(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new AssertionError("Broken invariant: " + otherwise.get());
        }
    }

    /** Returns a page's words if they belong to no table, and otherwise null. */
    public static long[] sharedWords(Page page) {
        return page.sharesWords() ? page.words() : null;
    }

    public static void checkDeleteMarks(Store store) {
        int marked = 0;
        int live = 0;
        long[] mask = Masks.forPage();
        for (int page = 0; page < store.pageCount(); page++) {
            long[] marks = store.deleted().page(page).words();
            marked += Masks.count(marks);
            store.liveRows(page, mask);
            live += Masks.count(mask);
        }
        require(marked == store.deletedRows(), () -> "the marks disagree with " + store.deletedRows() + " deletes");
        require(live == store.liveRows(), () -> "the masks disagree with " + store.liveRows() + " live rows");
    }

    public static void checkColumn(Store store, int index, boolean nullable) {
        ColumnData column = store.column(index);
        for (int page = 0; page < store.pageCount(); page++) {
            checkPage(store, column, page, nullable, "page " + page + " of column " + index);
        }
        if (column.isInterned()) {
            checkDictionary(column.pool(), "the dictionary of column " + index);
        }
    }

    private static void checkPage(Store store, ColumnData column, int index, boolean nullable, String name) {
        Page page = column.page(index);
        require(Integer.bitCount(page.width()) == 1 && page.width() <= Long.SIZE, () -> name + " has an odd width");
        require(
                page.words().length >= Layout.unitsFor(store.rowsIn(index), Long.SIZE) * page.width(),
                () -> name + " is too short for its rows");
        require(
                page.nulls() == null || BitSet.valueOf(page.nulls()).length() <= store.rowsIn(index),
                () -> name + " has a null past its rows");
        long top = page.base() + Page.laneMask(page.width());
        require(
                page.step() == 1
                        || (store.rowsIn(index) == Layout.PAGE_ROWS
                                && page.base() == page.min()
                                && page.max() - page.min() >= Steps.LEAST_SPAN
                                && (page.max() - page.min()) % page.step() == 0),
                () -> name + " has a step that does not suit it");
        require(page.step() > 1 || top >= page.base(), () -> name + " has lanes that reach past a long");
        for (int offset = 0; offset < store.rowsIn(index); offset++) {
            if (!store.isLive(Layout.firstRowOf(index) + offset)) {
                continue;
            }
            require(page.words() != Page.EMPTY.words(), () -> name + " was released with a live row");
            int row = Layout.firstRowOf(index) + offset;
            require(column.isNull(row) == page.isNull(offset), () -> name + " has a null that the column denies");
            if (page.isNull(offset)) {
                require(nullable, () -> name + " has a null that its type forbids");
                continue;
            }
            long cell = page.cell(offset);
            require(column.cell(row) == cell, () -> name + " has an outdated address");
            require(page.min() <= cell && cell <= page.max(), () -> name + " has " + cell + " outside its bounds");
            require(
                    !column.isInterned() || (cell >= 0 && cell < column.pool().size()),
                    () -> name + " has the unknown code " + cell);
        }
    }

    private static void checkDictionary(ValuePool dictionary, String name) {
        long weight = 0;
        for (int code = 0; code < dictionary.size(); code++) {
            byte[] value = dictionary.value(code);
            weight += value.length + PoolBlock.ENTRY_OVERHEAD;
            require(dictionary.find(value) == code, () -> name + " has a value twice, or cannot find it");
            require(
                    dictionary.text(code).equals(new String(value, StandardCharsets.UTF_8)),
                    () -> name + " caches another text than it stores");
        }
        require(weight == dictionary.weight, () -> name + " has lost count of its weight");
    }
}
