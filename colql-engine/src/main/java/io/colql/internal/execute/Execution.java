package io.colql.internal.execute;

import io.colql.BackgroundRebuildState;
import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.QueryPlan;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.aggregate.GroupLimit;
import io.colql.internal.index.Index;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.rebuild.RebuildAnswer;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.report.Arrangement;
import io.colql.internal.report.Outline;
import io.colql.internal.report.PlanReport;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.report.QueryReport;
import io.colql.internal.version.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One terminal operation, from its plan to its report. */
public final class Execution<T> {
    private final Scope<T> scope;
    private final QueryMonitor monitor;
    private final Rebuilder rebuilder;
    private final QuerySpec<T> spec;
    private final String operation;

    /** The operands that the result is made from. */
    private final List<Operand> results;

    private final long startNanos;
    private final boolean isPast;

    private Plan plan;
    private @Nullable Selection<T> selection;
    private @Nullable Selection<T> second;
    private Arrangement grouping = Arrangement.NONE;
    /** The state of the first wanted index that is not fresh, as the query found it. */
    private IndexState foundState = IndexState.FRESH;

    private FallbackReason fallback = FallbackReason.NONE;
    private SchedulerDecision decision = SchedulerDecision.NONE;
    private boolean asksAtEnd;
    private boolean scheduled;
    private boolean queued;
    private boolean rebuilt;

    private Execution(
            Scope<T> scope,
            @Nullable Version given,
            QuerySpec<T> spec,
            String operation,
            List<Operand> results,
            List<Operand> others,
            boolean countOnly) {
        this.scope = scope;
        this.monitor = scope.context().monitor();
        this.rebuilder = scope.context().rebuilder();
        this.spec = spec;
        this.operation = operation;
        this.results = results;
        this.startNanos = monitor.nanos();
        Reading reading = Reading.of(scope, given, action -> {
            spec.forEachOperand(action);
            results.forEach(action);
            others.forEach(action);
        });
        this.isPast = reading.isPast();
        this.plan = Planner.plan(reading.version(), reading.evaluator(), spec.goal(reading.version(), countOnly));
    }

    /** Plans a read, and asks the scheduler about the indexes that it wants. It may rebuild some on this thread. */
    static <T> Execution<T> read(Scope<T> scope, QuerySpec<T> spec, String operation, List<Operand> results) {
        return read(scope, spec, operation, results, List.of());
    }

    /** Plans a read that also opens operands which its plan does not show, such as those of its groups. */
    static <T> Execution<T> read(
            Scope<T> scope, QuerySpec<T> spec, String operation, List<Operand> results, List<Operand> others) {
        return new Execution<>(scope, null, spec, operation, results, others, false).prepare();
    }

    /** Plans a read that wants only the number of rows. */
    static <T> Execution<T> count(Scope<T> scope, QuerySpec<T> spec, String operation) {
        return new Execution<>(scope, null, spec, operation, List.of(), List.of(), true).prepare();
    }

    private Execution<T> prepare() {
        if (!plan.notFresh().isEmpty()) {
            boolean current = !isPast && scope.mayAskForRebuilds();
            noteFallback(current);
            if (current) {
                requestRebuilds();
            }
        }
        return this;
    }

    /** Plans the search of a write. The scheduler is asked only by {@link #finishWrite}, once the lock is free. */
    public static <T> Execution<T> write(
            Scope<T> scope, Version version, boolean committed, QuerySpec<T> spec, String operation) {
        Execution<T> execution = new Execution<>(scope, version, spec, operation, List.of(), List.of(), false);
        execution.noteFallback(committed);
        return execution;
    }

    static <T> QueryPlan explain(Scope<T> scope, QuerySpec<T> spec, List<Operand> results) {
        Execution<T> execution = new Execution<>(scope, null, spec, "list", results, List.of(), false);
        boolean current = !execution.isPast && scope.mayAskForRebuilds();
        execution.noteFallback(current);
        if (current && !execution.plan.notFresh().isEmpty()) {
            execution.decision =
                    execution.rebuilder.preview(execution.plan.notFresh().get(0).handle());
        }
        return execution.describe();
    }

    private void noteFallback(boolean current) {
        foundState = IndexState.FRESH;
        if (!plan.notFresh().isEmpty()) {
            foundState = current
                    ? rebuilder.stateOf(plan.notFresh().get(0), plan.version().store())
                    : IndexState.DIRTY;
        }
        fallback = switch (foundState) {
            case FRESH -> FallbackReason.NONE;
            case DIRTY -> current ? FallbackReason.INDEX_DIRTY : FallbackReason.NOT_CURRENT_VERSION;
            case QUEUED -> FallbackReason.INDEX_QUEUED;
            case REBUILDING -> FallbackReason.INDEX_REBUILDING;
            case FAILED -> FallbackReason.INDEX_FAILED;
        };
    }

