package io.colql.internal.execute;

import io.colql.FallbackReason;
import io.colql.RelationPlan;
import io.colql.internal.index.Index;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.relation.Visit;
import io.colql.internal.report.QueryMonitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What an operation's relations did in other tables.
 *
 * @param share of its own table's rows, those that its plan expects to read
 */
record Visits(List<Visit> all, double share) {
    private static final Visits NONE = new Visits(List.of(), 0);

    static Visits of(Plan plan) {
        if (!plan.evaluator().readsOtherTables()) {
            return NONE;
        }
        Planner.Goal goal = plan.goal();
        boolean stopsEarly = goal.order().isEmpty() || plan.walk() != null;
        long rows = Math.min(plan.candidateRows(Long.MAX_VALUE), stopsEarly ? goal.needed() : Long.MAX_VALUE);
        return new Visits(
                plan.evaluator().notes(Visit.class),
                (double) rows / Math.max(1, plan.version().liveRows()));
    }

    List<RelationPlan> describe() {
        return all.isEmpty()
                ? List.of()
                : all.stream().map(visit -> visit.describe(share)).toList();
    }

    /** Tells each other table which of its indexes were lacking or stale, and asks for the stale ones. */
    void count(boolean asksForRebuilds) {
        for (Visit visit : all) {
            Scope<?> table = (Scope<?>) visit.table();
            QueryMonitor monitor = table.context().monitor();
            List<Index> stale = new ArrayList<>(0);
            Plan whole = visit.wholePlan();
            if (whole != null) {
                monitor.countLacking(whole, FallbackReason.NONE);
                stale.addAll(whole.notFresh());
            }
            Optional.ofNullable(visit.unindexedColumn(share)).ifPresent(monitor::countUnindexed);
            Optional.ofNullable(visit.staleIndex(share)).ifPresent(stale::add);
            if (asksForRebuilds && !stale.isEmpty() && table.mayAskForRebuilds()) {
                stale.forEach(index -> table.context().rebuilder().request(index.handle()));
            }
        }
    }
}
