package io.colql.internal.scan;

import io.colql.internal.filter.CellCriterion;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Keyset;
import io.colql.internal.operand.Operand;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.sort.RadixSort;
import io.colql.internal.sort.RowHeap;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Store;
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
    private final RowOrder order;
    private final Operand first;
    private final Direction direction;
    private final CellSource column;
    private final RowHeap heap;
    private final long[] mask = Masks.forPage();

    /** For text, whose pages have no bounds: what lets through only the rows that can beat some earlier threshold. */
    private @Nullable Filter textContenders;
    /** A row that is known to be beaten by no more rows than are wanted, or -1. */
    private int threshold;

    private TopRows(Scan scan, Operand first, RowOrder order, int count, int threshold) {
        this.scan = scan;
        this.first = first;
        this.order = order;
        this.direction = order.keys().get(0).direction();
        this.column = order.keys().get(0).cells();
        this.heap = new RowHeap(order, count);
        this.threshold = threshold;
    }

    /** Returns the first {@code count} matches in an order whose first key is on the given operand. */
    public static int[] find(Scan scan, Operand first, RowOrder order, int count, int threads) {
        Store store = scan.store();
        TopRows best = new TopRows(scan, first, order, count, -1);
        int[] pages = best.pagesByPromise();
        long[] visited = Masks.withCapacity(pages.length);
        for (int i = 0; i < pages.length && count > 0 && best.mayImprove(pages[i]); i++) {
            if (Integer.bitCount(i) == 1 || i > pages.length / BEST_FIRST_SHARE) {
                best.raiseTextBar();
            }
            if (i > pages.length / BEST_FIRST_SHARE) {
                IntFunction<RowHeap> segment = index -> {
                    TopRows part = new TopRows(scan, first, order, count, best.threshold);
                    part.textContenders = best.textContenders;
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
            return Long.MIN_VALUE;
        }
        return rank(column.keyOf(direction.descending() ? data.max() : data.min()));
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
        if (threshold >= 0 && column.isInterned() && !column.isNull(threshold)) {
            textContenders = Keyset.textUpTo(
                    first, order.keys().get(0), threshold, scan.store().rowLimit());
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
        if (!scan.matches(page, mask)) {
            return;
        }
        if (hasBar()) {
            long bar = column.key(threshold);
            // The cell below a key of 0 may be -0.0, which ties with it.
            CellSet contenders = direction.descending()
                    ? CellSet.range(bar == 0 ? -1 : bar, Long.MAX_VALUE)
                    : CellSet.range(Long.MIN_VALUE, bar);
            new CellCriterion(first, contenders, direction.nullsFirst(), ComparisonKind.RANGE, "")
                    .on(column)
                    .narrow(page, mask);
        } else if (textContenders != null) {
            textContenders.narrow(page, mask);
        } else if (first.joinCost() > 0) {
            // The heap reads one row at a time, and a relation would search the other table for each alone.
            column.page(page, mask);
        }
        for (int group = 0; group < mask.length; group++) {
            for (long rows = mask[group]; rows != 0; rows &= rows - 1) {
                heap.offer(Layout.firstRowOf(page) + group * Long.SIZE + Long.numberOfTrailingZeros(rows));
            }
        }
        int last = heap.threshold();
        if (last >= 0 && (threshold < 0 || order.compare(last, threshold) < 0)) {
            threshold = last;
        }
    }
}
