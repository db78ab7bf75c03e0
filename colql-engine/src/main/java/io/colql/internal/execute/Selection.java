package io.colql.internal.execute;

import io.colql.internal.aggregate.FirstRowsPerGroup;
import io.colql.internal.index.Access;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.SortKey;
import io.colql.internal.plan.Matches;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.row.RowView;
import io.colql.internal.scan.ListCursor;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.Scan;
import io.colql.internal.scan.TopRows;
import io.colql.internal.scan.Window;
import io.colql.internal.sort.RowOrder;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's rows in one version: those that its plan finds, then its callbacks, its limit by group and its window. */
public final class Selection<T> {
    private final QuerySpec<T> spec;
    private final Store store;
    private final Scan scan;
    private final Matches matches;
    private final Plan plan;
    private boolean gaveUpWalk;
    private long materialized;

    Selection(QuerySpec<T> spec, Plan plan, int scanThreads) {
        this.spec = spec;
        this.plan = plan;
        this.store = plan.version().store();
        this.matches = new Matches(plan, scanThreads);
        this.scan = matches.scan();
        matches.check(spec.overflows(plan.filter(), plan.evaluator()), row -> spec.callbacksAccept(store, row));
    }

    /** Selects rows of a version for the engine's own use. It reports nothing, and asks for no rebuild. */
    public static <T> Selection<T> of(Scope<T> scope, Version version, QuerySpec<T> spec) {
        Plan plan =
                Reading.of(scope, version, spec, List.of()).plan(spec, false).counted();
        return new Selection<>(spec, plan, scope.context().scanThreads());
    }

    /** Returns the rows, in order. */
    public int[] rows() {
        return stopsEarly() ? cursor().drain().toIntArray() : spec.window().slice(inOrder());
    }

    /** Returns the rows, in order, as lazily as the plan allows. */
    public RowCursor cursor() {
        int[] leaders = spec.window().limit() == 0 ? null : leaders();
        if (leaders != null) {
            return spec.window()
                    .over(new ListCursor(order().first(leaders, spec.window().end())));
        }
        RowCursor rows = spec.window().limit() == 0 ? batch -> false : matchCursor();
        if (!spec.callbacks().isEmpty()) {
            rows = new CallbackCursor<>(rows, builder(spec.shape().whole()), spec.callbacks());
        }
        FirstRowsPerGroup limitBy = spec.limitBy();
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
        return stopsEarly() ? cursor().count() : spec.window().sizeOf(matches.count());
    }

    /** Returns the rows: by segments if they are simply the matches, and otherwise as one run. */
    Runs runs() {
        if (spec.callbacks().isEmpty() && spec.keepsAllMatches() && spec.order().isEmpty()) {
            return matches.runs(Matches.GROUPED_ROW);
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
            return plan.walk()
                    .cursor(scan, order(), plan.goal().start(), plan.goal().needed(), () -> {
                        gaveUpWalk = true;
                        return withoutWalk();
                    });
        }
        return isLazy() ? scan.cursor(0, store.pageCount()) : new ListCursor(inOrder());
    }

    /** Returns, ascending, the rows that a limit by group keeps; or null if they can only be picked from sorted matches. */
    private int @Nullable [] leaders() {
        FirstRowsPerGroup limitBy = spec.limitBy();
        if (limitBy == null || !spec.callbacks().isEmpty() || spec.order().isEmpty() || plan.walk() != null) {
            return null;
        }
        RowOrder order = order();
        return limitBy.canRankBy(order) ? limitBy.leaders(matches.runs(Matches.GROUPED_ROW), evaluator(), order) : null;
    }

    /** Returns the rows that meet the conditions, in order: at least as many as the plan's goal needs. */
    private int[] inOrder() {
        return plan.walk() == null ? withoutWalk() : matchCursor().drain().toIntArray();
    }

    private int[] withoutWalk() {
        if (spec.order().isEmpty()) {
            Access access = plan.access();
            int[] first = access != null && access.isExactFor(plan.filter())
                    ? access.firstRows(plan.goal().needed())
                    : null;
            scan.countScanned(first == null ? 0 : first.length);
            return first == null ? matches.rows() : first;
        }
        RowOrder order = order();
        long needed = plan.goal().needed();

        if (plan.access() == null && RowOrder.prefersHeap(needed, store.liveRows())) {
            return TopRows.find(
                    scan, spec.order(), order, plan.goal().start(), (int) needed, matches.threadsFor(store.liveRows()));
        }
        int[] rows = matches.rows();
        if (spec.order().get(0).operand().joinCost() > 0 && RowOrder.prefersHeap(needed, rows.length)) {
            // A heap reads one row at a time, and a relation would search the other table for each alone.
            order.keys().get(0).cells().readCells(rows, rows.length, new long[rows.length]);
        }
        return order.first(rows, needed);
    }

    private RowOrder order() {
        return SortKey.open(spec.order(), evaluator());
    }

    /** Returns what builds selected rows through a view, and counts them. */
    <R> RowBuilder<R> builder(RowView<R> view) {
        return new RowBuilder<>(view, plan, () -> materialized++);
    }

    public Evaluator evaluator() {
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
