package io.colql.internal.rebuild;

import io.colql.DirtyReason;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.internal.index.IndexBuild;
import io.colql.internal.index.LoggedIndex;
import io.colql.internal.index.MalformedBuildException;
import io.colql.internal.index.Stage;
import io.colql.internal.util.Log;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Ends one index's jobs: each is applied, discarded as stale, or recorded as failed. */
record Supervisor(String table, RebuildSettings settings, Publisher publisher, Events events, Lifecycle lifecycle)
        implements Job.Observer {
    @Override
    public void started(Job job) {
        report(job, IndexEvent.Type.STARTED, null);
    }

    @Override
    public boolean isWanted(Job job) {
        // The writer discards stale jobs too, but it can miss one that began while it was publishing.
        discardIfStale(job);
        return job.equals(lifecycle.job());
    }

    @Override
    public void finished(Job job, IndexBuild build) {
        post(job, () -> apply(job, build));
    }

    void discardIfStale(Job job) {
        if (isStale(job, publisher.current())) {
            discard(job);
        }
    }

    private static boolean isStale(Job job, Version version) {
        LoggedIndex<?, ?> index = version.logged(job.origin.handle());
        return index == null
                || version.epoch() != job.origin.epoch()
                || index.generation() != job.origin.generation()
                || !index.canPatchFrom(job.origin.sequence());
    }

    void discard(Job job) {
        if (lifecycle.end(job, RebuildHistory::discarded)) {
            lifecycle.restAfter(job, settings.ticker().nanos());
            report(job, IndexEvent.Type.DISCARDED, null);
        }
    }

    @Override
    public void failed(Job job, Throwable failure) {
        if (!lifecycle.fail(job, failure, settings.ticker().nanos())) {
            return;
        }
        if (failure instanceof MalformedBuildException) {
            // The fault may lie in the last build, so neither queries nor the next attempt may use it.
            post(job, () -> {
                LoggedIndex<?, ?> index = publisher.current().logged(job.origin.handle());
                if (index != null && !isStale(job, publisher.current())) {
                    publisher.publish(publisher.current().with(index.withoutBuild(DirtyReason.NOT_BUILT)));
                }
            });
        }
        if (settings.listeners().isEmpty()) {
            Log.dropped("The rebuild of " + job.origin.handle().name(), table, failure);
        }
        report(job, IndexEvent.Type.FAILED, failure);
    }

    /** Runs an action under the writer's lock. That may be on a writer's thread, so a failure goes to the job. */
    private void post(Job job, Runnable action) {
        publisher.post(() -> {
            try {
                action.run();
            } catch (RuntimeException | Error thrown) {
                job.fail(thrown);
            }
        });
    }

    /** Swaps a build in, at a cost that does not depend on the table's size. The caller holds the lock. */
    private void apply(Job job, IndexBuild build) {
        long start = settings.ticker().nanos();
        Version version = publisher.current();
        LoggedIndex<?, ?> index = version.logged(job.origin.handle());
        if (index == null || !job.equals(lifecycle.job()) || isStale(job, version)) {
            discard(job);
            return;
        }
        Version next = version.with(index.withBuild(build, job.origin.sequence()));
        long now = settings.ticker().nanos();
        RebuildHistory.Last last = new RebuildHistory.Last(
                job.mode,
                job.nanosIn(Stage.Phase.SORT),
                job.nanosIn(Stage.Phase.MERGE),
                job.nanosIn(Stage.Phase.VALIDATE),
                now - start,
                job.scratchBytes);
        lifecycle.restAfter(job, now);
        // Recorded first, so that whoever sees the index fresh also sees the rebuild that made it so.
        lifecycle.record(history -> history.applied(last));
        publisher.publish(next);
        lifecycle.end(job, UnaryOperator.identity());
        report(job, IndexEvent.Type.APPLIED, null);
    }

    private void report(Job job, IndexEvent.Type type, @Nullable Throwable failure) {
        Version version = publisher.current();
        LoggedIndex<?, ?> index = version.logged(job.origin.handle());
        events.send(
                job.origin.handle(),
                type,
                index == null
                        ? IndexState.DIRTY
                        : index.isFresh(version.store()) ? IndexState.FRESH : lifecycle.dirtyState(),
                job,
                failure);
    }
}
