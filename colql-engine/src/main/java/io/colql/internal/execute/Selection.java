package io.colql.internal.execute;

import io.colql.internal.aggregate.GroupLimit;
import io.colql.internal.filter.Overflows;
import io.colql.internal.index.Access;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.SortKey;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.row.RowView;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.Scan;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.scan.TopRows;
import io.colql.internal.scan.Window;
import io.colql.internal.sort.RowIds;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A query's rows in one version: those that its plan finds, then its callbacks, its limit by group and its window. */
public final class Selection<T> {
    /** A scan of fewer rows than this is over before another thread would arrive. */
    private static final long PARALLEL_ROWS = 4L * Layout.SEGMENT_PAGES * Layout.PAGE_ROWS;

    private final QuerySpec<T> spec;
    private final Store store;
    private final Scan scan;
    private final int scanThreads;
    private final Plan plan;
    private boolean gaveUpWalk;
    private long materialized;

    Selection(QuerySpec<T> spec, Plan plan, int scanThreads) {
        this.spec = spec;
        this.plan = plan;
        this.store = plan.version().store();
        this.scan = new Scan(store, plan.filter());
        this.scanThreads = scanThreads;
        checkOverflows();
    }

    /** Selects rows of a version for the engine's own use. It reports nothing, and asks for no rebuild. */
    public static <T> Selection<T> of(Scope<T> scope, Version version, QuerySpec<T> spec) {
        Plan plan = Reading.of(scope, version, spec, List.of()).plan(spec, false);
        return new Selection<>(spec, plan, scope.context().scanThreads());
    }

    /** Fails if an overflow decides whether a row is kept or where it comes, whether or not the plan would read it. */
    private void checkOverflows() {
        Overflows overflows = spec.overflows(plan.filter(), evaluator());
        if (!overflows.arePossible()) {
            return;
        }
        IntPredicate accepted = row -> spec.callbacksAccept(store, row);
        if (plan.access() == null) {
            overflows.check(store, accepted);
        } else {
            IntArrayList candidates = new IntArrayList();
            plan.access().addCandidates(candidates);
            overflows.check(store, RowIds.distinct(candidates, store.rowLimit()), accepted);
        }
    }

    /** Returns the rows, in order. */
    public int[] rows() {
        return stopsEarly() ? cursor().drain().toIntArray() : spec.window().slice(matches());
    }

    /** Returns the rows, in order, as lazily as the plan allows. */
    RowCursor cursor() {
        int[] leaders = spec.window().limit() == 0 ? null : leaders();
        if (leaders != null) {
            return spec.window()
                    .over(new ListCursor(order().first(leaders, spec.window().end())));
        }
        RowCursor rows = spec.window().limit() == 0 ? batch -> false : matchCursor();
        if (!spec.callbacks().isEmpty()) {
            rows = new CallbackCursor<>(rows, builder(spec.shape().whole()), spec.callbacks());
        }
        GroupLimit limitBy = spec.limitBy();
        return spec.window()
                .over(limitBy == null ? rows : limitBy.over(rows, evaluator(), plan.candidateRows(Runs.MANY_ROWS)));
    }

    /** Some rows, and how many they were taken from. */
    record Slice(int[] rows, int total) {}

    /** Returns a window of a query that has none, with the total, from one pass, so that no callback runs twice for a row. */
    Slice slice(Window window) {
        int[] leaders = leaders();
        int[] all = leaders == null ? rows() : leaders;
        return new Slice(window.slice(leaders == null ? all : order().first(leaders, window.end())), all.length);
    }

    long count() {
        int[] leaders = leaders();
        if (leaders != null) {
            return spec.window().sizeOf(leaders.length);
        }
        return stopsEarly() ? cursor().count() : spec.window().sizeOf(countMatches());
    }

    /** Returns the rows: by segments if they are simply the matches, and otherwise as one run. */
    Runs runs() {
        if (spec.callbacks().isEmpty() && spec.keepsAllMatches() && spec.order().isEmpty()) {
            return matchRuns();
        }
        long expected =
                Math.min(plan.candidateRows(Runs.MANY_ROWS), spec.window().limit());
        return Runs.of(cursor(), spec.order().isEmpty(), expected);
    }

    private boolean stopsEarly() {
        return !spec.callbacks().isEmpty()
                || spec.limitBy() != null
                || (isLazy() && spec.window().limit() < store.liveRows());
    }

