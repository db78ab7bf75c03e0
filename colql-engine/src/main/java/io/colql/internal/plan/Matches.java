package io.colql.internal.plan;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.RowOrder;
import io.colql.internal.scan.Scan;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.scan.TopRows;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The rows that meet a query's conditions, in its order, found as its plan says. It knows of no callback or window. */
public final class Matches {
    /** A scan of fewer rows than this is over before another thread would arrive. */
    private static final long PARALLEL_ROWS = 4L * Layout.SEGMENT_PAGES * Layout.PAGE_ROWS;

    private final Store store;
    private final Scan scan;
    private final int scanThreads;
    private Plan plan;

    public Matches(Plan plan, int scanThreads) {
        this.plan = plan;
        this.store = plan.version.store();
        this.scan = new Scan(store, plan.filter);
        this.scanThreads = scanThreads;
    }

    /** Returns the plan that is being followed, which changes if an ordered read is given up. */
    public Plan plan() {
        return plan;
    }

    public long rowsScanned() {
        return scan.rowsScanned();
    }

    /** Returns at least as many rows as the goal needs, as lazily as the plan allows. */
    public RowCursor cursor() {
        if (plan.walk != null) {
            return new IndexWalk(plan, plan.walk, scan, () -> {
                plan = plan.withoutWalk();
                return toArray();
            });
        }
        return isLazy() ? scan.cursor(0, store.pageCount()) : new ListCursor(toArray());
    }

    /** Returns whether {@link #cursor()} does less than {@link #toArray()} when it is not read to its end. */
    public boolean isLazy() {
        return plan.walk != null || (plan.access == null && plan.goal.order().isEmpty());
    }

    /** Returns at least as many rows as the goal needs. */
    public int[] toArray() {
        if (plan.walk != null) {
            return cursor().drain().toIntArray();
        }
        if (plan.goal.order().isEmpty()) {
            return inInsertionOrder();
        }
        RowOrder order = new RowOrder(store, plan.goal.order());
        long needed = plan.goal.needed();
        if (plan.access == null && RowOrder.prefersHeap(needed, store.liveRows())) {
            return TopRows.find(scan, order, (int) needed, threadsFor(store.liveRows()));
        }
        return order.first(inInsertionOrder(), needed);
    }

    public long count() {
        if (plan.access != null) {
            boolean known = plan.access instanceof Access.Stretches && plan.access.isExactFor(plan.filter, store);
            return known ? plan.access.matches() : candidates(plan.access).length;
        }
        if (plan.filter.conjuncts().isEmpty()) {
            return store.liveRows();
        }
        return fold(Matches::countOf, Long::sum);
    }

    public static long countOf(RowCursor cursor) {
        long count = 0;
        for (Batch batch = new Batch(); cursor.next(batch); ) {
            count += batch.size();
        }
        return count;
    }

    /**
     * Reduces the rows of each segment, in insertion order, and merges the results in order. Candidates from an index
     * are cut at the same places as a scan is, so that a floating sum comes out the same.
     */
    public <P> P fold(Function<RowCursor, P> reduce, BinaryOperator<P> merge) {
        if (plan.access == null) {
            boolean large = threadsFor(store.liveRows()) > 1;
            return SegmentFold.run(
                    SegmentFold.segmentsOf(store),
                    large ? threadsFor(plan.candidateRows(PARALLEL_ROWS)) : 1,
                    segment -> reduce.apply(scan.cursor(
                            SegmentFold.firstPageOf(store, segment), SegmentFold.firstPageOf(store, segment + 1))),
                    merge);
        }
        int[] rows = candidates(plan.access);
        IntArrayList cuts = IntArrayList.of(0);
        for (int i = 1; i < rows.length; i++) {
            if (Layout.pageOf(rows[i]) / Layout.SEGMENT_PAGES != Layout.pageOf(rows[i - 1]) / Layout.SEGMENT_PAGES) {
                cuts.add(i);
            }
        }
        cuts.add(rows.length);
        return SegmentFold.run(
                cuts.size() - 1,
                1,
                cut -> reduce.apply(new ListCursor(rows, cuts.getInt(cut), cuts.getInt(cut + 1))),
                merge);
    }

    private int threadsFor(long rows) {
        return rows >= PARALLEL_ROWS ? scanThreads : 1;
    }

    private int[] inInsertionOrder() {
        if (plan.access != null) {
            return candidates(plan.access);
        }
        return fold(RowCursor::drain, (all, more) -> {
                    all.addElements(all.size(), more.elements(), 0, more.size());
                    return all;
                })
                .toIntArray();
    }

    private int[] candidates(Access access) {
        IntArrayList found = new IntArrayList((int) access.matches());
        access.addCandidates(store, found);
        scan.countScanned(access.rowsRead(store));
        int[] rows = RowIds.distinct(found, store.rowLimit());
        return access.isExactFor(plan.filter, store) ? rows : scan.matchesAmong(rows);
    }
}
