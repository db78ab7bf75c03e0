package io.colql.internal.build;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** The rows of a build in the making. Stages hand it on, and the tasks of one stage write disjoint parts. */
final class Output {
    final Store store;
    final ColumnData column;
    int[] rows = IntArrays.EMPTY_ARRAY;
    int valued;

    Output(Store store, int column) {
        this.store = store;
        this.column = store.column(column);
    }

    /** Makes the array and fills its end with the null rows, which need no sorting. */
    void allocate() {
        long[] mask = Masks.forPage();
        int nulls = 0;
        for (int page = 0; page < store.pageCount(); page++) {
            nulls += nullRows(page, mask) ? Masks.count(mask) : 0;
        }
        rows = new int[store.liveRows()];
        valued = rows.length - nulls;
        for (int page = 0, at = valued; at < rows.length; page++) {
            at = nullRows(page, mask) ? Masks.positions(mask, Layout.firstRowOf(page), rows, at) : at;
        }
    }

    private boolean nullRows(int page, long[] mask) {
        long[] nulls = column.page(page).nulls();
        if (nulls != null) {
            store.liveRows(page, mask);
            Masks.and(mask, nulls);
        }
        return nulls != null;
    }

    /** Returns where one of several equal shares of a total begins. */
    static int share(int total, int part, int parts) {
        return (int) ((long) total * part / parts);
    }
}
