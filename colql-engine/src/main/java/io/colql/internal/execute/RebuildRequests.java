package io.colql.internal.execute;

import io.colql.SchedulerDecision;
import io.colql.internal.index.Index;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.rebuild.RebuildAnswer;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;

/** Asks the scheduler to rebuild the indexes that one operation wants, and keeps its answers for the report. */
final class RebuildRequests {
    private final Rebuilder rebuilder;
    private final List<RebuildAnswer> answers = new ArrayList<>(0);

    RebuildRequests(Rebuilder rebuilder) {
        this.rebuilder = rebuilder;
    }

    /**
     * Asks now if the scheduler would rebuild an index on this thread, and returns the plan to follow then. A job in
     * the background would take a core from the operation's own scan, so that is left to {@link #afterReading}.
     */
    Plan beforeReading(Plan plan) {
        if (plan.notFresh().isEmpty()
                || plan.notFresh().stream().noneMatch(index -> rebuilder.wouldRebuildInline(index.handle()))) {
            return plan;
        }
        Version version = plan.version();
        for (Index index : plan.notFresh()) {
            Version result = ask(index).rebuilt();
            // The build is of use to this query only if no write came between its version and the one rebuilt.
            Index fresh =
                    result == null || result.sequence() != version.sequence() ? null : result.index(index.handle());
            version = fresh == null ? version : version.with(fresh);
        }
        return paid() ? Planner.plan(version, plan.evaluator(), plan.goal()) : plan;
    }

    /** Asks, unless that was done before. */
    void afterReading(Plan plan) {
        if (answers.isEmpty()) {
            plan.notFresh().forEach(this::ask);
        }
    }

    private RebuildAnswer ask(Index index) {
        RebuildAnswer answer = rebuilder.request(index.handle());
        answers.add(answer);
        return answer;
    }

    /** Returns the scheduler's first decision. */
    SchedulerDecision decision() {
        for (RebuildAnswer answer : answers) {
            if (answer.decision() != SchedulerDecision.NONE) {
                return answer.decision();
            }
        }
        return SchedulerDecision.NONE;
    }

    /** Returns whether a rebuild was handed to the executor. */
    boolean scheduled() {
        return !answers.isEmpty() && answers.stream().anyMatch(RebuildRequests::isScheduled);
    }

    /** Returns whether one was, and the executor did not run it on this thread. */
    boolean queued() {
        return !answers.isEmpty() && answers.stream().anyMatch(answer -> isScheduled(answer) && !answer.paid());
    }

    /** Returns whether a rebuild ran on this thread. */
    boolean paid() {
        return !answers.isEmpty() && answers.stream().anyMatch(RebuildAnswer::paid);
    }

    private static boolean isScheduled(RebuildAnswer answer) {
        return answer.decision() == SchedulerDecision.SCHEDULED;
    }
}
