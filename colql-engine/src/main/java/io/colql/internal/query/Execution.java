package io.colql.internal.query;

import io.colql.BackgroundRebuildState;
import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.QueryPlan;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.version.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One terminal operation, from its plan to its report. */
public final class Execution<T> {
    private final Scope<T> scope;
    private final QueryContext context;
    private final QuerySpec<T> spec;
    private final Request request;
    private final long startNanos;

    private Plan plan;
    private @Nullable Selection<T> selection;
    private @Nullable Selection<T> second;
    /** The state of the first wanted index that is not fresh, as the query found it. */
    private IndexState foundState = IndexState.FRESH;

    private FallbackReason fallback = FallbackReason.NONE;
    private SchedulerDecision decision = SchedulerDecision.NONE;
    private boolean asksAtEnd;
    private boolean scheduled;
    private boolean queued;
    private boolean rebuilt;

    /**
     * What is asked of the rows.
     *
     * @param columns those that the result is made from
     * @param countOnly whether only the number of rows is wanted
     */
    public record Request(String operation, int[] columns, boolean countOnly) {
        public Request(String operation, int[] columns) {
            this(operation, columns, false);
        }
    }

    private Execution(Scope<T> scope, Version version, QuerySpec<T> spec, Request request) {
        this.scope = scope;
        this.context = scope.context();
        this.spec = spec;
        this.request = request;
        this.startNanos = context.nanos();
        this.plan = plan(version, spec, request.countOnly());
    }

    private static Plan plan(Version version, QuerySpec<?> spec, boolean countOnly) {
        boolean hasCallback = !spec.callbacks().isEmpty();
        long needed = hasCallback ? Long.MAX_VALUE : spec.window().end();
        return Planner.plan(
                version,
                new Planner.Goal(spec.criterion(), spec.order(), needed, hasCallback, countOnly && !hasCallback));
    }

    /** Plans a read, and asks the scheduler about the indexes that it wants. It may rebuild some on this thread. */
    static <T> Execution<T> read(Scope<T> scope, QuerySpec<T> spec, Request request) {
        Version version = scope.version();
        Execution<T> execution = new Execution<>(scope, version, spec, request);
        if (!execution.plan.notFresh().isEmpty()) {
            boolean current = scope.isCurrent();
            execution.noteFallback(current);
            if (current) {
                execution.requestRebuilds();
            }
        }
        return execution;
    }

    /** Plans the search of a write. The scheduler is asked only by {@link #finishWrite}, once the lock is free. */
    public static <T> Execution<T> write(
            Scope<T> scope, Version version, boolean committed, QuerySpec<T> spec, Request request) {
        Execution<T> execution = new Execution<>(scope, version, spec, request);
        execution.noteFallback(committed);
        return execution;
    }

    static <T> QueryPlan explain(Scope<T> scope, QuerySpec<T> spec, int[] columns) {
        Version version = scope.version();
        Execution<T> execution = new Execution<>(scope, version, spec, new Request("list", columns));
        boolean current = scope.isCurrent();
        execution.noteFallback(current);
        if (current && !execution.plan.notFresh().isEmpty()) {
            execution.decision = scope.context()
                    .rebuilder
                    .preview(execution.plan.notFresh().get(0).handle());
        }
        return execution.describe();
    }

    private void noteFallback(boolean current) {
        foundState = IndexState.FRESH;
        if (!plan.notFresh().isEmpty()) {
            foundState = current
                    ? context.rebuilder.stateOf(
                            plan.notFresh().get(0), plan.version().store())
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
        for (OrderedIndex index : plan.notFresh()) {
            asksAtEnd &= !context.rebuilder.wouldRebuildInline(index.handle());
        }
        if (asksAtEnd) {
            return;
        }
        Version version = plan.version();
        for (OrderedIndex index : plan.notFresh()) {
            Version result = ask(index).rebuilt();
            // The build is of use to this query only if no write came between its version and the one rebuilt.
            OrderedIndex fresh =
                    result == null || result.sequence() != version.sequence() ? null : result.ordered(index.handle());
            version = fresh == null ? version : version.with(fresh);
        }
        if (rebuilt) {
            plan = plan(version, spec, request.countOnly());
            noteFallback(true);
        }
    }

    private Rebuilder.Outcome ask(OrderedIndex index) {
        Rebuilder.Outcome outcome = context.rebuilder.request(index.handle());
        decision = decision == SchedulerDecision.NONE ? outcome.decision() : decision;
        scheduled |= outcome.decision() == SchedulerDecision.SCHEDULED;
        rebuilt |= outcome.paid();
        queued |= outcome.decision() == SchedulerDecision.SCHEDULED && !outcome.paid();
        return outcome;
    }

    public Selection<T> selection() {
        if (selection == null) {
            selection = new Selection<>(spec, plan, context.scanThreads);
        }
        return selection;
    }

    /** Returns the rows of a second query in the same version, whose work is reported as this one's. */
    Selection<T> another(QuerySpec<T> query, boolean countOnly) {
        second = new Selection<>(query, plan(plan.version(), query, countOnly), context.scanThreads);
        return second;
    }

    /** Counts and reports the operation. */
    void finish(long resultCount) {
        if (asksAtEnd) {
            plan.notFresh().forEach(this::ask);
        }
        Selection<T> rows = selection();
        // An ordered read that was given up is reported as what it became, unless that would hide a fallback.
        plan = fallback == FallbackReason.NONE ? rows.matches().plan() : plan;
        context.count(spec.shape(), plan, fallback);
        if (context.isObserved()) {
            long nanos = context.nanos() - startNanos;
            long scanned = rows.matches().rowsScanned()
                    + (second == null ? 0 : second.matches().rowsScanned());
            long materialized = rows.materialized() + (second == null ? 0 : second.materialized());
            context.report(new QueryReport(
                    describe(), request.operation(), nanos, scanned, materialized, resultCount, rebuilt));
        }
    }

    public void finishWrite(long rowsChanged) {
        asksAtEnd = scope.isCurrent();
        finish(rowsChanged);
    }

    private PlanReport describe() {
        List<? extends Index> named = plan.used().isEmpty() ? plan.notFresh() : plan.used();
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
        Outline outline =
                new Outline(spec.shape(), plan.filter(), spec.callbacks().size(), spec.order(), request.columns());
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
                plan.candidateRows(),
                outline.predicates(),
                outline.columnsRead());
    }
}
