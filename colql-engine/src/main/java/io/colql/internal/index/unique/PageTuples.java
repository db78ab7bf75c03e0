package io.colql.internal.index.unique;

import io.colql.internal.index.IndexKey;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;

/** The live rows that have no null in their key, with their tuples, a page at a time. */
final class PageTuples {
    final int[] rows;

    /** Each row's tuple as {@link KeyTable#fold} gives it. */
    final long[] folded;

    int count;

    private final IndexKey key;
    private final Store store;
    private final long[] mask = Masks.forPage();
    private final long[][] parts;
    private final long[] tuple;
    private int page = -1;

    PageTuples(IndexKey key, Store store) {
        this.key = key;
        this.store = store;
        this.rows = new int[Math.min(store.rowLimit(), Layout.PAGE_ROWS)];
        this.parts = new long[key.width()][rows.length];
        this.folded = key.width() == 1 ? parts[0] : new long[rows.length];
        this.tuple = new long[key.width()];
    }

    boolean next() {
        if (++page == store.pageCount()) {
            return false;
        }
        store.liveRows(page, mask);
        for (int part = 0; part < parts.length; part++) {
            long[] nulls = key.column(part).in(store).bounds(page).nulls();
            if (nulls != null) {
                int candidates = Masks.count(mask);
                Masks.andNot(mask, nulls);
                if (Masks.count(mask) < candidates) {
                    // A snapshot's pages do not pass through the codec, which refuses a null in the table's key.
                    key.column(part).codec().checkNullable();
                }
            }
        }
        for (int part = 0; part < parts.length; part++) {
            key.column(part).in(store).readKeys(page, mask, parts[part]);
        }
        count = Masks.positions(mask, Layout.firstRowOf(page), rows, 0);
        for (int i = 0; parts.length > 1 && i < count; i++) {
            folded[i] = KeyTable.fold(tuple(i));
        }
        return true;
    }

    /** Returns one row's tuple, in an array that the next call reuses. */
    long[] tuple(int position) {
        for (int part = 0; part < tuple.length; part++) {
            tuple[part] = parts[part][position];
        }
        return tuple;
    }
}
