package io.colql.internal.scan;

import io.colql.internal.filter.Filter;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** Finds the rows that match a resolved filter, page by page, and counts the rows that it looks at. Thread-safe. */
public final class Scan {
    private final Store store;
    private final Filter filter;
    private final LongAdder rowsScanned = new LongAdder();

    public Scan(Store store, Filter filter) {
        this.store = store;
        this.filter = filter;
    }

    public Store store() {
        return store;
    }

    /** Returns how many live rows lie, at most, in the pages that bounds do not rule out, up to about enough. */
    public static long rowsWithinBounds(Store store, Filter filter, long enough) {
        long rows = 0;
        for (int page = 0; page < store.pageCount() && rows < enough; page++) {
            rows += filter.mayMatch(page) ? store.rowsIn(page) : 0;
        }
        return Math.min(rows, store.liveRows());
    }

    /** Sets the mask to a page's matches; or returns false, leaving the mask undefined, if it can have none. */
    boolean matches(int page, long[] mask) {
        if (!filter.mayMatch(page)) {
            return false;
        }
        store.liveRows(page, mask);
        filter.narrow(page, mask);
        rowsScanned.add(store.rowsIn(page));
        return true;
    }

    /** Returns whether one row is live and matches. It is not counted. */
    public boolean matches(int row) {
        return store.isLive(row) && filter.test(row);
    }

    /** Returns those of some rows that are live and match, perhaps in the same array. They are not counted. */
    public int[] matchesAmong(int[] rows) {
        int count = 0;
        for (int row : rows) {
            rows[count] = row;
            count += store.isLive(row) ? 1 : 0;
        }
        for (Filter part : filter.conjuncts()) {
            count = part.keep(rows, count);
        }
        return count == rows.length ? rows : Arrays.copyOf(rows, count);
    }

    /** Adds the deleted rows that match and still have their cells. */
    public void addDeletedMatches(IntArrayList out) {
        long[] mask = Masks.forPage();
        for (int page = 0; page < store.pageCount(); page++) {
            if (filter.mayMatch(page) && store.deletedRows(page, mask)) {
                filter.narrow(page, mask);
                int size = out.size();
                out.size(size + Masks.count(mask));
                Masks.positions(mask, Layout.firstRowOf(page), out.elements(), size);
            }
        }
    }

    public RowCursor cursor(int fromPage, int toPage) {
        return new RowCursor() {
            private int page = fromPage;

            @Override
            public boolean next(Batch batch) {
                while (page < toPage) {
                    int current = page++;
                    if (matches(current, batch.mask()) && batch.selectPage(current)) {
                        return true;
                    }
                }
                return false;
            }
        };
    }

    /** Adds the matches from a row on. */
    public void addMatchesFrom(int firstRow, IntArrayList out) {
        if (firstRow >= store.rowLimit()) {
            return;
        }
        long[] mask = Masks.forPage();
        long[] earlier = Masks.forPage();
        Masks.setFirst(earlier, Layout.offsetOf(firstRow));
        for (int page = Layout.pageOf(firstRow); page < store.pageCount(); page++) {
            if (matches(page, mask)) {
                if (page == Layout.pageOf(firstRow)) {
                    Masks.andNot(mask, earlier);
                }
                int at = out.size();
                int end = at + Masks.count(mask);
                // Setting the size alone would grow the list by no more than it must, for each page anew.
                out.ensureCapacity(end <= out.elements().length ? end : Math.max(end, 2 * at));
                out.size(end);
                Masks.positions(mask, Layout.firstRowOf(page), out.elements(), at);
            }
        }
    }

    /** Counts rows that were looked at one by one. */
    public void countScanned(long rows) {
        rowsScanned.add(rows);
    }

    public long rowsScanned() {
        return rowsScanned.sum();
    }
}
