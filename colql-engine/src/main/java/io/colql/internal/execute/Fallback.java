package io.colql.internal.execute;

import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.internal.plan.Plan;
import io.colql.internal.rebuild.Rebuilder;

/**
 * Why a plan cannot rely on the indexes that it wants.
 *
 * @param state that of the first one that is not fresh, as the query found it
 */
record Fallback(IndexState state, FallbackReason reason) {
    private static final Fallback NONE = new Fallback(IndexState.FRESH, FallbackReason.NONE);

    /** The scheduler knows the state of an index only in the table's current version. */
    static Fallback of(Plan plan, Rebuilder rebuilder, boolean isCurrent) {
        if (plan.notFresh().isEmpty()) {
            return NONE;
        }
        if (!isCurrent) {
            return new Fallback(IndexState.DIRTY, FallbackReason.NOT_CURRENT_VERSION);
        }
        IndexState state =
                rebuilder.stateOf(plan.notFresh().get(0), plan.version().store());
        return new Fallback(
                state,
                switch (state) {
                    case FRESH -> FallbackReason.NONE;
                    case DIRTY -> FallbackReason.INDEX_DIRTY;
                    case QUEUED -> FallbackReason.INDEX_QUEUED;
                    case REBUILDING -> FallbackReason.INDEX_REBUILDING;
                    case FAILED -> FallbackReason.INDEX_FAILED;
                });
    }
}