    /** Returns whether a cursor of the matches does less than finding them all, when it is not read to its end. */
    private boolean isLazy() {
        return plan.walk() != null || (plan.access() == null && spec.order().isEmpty());
    }

    private RowCursor matchCursor() {
        if (plan.walk() != null) {
            return plan.walk().cursor(scan, order(), plan.goal().needed(), () -> {
                gaveUpWalk = true;
                return matchesWithoutWalk();
            });
        }
        return isLazy() ? scan.cursor(0, store.pageCount()) : new ListCursor(matches());
    }

    /** Returns, ascending, the rows that a limit by group keeps; or null if they can only be picked from sorted matches. */
    private int @Nullable [] leaders() {
        GroupLimit limitBy = spec.limitBy();
        if (limitBy == null || !spec.callbacks().isEmpty() || spec.order().isEmpty() || plan.walk() != null) {
            return null;
        }
        RowOrder order = order();
        return limitBy.canRankBy(order) ? limitBy.leaders(matchRuns(), evaluator(), order) : null;
    }

    /** Returns the rows that meet the conditions, in order: at least as many as the plan's goal needs. */
    private int[] matches() {
        return plan.walk() == null
                ? matchesWithoutWalk()
                : matchCursor().drain().toIntArray();
    }

    private int[] matchesWithoutWalk() {
        if (spec.order().isEmpty()) {
            Access access = plan.access();
            int[] first = access != null && access.isExactFor(plan.filter())
                    ? access.firstRows(plan.goal().needed())
                    : null;
            scan.countScanned(first == null ? 0 : first.length);
            return first == null ? inInsertionOrder() : first;
        }
        RowOrder order = order();
        long needed = plan.goal().needed();

        if (plan.access() == null && RowOrder.prefersHeap(needed, store.liveRows())) {
            return TopRows.find(scan, spec.order().get(0).operand(), order, (int) needed, threadsFor(store.liveRows()));
        }
        return order.first(inInsertionOrder(), needed);
    }

    private RowOrder order() {
        return SortKey.open(spec.order(), evaluator());
    }

    private int[] inInsertionOrder() {
        if (plan.access() != null) {
            return matchesOf(plan.access());
        }
        return matchRuns()
                .fold(RowCursor::drain, (all, more) -> {
                    all.addElements(all.size(), more.elements(), 0, more.size());
                    return all;
                })
                .toIntArray();
    }

    private long countMatches() {
        Access access = plan.access();
        if (access != null) {
            return access.isCounted() && access.isExactFor(plan.filter()) ? access.matches() : matchesOf(access).length;
        }
        return plan.filter().conjuncts().isEmpty()
                ? store.liveRows()
                : matchRuns().fold(RowCursor::count, Long::sum);
    }

    /**
     * Returns the matches of each segment, in insertion order. Candidates from an index are cut at the same places as a
     * scan is, so that a floating sum comes out the same.
     */
    private Runs matchRuns() {
        if (plan.access() == null) {
            long expected = Scan.rowsWithinBounds(store, plan.filter(), Runs.MANY_ROWS);
            return new Runs(
                    SegmentFold.segmentsOf(store),
                    segment -> scan.cursor(
                            SegmentFold.firstPageOf(store, segment), SegmentFold.firstPageOf(store, segment + 1)),
                    threadsFor(expected),
                    true,
                    expected);
        }
        int[] rows = matchesOf(plan.access());
        IntArrayList cuts = IntArrayList.of(0);
        for (int i = 1; i < rows.length; i++) {
            if (Layout.pageOf(rows[i]) / Layout.SEGMENT_PAGES != Layout.pageOf(rows[i - 1]) / Layout.SEGMENT_PAGES) {
                cuts.add(i);
            }
        }
        cuts.add(rows.length);
        return new Runs(
                cuts.size() - 1,
                cut -> new ListCursor(rows, cuts.getInt(cut), cuts.getInt(cut + 1)),
                1,
                true,
                rows.length);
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

    Plan plan() {
        return plan;
    }

    /** Returns the plan for a report, which differs if reading an index in order turned out slower than sorting. */
    Plan planFollowed() {
        return gaveUpWalk ? Planner.withoutWalk(plan) : plan;
    }

    /** Returns whether it sorts its rows, as no index gives their order. */
    boolean sorts() {
        return (plan.walk() == null || gaveUpWalk) && !spec.order().isEmpty();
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
