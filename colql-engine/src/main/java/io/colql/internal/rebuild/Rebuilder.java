package io.colql.internal.rebuild;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.RebuildMode;
import io.colql.SchedulerDecision;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexBuild;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.LoggedIndex;
import io.colql.internal.index.Rebuild;
import io.colql.internal.storage.Store;
import io.colql.internal.util.EnumCounter;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;

/** Keeps one table's logged indexes up to date: it follows writes, asks the scheduler and starts jobs. */
public final class Rebuilder {
    /** If writes make an explicit rebuild stale this many times, the index is left to the scheduler. */
    private static final int EXPLICIT_ATTEMPTS = 3;

    private static final IndexingPolicy FOLLOWING = IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND);
    private static final Faults NO_FAULTS = new Faults() {};

    private final String table;
    private final RebuildSettings settings;
    private final Ticker ticker;
    private final Publisher publisher;
    private final Events events;
    private final Map<IndexHandle, Lifecycle> lifecycles = new ConcurrentHashMap<>();
    private final EnumCounter<SchedulerDecision> decisions = new EnumCounter<>(SchedulerDecision.class);
    private volatile Faults faults = NO_FAULTS;

    /** An index's lifecycle at one moment. */
    public record Status(IndexState state, RebuildHistory history, int tasksDone, int tasksTotal) {}

    public Rebuilder(String table, RebuildSettings settings, Publisher publisher) {
        this.table = table;
        this.settings = settings;
        this.ticker = settings.ticker();
        this.publisher = publisher;
        this.events = new Events(table, settings);
    }

    /** Returns the policy that was set. If none was, a table that follows a feed rebuilds in the background. */
    @SuppressWarnings("ReferenceEquality") // An equal policy was set on purpose.
    public IndexingPolicy policy() {
        boolean unset = settings.policy() == IndexingPolicy.defaults();
        return unset && publisher.follower() != null ? FOLLOWING : settings.policy();
    }

    /** Returns the settings for a table that is derived from this one. */
    public RebuildSettings settingsWithoutListeners() {
        return new RebuildSettings(settings.policy(), settings.workers(), ticker, List.of());
    }

    public Executor executor() {
        return settings.workers().executor();
    }

    public Map<SchedulerDecision, Long> decisions() {
        return decisions.toMapWithout(SchedulerDecision.NONE);
    }

    public void injectFaults(Faults injected) {
        this.faults = injected;
    }

    /** Returns the state of one of a version's indexes. */
    public IndexState stateOf(Index index, Store store) {
        if (index.isFresh(store)) {
            return IndexState.FRESH;
        }
        Lifecycle lifecycle = lifecycles.get(index.handle());
        return lifecycle == null ? IndexState.DIRTY : lifecycle.dirtyState();
    }

    public Status statusOf(Index index, Store store) {
        Lifecycle lifecycle = lifecycles.get(index.handle());
        IndexState state = stateOf(index, store);
        if (state != IndexState.FRESH && wasRebuiltSince(index, store)) {
            state = IndexState.REBUILDING;
        }
        Job job = lifecycle == null || state == IndexState.FRESH ? null : lifecycle.job();
        RebuildHistory history = lifecycle == null ? RebuildHistory.EMPTY : lifecycle.history();
        return new Status(state, history, job == null ? 0 : job.tasksDone(), job == null ? 0 : job.tasksTotal());
    }

    /**
     * Returns whether a job has finished since the caller read its version. Without this check, the index would be
     * reported as dirty with no job, which it never was.
     */
    @SuppressWarnings("ReferenceEquality")
    private boolean wasRebuiltSince(Index index, Store store) {
        Version current = publisher.current();
        Index successor = current.index(index.handle());
        return current.store() == store && successor != null && successor.isFresh(store);
    }

    /** Returns what the scheduler would decide about an index of the current version, and changes nothing. */
    public SchedulerDecision preview(IndexHandle handle) {
        return decide(publisher.current(), handle);
    }

    /** Returns whether a request for an index of the current version would rebuild it on the caller's thread. */
    public boolean wouldRebuildInline(IndexHandle handle) {
        long rows = publisher.current().liveRows();
        return Scheduler.isInline(
                        Scheduler.whereToRebuild(policy(), handle.definition().kind(), rows))
                && Scheduler.isInline(preview(handle));
    }

    /** Asks the scheduler about an index of the current version, and acts on the answer. */
    public RebuildAnswer request(IndexHandle handle) {
        Lifecycle lifecycle = lifecycles.get(handle);
        if (lifecycle == null) {
            return new RebuildAnswer(SchedulerDecision.NONE);
        }
        failLostJobs();
        Version version = publisher.current();
        LoggedIndex<?, ?> index = version.logged(handle);
        SchedulerDecision decision = decide(version, handle);
        RebuildAnswer answer = new RebuildAnswer(decision);
        if (index != null && decision == SchedulerDecision.FEW_CHANGES) {
            lifecycle.patchedRows.add(index.patchSize(version.store()));
        } else if (index != null && (decision == SchedulerDecision.SCHEDULED || Scheduler.isInline(decision))) {
            answer = start(lifecycle, version, index, decision);
        }
        decisions.increment(answer.decision());
        return answer;
    }

    /** Fails the lost jobs of all the table's indexes, since each holds a version and a part of the memory budget. */
    private void failLostJobs() {
        for (Lifecycle lifecycle : lifecycles.values()) {
            Job job = lifecycle.job();
            if (job != null && job.isLost()) {
                job.fail(Objects.requireNonNullElseGet(
                        job.failure(),
                        () -> new RejectedExecutionException("The executor dropped the rebuild, or never ran it")));
            }
        }
    }

    private SchedulerDecision decide(Version version, IndexHandle handle) {
        LoggedIndex<?, ?> index = version.logged(handle);
        Lifecycle lifecycle = lifecycles.get(handle);
        Store store = version.store();
        if (index == null || lifecycle == null || index.isFresh(store)) {
            return SchedulerDecision.NONE;
        }
        long now = ticker.nanos();
        Job job = lifecycle.job();
        // A request would fail a lost job first, and a preview must come to the same decision.
        boolean lost = job != null && job.isLost();
        return Scheduler.decide(
                policy(),
                new Scheduler.Facts(
                        index.kind(),
                        store.liveRows(),
                        index.patchSize(store),
                        lifecycle.patchedRows.sum(),
                        job != null && !lost,
                        lost || lifecycle.isBackingOff(now),
                        lifecycle.isCoolingDown(now),
                        index.leastRebuildBytes(store),
                        reservedBytes()));
    }

    private long reservedBytes() {
        long reserved = 0;
        for (Lifecycle lifecycle : lifecycles.values()) {
            Job job = lifecycle.job();
            reserved += job == null || job.isLost() ? 0 : job.reservedBytes;
        }
        return reserved;
    }

    private RebuildAnswer start(
            Lifecycle lifecycle, Version version, LoggedIndex<?, ?> index, SchedulerDecision decision) {
        boolean inline = Scheduler.isInline(decision);
        Job job = newJob(lifecycle, version, index, inline ? RebuildMode.SYNC : RebuildMode.BACKGROUND, false);
        if (!lifecycle.begin(job)) {
            return new RebuildAnswer(SchedulerDecision.IN_FLIGHT);
        }
        if (inline) {
            IndexBuild build = job.runInline();
            return new RebuildAnswer(
                    decision,
                    build == null ? null : version.with(index.withBuild(build, version.sequence())),
                    build != null);
        }
        events.send(index.handle(), IndexEvent.Type.QUEUED, IndexState.QUEUED, job, null);
        try {
            return new RebuildAnswer(decision, null, job.submit());
        } catch (RuntimeException | Error refused) {
            lifecycle.end(job, UnaryOperator.identity());
            events.send(index.handle(), IndexEvent.Type.REJECTED, lifecycle.dirtyState(), job, null);
            return new RebuildAnswer(SchedulerDecision.QUEUE_FULL);
        }
    }

    /** Rebuilds an index on this thread if it is not fresh, whatever the policy. The caller must not hold the lock. */
    public void rebuildNow(IndexHandle handle) {
        Lifecycle lifecycle = lifecycles.get(handle);
        if (lifecycle == null) {
            return;
        }
        lifecycle.explicitRebuild.lock();
        try {
            boolean done = false;
            for (int attempt = 0; attempt < EXPLICIT_ATTEMPTS && !done; attempt++) {
                done = tryRebuild(lifecycle, handle);
            }
        } finally {
            lifecycle.explicitRebuild.unlock();
        }
    }

    /** Returns false if the rebuild was made stale. */
    private boolean tryRebuild(Lifecycle lifecycle, IndexHandle handle) {
        long applied = lifecycle.history().rebuilds();
        Version version = publisher.current();
        LoggedIndex<?, ?> index = version.logged(handle);
        if (index == null || index.isFresh(version.store())) {
            return true;
        }
        Job job;
        do {
            Job overtaken = lifecycle.job();
            if (overtaken != null) {
                supervisorOf(lifecycle).discard(overtaken);
            }
            job = newJob(lifecycle, version, index, RebuildMode.SYNC, true);
        } while (!lifecycle.begin(job));
        job.runInline();
        publisher.awaitUnlocked();
        if (job.failure() != null) {
            String detail = "could not build the index " + handle.name() + ": " + job.failure();
            throw new ColqlException(
                    ErrorCode.REBUILD_FAILED, table, handle.definition().key().name(), detail, job.failure());
        }
        return lifecycle.history().rebuilds() > applied;
    }

    private Job newJob(
            Lifecycle lifecycle, Version version, LoggedIndex<?, ?> index, RebuildMode mode, boolean requested) {
        Rebuild<?> plan = index.planRebuild(version.store(), settings.policy().memoryBudgetBytes() - reservedBytes());
        Faults injected = faults;
        if (!injected.equals(NO_FAULTS)) {
            plan.beforeValidation(injected::afterSort);
        }
        Job.Origin origin = new Job.Origin(index.handle(), version.sequence(), version.epoch(), index.generation());
        return new Job(origin, mode, requested, plan, settings, injected, supervisorOf(lifecycle));
    }

    /** Follows a write: it ends lifecycles, discards jobs made stale, and reports. The caller holds the lock. */
    public void afterPublish(Version before, Version after) {
        for (Index index : after.indexes()) {
            Index earlier = before.index(index.handle());
            if (earlier == null) {
                created(index, after.store());
            } else {
                written(index, earlier.isFresh(before.store()), after);
            }
        }
        for (Index index : before.indexes()) {
            if (after.index(index.handle()) == null) {
                dropped(index.handle());
            }
        }
    }

    /** Starts the lifecycle of a new index. It comes before the index is published, when it may still fail. */
    public void register(IndexHandle handle) {
        lifecycles.put(handle, new Lifecycle(ticker.nanos()));
    }

    /** Reports a new index. */
    public void created(Index index, Store store) {
        events.send(index.handle(), IndexEvent.Type.CREATED, stateOf(index, store));
    }

    private void written(Index index, boolean wasFresh, Version version) {
        Lifecycle lifecycle = Objects.requireNonNull(lifecycles.get(index.handle()));
        Job job = lifecycle.job();
        if (job != null) {
            supervisorOf(lifecycle).discardIfStale(job);
        }
        if (wasFresh && !index.isFresh(version.store())) {
            events.send(index.handle(), IndexEvent.Type.DIRTIED, lifecycle.dirtyState());
        } else if (!wasFresh && index.isFresh(version.store())) {
            lifecycle.record(RebuildHistory::recovered);
            events.send(index.handle(), IndexEvent.Type.REFRESHED, IndexState.FRESH);
        }
    }

    private void dropped(IndexHandle handle) {
        Lifecycle lifecycle = lifecycles.remove(handle);
        Job job = lifecycle == null ? null : lifecycle.job();
        if (lifecycle != null && job != null) {
            supervisorOf(lifecycle).discard(job);
        }
        events.send(handle, IndexEvent.Type.DROPPED, IndexState.DIRTY);
    }

    private Supervisor supervisorOf(Lifecycle lifecycle) {
        return new Supervisor(table, settings, publisher, events, lifecycle);
    }
}
