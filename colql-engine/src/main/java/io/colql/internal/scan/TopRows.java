package io.colql.internal.scan;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Contenders;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Keyset;
import io.colql.internal.operand.SortKey;
import io.colql.internal.sort.CellOrder;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.sort.RadixSort;
import io.colql.internal.sort.RowHeap;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first few rows of an order without an index and without sorting the table. It visits the pages whose
 * bounds promise most first; once it holds enough rows, the last of them rules out most other pages unread.
 */
public final class TopRows {
    /** If this share of the pages has not settled it, the rest are scanned in table order, and in parallel. */
    private static final int BEST_FIRST_SHARE = 16;

    private final Scan scan;
    private final Contenders contenders;
    private final RowOrder order;
    private final Direction direction;
    private final CellSource column;
    private final RowHeap heap;
    private final long[] mask = Masks.forPage();

    /** The ranks that the first key is at least, in rows before an id and in the others. */
    private final Floor floor;

    /** What lets through only the rows that can beat the threshold by the keys before the first text. */
    private @Nullable Filter cellBar;

    /** Likewise by all keys, if one is text, for some earlier threshold. */
    private @Nullable Filter textBar;

    /** A row that is known to be beaten by no more rows than are wanted, or -1. */
    private int threshold = -1;

    private record Floor(long early, long fromRow, long late) {
        static final Floor NONE = new Floor(Long.MIN_VALUE, 0, Long.MIN_VALUE);

        long of(int page) {
            return Layout.firstRowOf(page) + (long) Layout.PAGE_ROWS <= fromRow ? early : late;
        }
    }

    private TopRows(Scan scan, Contenders contenders, Floor floor, int count) {
        this.scan = scan;
        this.contenders = contenders;
        this.floor = floor;
        this.order = contenders.order();
        this.direction = order.keys().get(0).direction();
        this.column = order.keys().get(0).cells();
        this.heap = new RowHeap(order, count);
    }

    /** Behind a position, no page can promise more than that. With one key, the rows before it cannot even tie. */
    private static Floor floorOf(RowOrder order, @Nullable Keyset start) {
        CellOrder first = order.keys().get(0);
        if (start == null || first.collation() != Collation.KEYS) {
            return Floor.NONE;
        }
        long late = leastRank(first, start.reaching(0, first.cells(), true));
        long early = order.keys().size() == 1 ? leastRank(first, start.reaching(0, first.cells(), false)) : late;
        return new Floor(early, start.firstTiedRow(), late);
    }

    private static long leastRank(CellOrder key, Filter filter) {
        if (!(filter instanceof CellFilter reached)
                || reached.cells().ranges() != 1
                || (reached.matchesNull() && key.direction().nullsFirst())) {
            return Long.MIN_VALUE;
        }
        return key.direction().descending()
                ? ~key.cells().keyOf(reached.cells().last(0))
                : key.cells().keyOf(reached.cells().first(0));
    }

    /** Returns the first {@code count} matches, which are all behind the start if there is one. */
    public static int[] find(
            Scan scan, List<SortKey> keys, RowOrder order, @Nullable Keyset start, int count, int threads) {
        Store store = scan.store();
        TopRows best = new TopRows(scan, new Contenders(keys, order, store.rowLimit()), floorOf(order, start), count);
        int[] pages = best.pagesByPromise();
        long[] visited = Masks.withCapacity(pages.length);
        for (int i = 0; i < pages.length && count > 0 && best.mayImprove(pages[i]); i++) {
            if (Integer.bitCount(i) == 1 || i > pages.length / BEST_FIRST_SHARE) {
                best.raiseTextBar();
            }
            if (i > pages.length / BEST_FIRST_SHARE) {
                IntFunction<RowHeap> segment = index -> {
                    TopRows part = new TopRows(scan, best.contenders, best.floor, count);
                    part.threshold = best.threshold;
                    part.textBar = best.textBar;
                    for (int page = SegmentFold.firstPageOf(store, index);
                            page < SegmentFold.firstPageOf(store, index + 1);
                            page++) {
                        if (!Masks.get(visited, page) && part.mayImprove(page)) {
                            part.visit(page);
                        }
                    }
                    return part.heap;
                };
                best.heap.offerAll(SegmentFold.run(SegmentFold.segmentsOf(store), threads, segment, (all, more) -> {
                    all.offerAll(more);
                    return all;
                }));
                break;
            }
            best.visit(pages[i]);
            Masks.set(visited, pages[i]);
        }
        return best.heap.toSortedArray();
    }

    private int[] pagesByPromise() {
        int[] pages = new int[scan.store().pageCount()];
        long[] promises = new long[pages.length];
        for (int page = 0; page < pages.length; page++) {
            pages[page] = page;
            promises[page] = promise(page);
        }
        new RadixSort().sort(promises, pages, 0, pages.length);
        return pages;
    }

    /** Returns a rank that no row of the page is below. */
    private long promise(int page) {
        Page data = column.bounds(page);
        if (!goesByKeys() || (direction.nullsFirst() && data.nulls() != null)) {
            return floor.of(page);
        }
        return Math.max(floor.of(page), rank(column.keyOf(direction.descending() ? data.max() : data.min())));
    }

    /** Turns a key into a number that ascends in the order asked for. */
    private long rank(long value) {
        return direction.descending() ? ~value : value;
    }

    private boolean goesByKeys() {
        return order.keys().get(0).collation() == Collation.KEYS;
    }

    private boolean hasBar() {
        return threshold >= 0 && goesByKeys() && !column.isNull(threshold);
    }

    /** A new filter must test the pool's values anew, so this is done ever less often. */
    private void raiseTextBar() {
        if (threshold >= 0 && order.keys().stream().anyMatch(key -> key.cells().isInterned())) {
            textBar = contenders.upTo(threshold, true);
        }
    }

    /** Once this is false for a page, it is false for every less promising one. */
    private boolean mayImprove(int page) {
        if (!hasBar()) {
            return true;
        }
        long bar = rank(column.key(threshold));
        long promise = promise(page);
        boolean losesTies =
                order.keys().size() == 1 && promise != Long.MIN_VALUE && Layout.firstRowOf(page) > threshold;
        return promise < bar || (promise == bar && !losesTies);
    }

    private void visit(int page) {
        Filter bar = cellBar == null && threshold >= 0 ? contenders.upTo(threshold, false) : cellBar;
        cellBar = bar;
        if ((bar != null && !bar.mayMatch(page)) || !scan.matches(page, mask)) {
            return;
        }
        if (bar != null) {
            bar.narrow(page, mask);
        }
        if (textBar != null) {
            textBar.narrow(page, mask);
        }
        int[] rows = new int[Masks.count(mask)];
        if (rows.length == 0) {
            return;
        }
        if (contenders.keys().get(0).operand().joinCost() > 0) {
            // The heap reads one row at a time, and a relation would search the other table for each alone.
            column.page(page, mask);
        }
        Masks.positions(mask, Layout.firstRowOf(page), rows, 0);
        heap.offerAll(rows);
        int last = heap.threshold();
        if (last >= 0 && (threshold < 0 || order.compare(last, threshold) < 0)) {
            threshold = last;
            cellBar = null;
        }
    }
}
