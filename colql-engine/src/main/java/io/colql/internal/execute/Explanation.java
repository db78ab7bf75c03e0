package io.colql.internal.execute;

import io.colql.BackgroundRebuildState;
import io.colql.IndexState;
import io.colql.QueryPlan;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.index.Index;
import io.colql.internal.operand.Element;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.plan.Plan;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.report.Outline;
import io.colql.internal.report.PlanReport;
import io.colql.internal.util.Lists;
import java.util.List;

/**
 * Puts a plan into the words that {@code explain} and query listeners give.
 *
 * @param results the operands that the result is made from
 */
record Explanation(QuerySpec<?> spec, List<Operand> results, Plan plan, Fallback fallback) {
    /** Plans a query without running it, and without asking the scheduler for anything. */
    static QueryPlan of(Scope<?> scope, QuerySpec<?> spec, List<Operand> results) {
        Reading reading = Reading.of(scope, null, spec, results);
        reading.evaluator().countNoUses();
        Plan plan = reading.plan(spec, false);
        if (plan.evaluator().readsOtherTables()) {
            // A relation shows in the plan once it is open, which reads no row.
            Lists.concat(spec.arrangingOperands(), results).forEach(operand -> open(operand, plan.evaluator()));
        }
        Rebuilder rebuilder = scope.context().rebuilder();
        SchedulerDecision decision = reading.isCurrent() && !plan.notFresh().isEmpty()
                ? rebuilder.preview(plan.notFresh().get(0).handle())
                : SchedulerDecision.NONE;
        return new Explanation(spec, results, plan, Fallback.of(plan, rebuilder, reading.isCurrent()))
                .report(decision, false, false);
    }

    private static void open(Operand operand, Evaluator evaluator) {
        if (operand instanceof AggregateOperand aggregate) {
            aggregate.inputs().forEach(evaluator::cellsOf);
        } else {
            evaluator.cellsOf(operand instanceof Element element ? element.collection() : operand);
        }
    }

    PlanReport report(SchedulerDecision decision, boolean scheduled, boolean queued) {
        List<Index> named = plan.used().isEmpty() ? plan.notFresh() : plan.used();
        String selected = named.isEmpty() ? null : named.get(0).handle().name();
        for (int i = 1; i < named.size(); i++) {
            selected += "," + named.get(i).handle().name();
        }
        IndexState state = plan.scanType() == ScanType.INDEX ? IndexState.FRESH : fallback.state();
        BackgroundRebuildState background = switch (queued ? IndexState.QUEUED : fallback.state()) {
            case QUEUED -> BackgroundRebuildState.QUEUED;
            case REBUILDING -> BackgroundRebuildState.REBUILDING;
            case FAILED -> BackgroundRebuildState.FAILED;
            case FRESH, DIRTY -> BackgroundRebuildState.NONE;
        };
        Outline outline = new Outline(
                spec.shape(),
                spec.criterion(),
                plan.filter(),
                spec.callbacks().size(),
                () -> Lists.concat(spec.arrangingOperands(), results));
        return new PlanReport(
                spec.shape().table(),
                plan.scanType(),
                selected,
                selected == null ? null : state,
                fallback.reason(),
                plan.reason(),
                decision,
                background,
                scheduled,
                plan.candidateRows(Long.MAX_VALUE),
                outline.predicates(),
                outline.columnsRead(),
                outline.computed(),
                Visits.of(plan).describe());
    }
}
