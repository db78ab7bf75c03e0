package io.colql.internal.report;

import io.colql.BackgroundRebuildState;
import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.QueryPlan;
import io.colql.ReasonCode;
import io.colql.RelationPlan;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A plan as callers see it. Being a record of plain values, it also serializes as JSON. */
public record PlanReport(
        String table,
        ScanType scanType,
        @Nullable String selectedIndex,
        @Nullable IndexState indexState,
        FallbackReason fallbackReason,
        ReasonCode reasonCode,
        SchedulerDecision schedulerDecision,
        BackgroundRebuildState backgroundRebuildState,
        boolean backgroundRebuildScheduled,
        long candidateRows,
        List<String> predicates,
        List<String> columnsRead,
        List<String> computed,
        List<RelationPlan> relations)
        implements QueryPlan {
    @Override
    public String toString() {
        StringJoiner lines = new StringJoiner("\n  ");
        lines.add(scanType + " read of " + table + " (" + reasonCode + ")");
        if (selectedIndex != null) {
            lines.add("index:      " + selectedIndex + ", " + indexState);
        }
        if (fallbackReason != FallbackReason.NONE) {
            lines.add("fallback:   " + fallbackReason);
        }
        if (schedulerDecision != SchedulerDecision.NONE) {
            lines.add("scheduler:  " + schedulerDecision);
        }
        lines.add("candidates: " + candidateRows);
        predicates.forEach(predicate -> lines.add("where:      " + predicate));
        computed.forEach(value -> lines.add("computes:   " + value));
        relations.forEach(relation -> lines.add("relation:   " + relation));
        return lines.add("reads:      " + (columnsRead.isEmpty() ? "no column" : String.join(", ", columnsRead)))
                .toString();
    }
}
