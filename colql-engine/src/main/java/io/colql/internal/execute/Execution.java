package io.colql.internal.execute;

import io.colql.FallbackReason;
import io.colql.internal.aggregate.FirstRowsPerGroup;
import io.colql.internal.index.Index;
import io.colql.internal.operand.Operand;
import io.colql.internal.plan.Plan;
import io.colql.internal.report.Arrangement;
import io.colql.internal.report.LockWait;
import io.colql.internal.report.PlanReport;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.report.QueryReport;
import io.colql.internal.util.Lists;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One terminal operation of a caller, which is timed, counted and reported. The engine's own reads are not, and take a
 * {@link Selection} directly.
 */
public final class Execution<T> {
    private final Scope<T> scope;
    private final QuerySpec<T> spec;
    private final String operation;

    /** The operands that the result is made from. */
    private final List<Operand> results;

    private final long startNanos;
    private final Reading reading;
    private final RebuildRequests rebuilds;
    private final Fallback fallback;
    private final Selection<T> selection;
    private @Nullable Selection<T> second;
    private LockWait wait = LockWait.NONE;

    /**
     * Plans an operation.
     *
     * @param written the draft's version for a write, which must not rebuild under its lock; null for a read
     * @param committed whether that version is a committed one
     * @param results the operands that the plan shows as its result
     * @param opened all operands that the result will open
     */
    private Execution(
            Scope<T> scope,
            @Nullable Version written,
            boolean committed,
            QuerySpec<T> spec,
            String operation,
            long startNanos,
            List<Operand> results,
            List<Operand> opened,
            boolean countOnly) {
        this.scope = scope;
        this.spec = spec;
        this.operation = operation;
        this.results = results;
        this.startNanos = startNanos;
        this.reading = Reading.of(scope, written, spec, opened);
        this.rebuilds = new RebuildRequests(scope.context().rebuilder());
        boolean isCurrent = written == null ? reading.isCurrent() : committed;
        Plan plan = reading.plan(spec, countOnly);
        plan = isCurrent && written == null ? rebuilds.beforeReading(plan) : plan;
        this.fallback = Fallback.of(plan, scope.context().rebuilder(), isCurrent);
        this.selection = new Selection<>(spec, plan, scope.context().scanThreads());
    }

    /** Starts a read. It may rebuild, on this thread, an index that it wants. */
    static <T> Execution<T> read(Scope<T> scope, QuerySpec<T> spec, String operation, List<Operand> results) {
        return new Execution<>(scope, null, false, spec, operation, now(scope), results, results, false);
    }

    /** Starts a read that also opens operands which its plan does not show, such as those of its groups. */
    static <T> Execution<T> read(
            Scope<T> scope, QuerySpec<T> spec, String operation, List<Operand> results, List<Operand> others) {
        return new Execution<>(
                scope, null, false, spec, operation, now(scope), results, Lists.concat(results, others), false);
    }

    /** Starts a read that wants only the number of rows. */
    static <T> Execution<T> count(Scope<T> scope, QuerySpec<T> spec, String operation) {
        return new Execution<>(scope, null, false, spec, operation, now(scope), List.of(), List.of(), true);
    }

    private static long now(Scope<?> scope) {
        return scope.context().monitor().nanos();
    }

    /**
     * Starts the search of a write. The scheduler is asked only by {@link #finishWrite}, once the lock is free.
     *
     * @param startNanos when the write was called, before it had the lock
     */
    public static <T> Execution<T> write(
            Scope<T> scope,
            Version version,
            boolean committed,
            QuerySpec<T> spec,
            String operation,
            long startNanos,
            List<Operand> assigned) {
        return new Execution<>(scope, version, committed, spec, operation, startNanos, List.of(), assigned, false);
    }

    public Selection<T> selection() {
        return selection;
    }

    /** Returns the rows of a second query in the same version, whose work is reported as this one's. */
    Selection<T> another(QuerySpec<T> query, boolean countOnly) {
        Plan plan = query.plan(selection.plan().version(), selection.evaluator(), countOnly);
        second = new Selection<>(query, plan, scope.context().scanThreads());
        return second;
    }

    void finish(long resultCount) {
        finish(resultCount, Arrangement.NONE);
    }

    /** Ends a read whose rows were then grouped, and the groups put in an order. */
    void finish(long resultCount, Arrangement grouping) {
        report(reading.isCurrent(), resultCount, grouping);
    }

    public void finishWrite(long rowsChanged, LockWait lockWait) {
        wait = lockWait;
        report(scope.mayAskForRebuilds(), rowsChanged, Arrangement.NONE);
    }

    private void report(boolean asksForRebuilds, long resultCount, Arrangement grouping) {
        Selection<T> main = mainSelection();
        Fallback fallback = main.equals(selection)
                ? this.fallback
                : Fallback.of(main.plan(), scope.context().rebuilder(), reading.isCurrent());
        if (asksForRebuilds) {
            rebuilds.afterReading(main.plan());
            if (second != null) {
                rebuilds.afterReading(second.plan());
            }
        }
        Visits.of(selection.plan()).count(asksForRebuilds);
        // An ordered read that was given up is reported as what it became, unless that would hide a fallback.
        Plan plan = fallback.reason() == FallbackReason.NONE ? main.planFollowed() : main.plan();
        QueryMonitor monitor = scope.context().monitor();
        monitor.count(plan, fallback.reason());
        List<String> totalIndexes = second == null || second.equals(main) ? List.of() : countTotal(second.plan(), plan);
        if (!monitor.isObserved()) {
            return;
        }
        long nanos = monitor.nanos() - startNanos;
        PlanReport described = new Explanation(spec, results, plan, fallback)
                .report(rebuilds.decision(), rebuilds.scheduled(), rebuilds.queued());
        // A second pass reads the same rows again, and so does the scan after an ordered read that was given up.
        long scanned = Math.max(selection.rowsScanned(), second == null ? 0 : second.rowsScanned());
        boolean sorted = selection.sorts() || (second != null && second.sorts());
        FirstRowsPerGroup limitBy = spec.limitBy();
        monitor.report(new QueryReport(
                described,
                grouping.after(limitBy == null ? List.of() : limitBy.keys(), sorted ? spec.order() : List.of()),
                totalIndexes,
                operation,
                nanos,
                wait.nanos(),
                Math.min(scanned, plan.version().store().rowLimit()),
                selection.materialized() + (second == null ? 0 : second.materialized()),
                resultCount,
                rebuilds.paid()));
    }

    /**
     * Returns the selection that the operation is reported by. That is the second if it gave the rows as well, or if
     * it took the total from an index and the first only scanned until the page was full.
     */
    private Selection<T> mainSelection() {
        if (second == null) {
            return selection;
        }
        boolean stoppedEarly = selection.plan().used().isEmpty() && spec.order().isEmpty();
        boolean gaveRows = !second.plan().goal().countOnly();
        return gaveRows || (stoppedEarly && !second.plan().used().isEmpty()) ? second : selection;
    }

    /** Counts the use of the indexes that gave only a page's total, and returns their names. */
    private static List<String> countTotal(Plan total, Plan rows) {
        List<String> names = new ArrayList<>(0);
        for (Index index : total.used()) {
            if (!rows.used().contains(index)) {
                index.handle().uses().increment();
                names.add(index.handle().name());
            }
        }
        return names;
    }
}
