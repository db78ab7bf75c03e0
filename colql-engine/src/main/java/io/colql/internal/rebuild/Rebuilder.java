package io.colql.internal.rebuild;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.RebuildMode;
import io.colql.SchedulerDecision;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.ordered.Build;
import io.colql.internal.index.ordered.BuildPlan;
import io.colql.internal.index.ordered.OrderedIndex;
import io.colql.internal.storage.Store;
import io.colql.internal.util.EnumCounter;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Keeps one table's equality and sorted indexes up to date: it follows writes, asks the scheduler and starts jobs. */
public final class Rebuilder {
    /** How often an explicit rebuild is begun before writes that keep making it stale leave it to the scheduler. */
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

    /**
     * What came of asking the scheduler.
     *
     * @param rebuilt if the asking thread rebuilt the index, the version that it rebuilt it for, with the index fresh
     * @param paid whether the asking thread rebuilt it, if only because the executor ran the job there
     */
    public record Outcome(
            SchedulerDecision decision, @Nullable Version rebuilt, boolean paid) {
        Outcome(SchedulerDecision decision) {
            this(decision, null, false);
        }
    }

    /** An index's lifecycle at one moment. */
    public record Status(IndexState state, RebuildHistory history, int tasksDone, int tasksTotal) {}

    public Rebuilder(String table, RebuildSettings settings, Publisher publisher) {
        this.table = table;
        this.settings = settings;
        this.ticker = settings.ticker();
        this.publisher = publisher;
        this.events = new Events(table, settings);
    }

    /** Returns the policy that was set. If none was, no query of a table that follows a feed pays for a rebuild. */
    @SuppressWarnings("ReferenceEquality") // An equal policy was set on purpose.
    public IndexingPolicy policy() {
        boolean unset = settings.policy() == IndexingPolicy.defaults();
        return unset && publisher.follower() != null ? FOLLOWING : settings.policy();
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

    /** A job may end after its reader took the version. The index would then seem to have neither build nor job. */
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
    public Outcome request(IndexHandle handle) {
        Lifecycle lifecycle = lifecycles.get(handle);
        if (lifecycle == null) {
            return new Outcome(SchedulerDecision.NONE);
        }
        failLostJobs();
        Version version = publisher.current();
        OrderedIndex index = version.ordered(handle);
        SchedulerDecision decision = decide(version, handle);
        Outcome outcome = new Outcome(decision);
        if (index != null && decision == SchedulerDecision.FEW_CHANGES) {
            lifecycle.patchedRows.add(index.patchSize(version.store()));
        } else if (index != null && (decision == SchedulerDecision.SCHEDULED || Scheduler.isInline(decision))) {
            outcome = start(lifecycle, version, index, decision);
        }
        decisions.increment(outcome.decision());
        return outcome;
    }

    /** Those of other indexes too, since a lost job holds a version and a part of the budget. */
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
        OrderedIndex index = version.ordered(handle);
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
                        BuildPlan.leastBytes(store, index),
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

    private Outcome start(Lifecycle lifecycle, Version version, OrderedIndex index, SchedulerDecision decision) {
        boolean inline = Scheduler.isInline(decision);
        Job job = newJob(lifecycle, version, index, inline ? RebuildMode.SYNC : RebuildMode.BACKGROUND, false);
        if (!lifecycle.begin(job)) {
            return new Outcome(SchedulerDecision.IN_FLIGHT);
        }
        if (inline) {
            Build build = job.runInline();
            return new Outcome(
                    decision,
                    build == null ? null : version.with(index.withBuild(build, version.sequence())),
                    build != null);
        }
        events.send(index.handle(), IndexEvent.Type.QUEUED, IndexState.QUEUED, job, null);
        try {
            return new Outcome(decision, null, job.submit());
        } catch (RuntimeException | Error refused) {
            lifecycle.end(job, UnaryOperator.identity());
            events.send(index.handle(), IndexEvent.Type.REJECTED, lifecycle.dirtyState(), job, null);
            return new Outcome(SchedulerDecision.QUEUE_FULL);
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
        OrderedIndex index = version.ordered(handle);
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
        publisher.awaitDelivery();
        if (job.failure() != null) {
            String detail = "could not build the index " + handle.name() + ": " + job.failure();
            throw new ColqlException(
                    ErrorCode.REBUILD_FAILED, table, handle.definition().key().name(), detail, job.failure());
        }
        return lifecycle.history().rebuilds() > applied;
    }

    private Job newJob(Lifecycle lifecycle, Version version, OrderedIndex index, RebuildMode mode, boolean requested) {
        BuildPlan plan = new BuildPlan(version.store(), index, settings.policy().memoryBudgetBytes() - reservedBytes());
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