    private void requestRebuilds() {
        // A job that started now would take a core from this query's own scan, so it is asked for at the end.
        asksAtEnd = true;
        for (Index index : plan.notFresh()) {
            asksAtEnd &= !rebuilder.wouldRebuildInline(index.handle());
        }
        if (asksAtEnd) {
            return;
        }
        Version version = plan.version();
        for (Index index : plan.notFresh()) {
            Version result = ask(index).rebuilt();
            // The build is of use to this query only if no write came between its version and the one rebuilt.
            Index fresh =
                    result == null || result.sequence() != version.sequence() ? null : result.index(index.handle());
            version = fresh == null ? version : version.with(fresh);
        }
        if (rebuilt) {
            plan = Planner.plan(version, plan.evaluator(), plan.goal());
            noteFallback(true);
        }
    }

    private RebuildAnswer ask(Index index) {
        RebuildAnswer outcome = rebuilder.request(index.handle());
        decision = decision == SchedulerDecision.NONE ? outcome.decision() : decision;
        scheduled |= outcome.decision() == SchedulerDecision.SCHEDULED;
        rebuilt |= outcome.paid();
        queued |= outcome.decision() == SchedulerDecision.SCHEDULED && !outcome.paid();
        return outcome;
    }

    public Selection<T> selection() {
        if (selection == null) {
            selection = new Selection<>(spec, plan, scope.context().scanThreads());
        }
        return selection;
    }

    /** Returns the rows of a second query in the same version, whose work is reported as this one's. */
    Selection<T> another(QuerySpec<T> query, boolean countOnly) {
        second = new Selection<>(
                query,
                Planner.plan(plan.version(), plan.evaluator(), query.goal(plan.version(), countOnly)),
                scope.context().scanThreads());
        return second;
    }

    /** Notes, for the report, that the rows are grouped by some keys, and the groups put in an order. */
    void noteGrouping(List<Operand> keys, List<SortKey> order) {
        grouping = new Arrangement(keys, order);
    }

    /** Counts and reports the operation. */
    void finish(long resultCount) {
        if (asksAtEnd) {
            plan.notFresh().forEach(this::ask);
        }
        Selection<T> rows = selection();
        // An ordered read that was given up is reported as what it became, unless that would hide a fallback.
        plan = fallback == FallbackReason.NONE ? rows.plan() : plan;
        monitor.count(plan, fallback);
        if (monitor.isObserved()) {
            long nanos = monitor.nanos() - startNanos;
            long materialized = rows.materialized() + (second == null ? 0 : second.materialized());
            monitor.report(new QueryReport(
                    describe(), arrangement(), operation, nanos, rowsScanned(), materialized, resultCount, rebuilt));
        }
    }

    /** A second pass reads the same rows again, and so does the scan that follows an ordered read that was given up. */
    private long rowsScanned() {
        long longer = Math.max(selection().rowsScanned(), second == null ? 0 : second.rowsScanned());
        return Math.min(longer, plan.version().store().rowLimit());
    }

    private Arrangement arrangement() {
        boolean sorted = sorts(selection()) || (second != null && sorts(second));
        GroupLimit limitBy = spec.limitBy();
        return grouping.after(limitBy == null ? List.of() : limitBy.keys(), sorted ? spec.order() : List.of());
    }

    private static boolean sorts(Selection<?> rows) {
        return rows.plan().walk() == null && !rows.plan().goal().order().isEmpty();
    }

    public void finishWrite(long rowsChanged) {
        asksAtEnd = scope.mayAskForRebuilds();
        finish(rowsChanged);
    }

    private PlanReport describe() {
        List<Index> named = plan.used().isEmpty() ? plan.notFresh() : plan.used();
        String selected = named.isEmpty() ? null : named.get(0).handle().name();
        for (int i = 1; i < named.size(); i++) {
            selected += "," + named.get(i).handle().name();
        }
        IndexState state = selected == null ? null : plan.scanType() == ScanType.INDEX ? IndexState.FRESH : foundState;
        BackgroundRebuildState background = switch (queued ? IndexState.QUEUED : foundState) {
            case QUEUED -> BackgroundRebuildState.QUEUED;
            case REBUILDING -> BackgroundRebuildState.REBUILDING;
            case FAILED -> BackgroundRebuildState.FAILED;
            case FRESH, DIRTY -> BackgroundRebuildState.NONE;
        };
        Outline outline = new Outline(
                spec.shape(),
                plan.goal().criterion(),
                plan.filter(),
                spec.callbacks().size(),
                () -> QuerySpec.concat(spec.arrangingOperands(), results));
        return new PlanReport(
                spec.shape().table(),
                plan.scanType(),
                selected,
                state,
                fallback,
                plan.reason(),
                decision,
                background,
                scheduled,
                plan.candidateRows(Long.MAX_VALUE),
                outline.predicates(),
                outline.columnsRead(),
                outline.computed());
    }
}
