package io.colql.internal.rebuild;

import io.colql.SchedulerDecision;
import io.colql.internal.version.Version;
import org.jspecify.annotations.Nullable;

/**
 * What came of asking the scheduler to rebuild an index.
 *
 * @param rebuilt if the asking thread rebuilt the index, the version that it rebuilt it for, with the index fresh
 * @param paid whether the asking thread did the work, if only because the executor ran the job there
 */
public record RebuildAnswer(
        SchedulerDecision decision, @Nullable Version rebuilt, boolean paid) {
    RebuildAnswer(SchedulerDecision decision) {
        this(decision, null, false);
    }
}
