package io.colql.internal.index.ordered;

import io.colql.internal.index.IndexKey;
import io.colql.internal.index.RowKeys;
import io.colql.internal.sort.RadixSort;
import io.colql.internal.sort.RowSorter;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrays;

/** The rows of a build in the making. Stages hand it on, and the tasks of one stage write disjoint parts. */
final class SortOutput {
    static final int PREFETCHED_ROWS = 512;
    private static final int ONE_FOR_EACH_ROW = -1;

    final Store store;
    final RowKeys keys;
    int[] rows = IntArrays.EMPTY_ARRAY;
    int nonNull;

    /** How long the array must be. */
    int length;

    SortOutput(Store store, IndexKey key) {
        this.store = store;
        this.keys = key.in(store);
    }

    /** Makes the array and fills its end with the null rows. */
    void allocate() {
        allocate(ONE_FOR_EACH_ROW);
    }

    /** Makes it with room for so many entries before those. */
    void allocate(int entries) {
        long[] mask = Masks.forPage();
        int nulls = 0;
        for (int page = 0; page < store.pageCount(); page++) {
            nulls += nullRows(page, mask) ? Masks.count(mask) : 0;
        }
        nonNull = entries == ONE_FOR_EACH_ROW ? store.liveRows() - nulls : entries;
        length = nonNull + nulls;
        rows = new int[length];
        for (int page = 0, at = nonNull; at < rows.length; page++) {
            at = nullRows(page, mask) ? Masks.positions(mask, Layout.firstRowOf(page), rows, at) : at;
        }
        if (!keys.leadsDecide()) {
            new RowSorter(keys.order()).sort(rows, nonNull, rows.length);
        }
    }

    private boolean nullRows(int page, long[] mask) {
        long[] nulls = keys.column(0).page(page).nulls();
        if (nulls != null) {
            store.liveRows(page, mask);
            Masks.and(mask, nulls);
        }
        return nulls != null;
    }

    /** Sorts ascending rows by their leads, which move with them, and then those with the same lead by their keys. */
    void sort(RadixSort sorter, RowSorter ties, long[] leads, int[] ids, int from, int to) {
        sorter.sort(leads, ids, from, to);
        for (int start = from, end, fetched = from; !keys.leadsDecide() && start < to; start = end) {
            end = start + 1;
            while (end < to && leads[end] == leads[start]) {
                end++;
            }
            if (end > fetched) {
                fetched = Math.min(start + PREFETCHED_ROWS, to);
                keys.prefetch(ids, start, fetched);
            }
            ties.sortTies(leads[start], ids, start, end);
        }
    }

    /** Returns where one of several equal shares of a total begins. */
    static int share(int total, int part, int parts) {
        return (int) ((long) total * part / parts);
    }
}
