package io.colql.internal.execute;

import io.colql.FallbackReason;
import io.colql.internal.aggregate.FirstRowsPerGroup;
import io.colql.internal.operand.Operand;
import io.colql.internal.plan.Plan;
import io.colql.internal.report.Arrangement;
import io.colql.internal.report.PlanReport;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.report.QueryReport;
import io.colql.internal.version.Version;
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
            List<Operand> results,
            List<Operand> opened,
            boolean countOnly) {
        this.scope = scope;
        this.spec = spec;
        this.operation = operation;
        this.results = results;
        this.startNanos = scope.context().monitor().nanos();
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
        return new Execution<>(scope, null, false, spec, operation, results, results, false);
    }

    /** Starts a read that also opens operands which its plan does not show, such as those of its groups. */
    static <T> Execution<T> read(
            Scope<T> scope, QuerySpec<T> spec, String operation, List<Operand> results, List<Operand> others) {
        return new Execution<>(scope, null, false, spec, operation, results, QuerySpec.concat(results, others), false);
    }

    /** Starts a read that wants only the number of rows. */
    static <T> Execution<T> count(Scope<T> scope, QuerySpec<T> spec, String operation) {
        return new Execution<>(scope, null, false, spec, operation, List.of(), List.of(), true);
    }

    /** Starts the search of a write. The scheduler is asked only by {@link #finishWrite}, once the lock is free. */
    public static <T> Execution<T> write(
            Scope<T> scope,
            Version version,
            boolean committed,
            QuerySpec<T> spec,
            String operation,
            List<Operand> assigned) {
        return new Execution<>(scope, version, committed, spec, operation, List.of(), assigned, false);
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

    public void finishWrite(long rowsChanged) {
        report(scope.mayAskForRebuilds(), rowsChanged, Arrangement.NONE);
    }

    private void report(boolean asksForRebuilds, long resultCount, Arrangement grouping) {
        if (asksForRebuilds) {
            rebuilds.afterReading(selection.plan());
        }
        Visits.of(selection.plan()).count(asksForRebuilds);
        // An ordered read that was given up is reported as what it became, unless that would hide a fallback.
        Plan plan = fallback.reason() == FallbackReason.NONE ? selection.planFollowed() : selection.plan();
        QueryMonitor monitor = scope.context().monitor();
        monitor.count(plan, fallback.reason());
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
                operation,
                nanos,
                Math.min(scanned, plan.version().store().rowLimit()),
                selection.materialized() + (second == null ? 0 : second.materialized()),
                resultCount,
                rebuilds.paid()));
    }
}
