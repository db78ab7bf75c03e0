package io.colql.internal.rebuild;

import io.colql.RebuildMode;
import io.colql.internal.index.IndexBuild;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.Rebuild;
import io.colql.internal.index.Stage;
import io.colql.internal.util.Ticker;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Runs one {@link Rebuild}, inline or on an executor.
 *
 * <p>A <b>runner</b> claims a task, runs it, and goes to the back of the executor's queue, so jobs take turns. One that
 * finds no task to claim just ends; the one that finishes a stage's last task opens the next stage and calls for more
 * runners. No task waits for another, so any executor will do.
 */
final class Job {
    /** Hears of the job's progress, outside its lock. */
    interface Observer {
        void started(Job job);

        /** Returns whether the job should go on to another task. */
        boolean isWanted(Job job);

        void finished(Job job, IndexBuild build);

        void failed(Job job, Throwable failure);
    }

    /** The version that a job was made from. */
    record Origin(IndexHandle handle, long sequence, long epoch, long generation) {}

    private record Task(Stage stage, int number) {}

    /** An executor that runs nothing of a job for this long is taken to have dropped it. */
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);

    final Origin origin;
    final RebuildMode mode;
    /** Whether a caller asked for it outright. The scheduler does not rest after such a job. */
    final boolean requested;

    final long reservedBytes;
    final long scratchBytes;

    private final Observer observer;
    private final Workers workers;
    private final Ticker ticker;
    private final Faults faults;
    private final AtomicLongArray nanosByPhase = new AtomicLongArray(Stage.Phase.values().length);
    private final AtomicBoolean started = new AtomicBoolean();

    /** Null once the job is over, so that a runner left in a queue pins no version. */
    private @Nullable Rebuild<?> plan;

    private int stage;
    private int claimed;
    private int runners;
    private volatile int running;
    private volatile int tasksDone;
    private volatile boolean finished;
    private volatile long lastProgress;
    private volatile @Nullable Throwable failure;

    Job(
            Origin origin,
            RebuildMode mode,
            boolean requested,
            Rebuild<?> plan,
            RebuildSettings settings,
            Faults faults,
            Observer observer) {
        this.origin = origin;
        this.mode = mode;
        this.requested = requested;
        this.plan = plan;
        this.reservedBytes = plan.totalBytes();
        this.scratchBytes = plan.scratchBytes();
        this.workers = settings.workers();
        this.ticker = settings.ticker();
        this.faults = faults;
        this.observer = observer;
        this.runners = 1;
        this.lastProgress = ticker.nanos();
    }

    /** Runs every task on this thread, and returns the build unless the job failed or was cancelled. */
    @Nullable
    IndexBuild runInline() {
        IndexBuild build = null;
        try {
            for (Task task = claim(); task != null; task = claim()) {
                build = run(task);
            }
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        }
        return build;
    }

    /** Hands the first runner to the executor, which may refuse it by throwing. Returns whether it ran right here. */
    boolean submit() {
        Thread submitter = Thread.currentThread();
        AtomicBoolean ranHere = new AtomicBoolean();
        workers.executor().execute(() -> {
            ranHere.set(Thread.currentThread().equals(submitter));
            work();
        });
        return ranHere.get();
    }

    private void work() {
        try {
            for (Task task = claim(); task != null; task = claim()) {
                run(task);
                if (makeWay()) {
                    return;
                }
            }
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        }
    }

    /** Calls for more runners, and returns whether this one has gone to the back of the executor's queue. */
    private boolean makeWay() {
        for (int extra = recruit(); extra > 0; extra--) {
            if (!handOver()) {
                retire();
            }
        }
        if (!hasUnclaimedTask()) {
            // Claiming again either ends this runner or catches a stage that opened just now.
            return false;
        }
        if (handOver()) {
            return true;
        }
        if (workers.isShutDown() || Thread.currentThread().isInterrupted()) {
            throw new RejectedExecutionException("The executor is shutting down");
        }
        return false;
    }

    /** Queues a runner, and returns false if the executor refused it or would have run it right here. */
    private boolean handOver() {
        Turn turn = new Turn();
        try {
            workers.executor().execute(turn);
            return !turn.bounced;
        } catch (RuntimeException | Error refused) {
            return false;
        } finally {
            turn.submitter = null;
        }
    }

    /** A queued runner. It declines to run inside the call that queues it, which would recurse once a task. */
    private final class Turn implements Runnable {
        volatile @Nullable Thread submitter = Thread.currentThread();
        boolean bounced;

        @Override
        public void run() {
            if (Thread.currentThread().equals(submitter)) {
                bounced = true;
            } else {
                work();
            }
        }
    }

    private @Nullable IndexBuild run(Task task) {
        if (!observer.isWanted(this)) {
            cancel();
            return null;
        }
        if (!started.getAndSet(true)) {
            observer.started(this);
        }
        long start = ticker.nanos();
        try {
            faults.beforeTask(task.stage().phase());
            task.stage().task().accept(task.number());
        } finally {
            nanosByPhase.addAndGet(task.stage().phase().ordinal(), ticker.nanos() - start);
        }
        IndexBuild build = complete();
        if (build != null) {
            observer.finished(this, build);
        }
        return build;
    }

    /** Returns the next task; or null, and then the calling runner is counted as ended. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and volatile only to be read without it.
    private synchronized @Nullable Task claim() {
        if (plan == null || !hasUnclaimedTask()) {
            runners--;
            return null;
        }
        running++;
        return new Task(plan.stages().get(stage), claimed++);
    }

    private synchronized boolean hasUnclaimedTask() {
        return unclaimedTasks() > 0;
    }

    private synchronized int unclaimedTasks() {
        return plan == null ? 0 : plan.stages().get(stage).tasks() - claimed;
    }

    /** Counts a task as done, and returns the build if it was the last of all. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    private synchronized @Nullable IndexBuild complete() {
        lastProgress = ticker.nanos();
        tasksDone++;
        if (--running > 0 || plan == null || hasUnclaimedTask()) {
            return null;
        }
        claimed = 0;
        if (++stage < plan.stages().size()) {
            return null;
        }
        IndexBuild build = plan.result();
        finished = true;
        plan = null;
        return build;
    }

    /** Counts in, and returns, as many more runners as there are threads and tasks for. */
    private synchronized int recruit() {
        int extra = Math.max(0, Math.min(workers.threads(), unclaimedTasks() + running) - runners);
        runners += extra;
        return extra;
    }

    private synchronized void retire() {
        runners--;
    }

    /** Ends the job with a failure. It never throws. */
    void fail(Throwable thrown) {
        failure = thrown;
        cancel();
        try {
            observer.failed(this, thrown);
        } catch (VirtualMachineError unrecorded) {
            // With no memory left even to record it, the job stays lost until the next request finds it.
        }
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    /** Stops the job after the tasks that are running. */
    synchronized void cancel() {
        plan = null;
    }

    boolean hasStarted() {
        return started.get();
    }

    /** Returns whether the job has failed, or waits on an executor that is shut down or seems to have dropped it. */
    boolean isLost() {
        boolean waiting = mode == RebuildMode.BACKGROUND && running == 0 && !finished;
        return failure != null || (waiting && (workers.isShutDown() || ticker.nanos() - lastProgress > PATIENCE_NANOS));
    }

    int tasksDone() {
        return tasksDone;
    }

    synchronized int tasksTotal() {
        return plan == null
                ? tasksDone
                : plan.stages().stream().mapToInt(Stage::tasks).sum();
    }

    long nanosIn(Stage.Phase phase) {
        return nanosByPhase.get(phase.ordinal());
    }

    /** Returns the working time so far, summed over threads. */
    long busyNanos() {
        return nanosIn(Stage.Phase.SORT) + nanosIn(Stage.Phase.MERGE) + nanosIn(Stage.Phase.VALIDATE);
    }
}
