package io.colql.internal.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.colql.BackgroundRebuildState;
import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.QueryInfo;
import io.colql.ReasonCode;
import io.colql.RelationPlan;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A finished operation as listeners see it.
 *
 * @param totalIndexes the indexes that counted a page's total, if the plan does not name them
 * @param waitedNanos the part of its time that a write waited for other writers
 */
public record QueryReport(
        @JsonUnwrapped PlanReport plan,
        @JsonIgnore Arrangement arrangement,
        @JsonIgnore List<String> totalIndexes,
        String operation,
        @JsonIgnore long nanos,
        @JsonIgnore long waitedNanos,
        long rowsScanned,
        long materializedRows,
        long resultCount,
        boolean paidForRebuild)
        implements QueryInfo {
    @Override
    @JsonProperty
    public Duration duration() {
        return Duration.ofNanos(nanos);
    }

    @Override
    public String table() {
        return plan.table();
    }

    @Override
    public ScanType scanType() {
        return plan.scanType();
    }

    @Override
    public @Nullable String selectedIndex() {
        return plan.selectedIndex();
    }

    @Override
    public @Nullable IndexState indexState() {
        return plan.indexState();
    }

    @Override
    public FallbackReason fallbackReason() {
        return plan.fallbackReason();
    }

    @Override
    public ReasonCode reasonCode() {
        return plan.reasonCode();
    }

    @Override
    public SchedulerDecision schedulerDecision() {
        return plan.schedulerDecision();
    }

    @Override
    public BackgroundRebuildState backgroundRebuildState() {
        return plan.backgroundRebuildState();
    }

    @Override
    public boolean backgroundRebuildScheduled() {
        return plan.backgroundRebuildScheduled();
    }

    @Override
    public long candidateRows() {
        return plan.candidateRows();
    }

    @Override
    public List<String> predicates() {
        return plan.predicates();
    }

    @Override
    public List<String> columnsRead() {
        return plan.columnsRead();
    }

    @Override
    public List<String> computed() {
        return plan.computed();
    }

    @Override
    public List<RelationPlan> relations() {
        return plan.relations();
    }

    @Override
    public String toString() {
        return operation + " gave " + resultCount + " in " + duration() + " by " + plan;
    }
}
