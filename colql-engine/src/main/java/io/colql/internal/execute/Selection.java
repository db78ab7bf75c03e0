package io.colql.internal.execute;

import io.colql.internal.index.Access;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.SortKey;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.row.RowView;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Scan;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.scan.TopRows;
import io.colql.internal.sort.RowIds;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** A query's rows in one version: those that its plan finds, then its callbacks, then its window. */
public final class Selection<T> {
    /** A scan of fewer rows than this is over before another thread would arrive. */
    private static final long PARALLEL_ROWS = 4L * Layout.SEGMENT_PAGES * Layout.PAGE_ROWS;

    private final QuerySpec<T> spec;
    private final Store store;
    private final Scan scan;
    private final int scanThreads;
    private Plan plan;
    private long materialized;

    Selection(QuerySpec<T> spec, Plan plan, int scanThreads) {
        this.spec = spec;
        this.plan = plan;
        this.store = plan.version().store();
        this.scan = new Scan(store, plan.filter());
        this.scanThreads = scanThreads;
    }

    /** Returns the rows, in order. */
    public int[] rows() {
        return stopsEarly() ? cursor().drain().toIntArray() : spec.window().slice(matches());
    }

    /** Returns the rows, in order, as lazily as the plan allows. */
    RowCursor cursor() {
        RowCursor rows = spec.window().limit() == 0 ? batch -> false : matchCursor();
        return spec.window()
                .over(
                        spec.callbacks().isEmpty()
                                ? rows
                                : new CallbackCursor<>(
                                        rows, builder(spec.shape().whole()), spec.callbacks()));
    }

    long count() {
        return stopsEarly() ? cursor().count() : spec.window().sizeOf(countMatches());
    }

    /** Reduces the rows in order: by segments if they are simply the matches, and otherwise as one run. */
    <P> P fold(Function<RowCursor, P> reduce, BinaryOperator<P> merge) {
        boolean plain = spec.callbacks().isEmpty()
                && spec.window().keepsAll()
                && spec.order().isEmpty();
        return plain ? foldMatches(reduce, merge) : reduce.apply(cursor());
    }

    private boolean stopsEarly() {
        return !spec.callbacks().isEmpty() || (isLazy() && spec.window().limit() < store.liveRows());
    }

    /** Returns whether a cursor of the matches does less than finding them all, when it is not read to its end. */
    private boolean isLazy() {
        return plan.walk() != null || (plan.access() == null && spec.order().isEmpty());
    }

    private RowCursor matchCursor() {
        if (plan.walk() != null) {
            return plan.walk()
                    .cursor(
                            scan,
                            SortKey.open(spec.order(), evaluator()),
                            plan.goal().needed(),
                            () -> {
                                plan = Planner.withoutWalk(plan);
                                return matches();
                            });
        }
        return isLazy() ? scan.cursor(0, store.pageCount()) : new ListCursor(matches());
    }

    /** Returns the rows that meet the conditions, in order: at least as many as the plan's goal needs. */
    private int[] matches() {
        if (plan.walk() != null) {
            return matchCursor().drain().toIntArray();
        }
        if (spec.order().isEmpty()) {
            Access access = plan.access();
            int[] first = access != null && access.isExactFor(plan.filter())
                    ? access.firstRows(plan.goal().needed())
                    : null;
            scan.countScanned(first == null ? 0 : first.length);
            return first == null ? inInsertionOrder() : first;
        }
        RowOrder order = SortKey.open(spec.order(), evaluator());
        long needed = plan.goal().needed();
        if (plan.access() == null && RowOrder.prefersHeap(needed, store.liveRows())) {
            return TopRows.find(scan, spec.order().get(0).operand(), order, (int) needed, threadsFor(store.liveRows()));
        }
        return order.first(inInsertionOrder(), needed);
    }

    private int[] inInsertionOrder() {
        if (plan.access() != null) {
            return matchesOf(plan.access());
        }
        return foldMatches(RowCursor::drain, (all, more) -> {
                    all.addAll(more);
                    return all;
                })
                .toIntArray();
    }

    private long countMatches() {
        Access access = plan.access();
        if (access != null) {
            return access.isCounted() && access.isExactFor(plan.filter()) ? access.matches() : matchesOf(access).length;
        }
        return plan.filter().conjuncts().isEmpty() ? store.liveRows() : foldMatches(RowCursor::count, Long::sum);
    }

    /**
     * Reduces the matches of each segment, in insertion order, and merges the results in order. Candidates from an index
     * are cut at the same places as a scan is, so that a floating sum comes out the same.
     */
    private <P> P foldMatches(Function<RowCursor, P> reduce, BinaryOperator<P> merge) {
        if (plan.access() == null) {
            boolean large = threadsFor(store.liveRows()) > 1;
            return SegmentFold.run(
                    SegmentFold.segmentsOf(store),
                    large ? threadsFor(plan.candidateRows(PARALLEL_ROWS)) : 1,
                    segment -> reduce.apply(scan.cursor(
                            SegmentFold.firstPageOf(store, segment), SegmentFold.firstPageOf(store, segment + 1))),
                    merge);
        }
        int[] rows = matchesOf(plan.access());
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

    private int[] matchesOf(Access access) {
        IntArrayList found = new IntArrayList((int) access.matches());
        access.addCandidates(found);
        scan.countScanned(access.matches() + access.patchRows());
        int[] rows = RowIds.distinct(found, store.rowLimit());
        return access.isExactFor(plan.filter()) ? rows : scan.matchesAmong(rows);
    }

    private int threadsFor(long rows) {
        return rows >= PARALLEL_ROWS ? scanThreads : 1;
    }

    /** Returns what builds selected rows through a view, and counts them. */
    <R> RowBuilder<R> builder(RowView<R> view) {
        return new RowBuilder<>(view, plan, () -> materialized++);
    }

    Evaluator evaluator() {
        return plan.evaluator();
    }

    /** Returns the plan that is being followed, which changes if an ordered read is given up. */
    Plan plan() {
        return plan;
    }

    /** Returns at most how many rows there are, or any number from {@code enough} on if there may be so many. */
    long expectedRows(long enough) {
        return Math.min(plan.candidateRows(enough), spec.window().limit());
    }

    long rowsScanned() {
        return scan.rowsScanned();
    }

    long materialized() {
        return materialized;
    }

    /** Counts rows that a write built. */
    public void countMaterialized(int rows) {
        materialized += rows;
    }
}
