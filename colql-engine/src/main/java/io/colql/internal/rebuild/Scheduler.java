package io.colql.internal.rebuild;

import io.colql.IndexKind;
import io.colql.IndexingPolicy;
import io.colql.SchedulerDecision;

/** Decides what to do about an index that is not fresh. A pure function of the policy and the facts. */
public final class Scheduler {
    /** Patching is cheaper than rebuilding only while at most one row in this many has changed. */
    private static final int FEW_CHANGES_RATIO = 64;
    /** A rebuild costs about as much, for each row, as passing over this many rows of a patch. */
    private static final int REBUILD_COST = 8;

    private Scheduler() {}

    /**
     * What the scheduler knows of an index.
     *
     * @param patchSize the rows that a patched read passes over; all rows if there is no build
     * @param patchedSoFar the same, summed over the queries since the last rebuild
     * @param leastBytes the least memory in which it can be rebuilt
     * @param reservedBytes the memory that the table's other rebuilds hold
     */
    public record Facts(
            IndexKind kind,
            long tableRows,
            long patchSize,
            long patchedSoFar,
            boolean inFlight,
            boolean backingOff,
            boolean coolingDown,
            long leastBytes,
            long reservedBytes) {}

    public static SchedulerDecision decide(IndexingPolicy policy, Facts facts) {
        if (facts.inFlight()) {
            return SchedulerDecision.IN_FLIGHT;
        }
        if (facts.backingOff()) {
            return SchedulerDecision.BACKING_OFF;
        }
        SchedulerDecision rebuild = whereToRebuild(policy, facts.kind(), facts.tableRows());
        if (policy.mode() == IndexingPolicy.Mode.AUTO && isInline(rebuild) && patchingIsCheaper(facts)) {
            return SchedulerDecision.FEW_CHANGES;
        }
        if (facts.coolingDown() && policy.mode() != IndexingPolicy.Mode.SYNC) {
            return SchedulerDecision.COOLING_DOWN;
        }
        boolean fits = facts.leastBytes() <= policy.memoryBudgetBytes() - facts.reservedBytes();
        return fits ? rebuild : SchedulerDecision.MEMORY_BUDGET;
    }

    static SchedulerDecision whereToRebuild(IndexingPolicy policy, IndexKind kind, long tableRows) {
        return switch (policy.mode()) {
            case SYNC -> SchedulerDecision.SYNC_MODE;
            case BACKGROUND -> SchedulerDecision.SCHEDULED;
            case AUTO -> {
                if (tableRows <= policy.backgroundThresholdRows()) {
                    yield SchedulerDecision.SYNC_SMALL_TABLE;
                }
                yield kind == IndexKind.EQUALITY ? SchedulerDecision.SYNC_EQUALITY : SchedulerDecision.SCHEDULED;
            }
        };
    }

    /** Queries go on patching until that has cost as much in total as one rebuild would. */
    private static boolean patchingIsCheaper(Facts facts) {
        return facts.patchSize() > 0
                && facts.patchSize() * FEW_CHANGES_RATIO <= facts.tableRows()
                && facts.patchedSoFar() < facts.tableRows() * REBUILD_COST;
    }

    /** Returns whether the thread that asked does the rebuilding. */
    public static boolean isInline(SchedulerDecision decision) {
        return decision == SchedulerDecision.SYNC_SMALL_TABLE
                || decision == SchedulerDecision.SYNC_EQUALITY
                || decision == SchedulerDecision.SYNC_MODE;
    }
}
