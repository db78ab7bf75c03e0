package io.colql.internal.rebuild;

import static io.colql.internal.rebuild.Rig.AMOUNT;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.BackgroundRebuildState;
import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.QueryInfo;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.index.Stage;
import io.colql.internal.index.ordered.BuildPlan;
import io.colql.internal.table.TableAccess;
import io.colql.internal.version.Version;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any executor will do, and a job takes no more of it than its share. */
@Tag("edges")
@Timeout(60)
class ExecutorsTest {
    private final ManualExecutor queue = new ManualExecutor();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRefusedJobIsOfferedAgainByTheNextQuery(boolean withAnError) {
        AtomicBoolean full = new AtomicBoolean(true);
        Rig rig = new Rig(builder -> builder.executor(task -> {
            if (full.get() && withAnError) {
                throw new InternalError("unable to create native thread");
            } else if (full.get()) {
                throw new RejectedExecutionException();
            }
            queue.execute(task);
        }));
        rig.smallWrite(1);

        QueryInfo info = rig.queryRange();
        assertThat(info.schedulerDecision()).isEqualTo(SchedulerDecision.QUEUE_FULL);
        assertThat(info.backgroundRebuildScheduled()).isFalse();
        assertThat(rig.takeEvents()).containsExactly("DIRTIED DIRTY", "QUEUED QUEUED", "REJECTED DIRTY");

        full.set(false);
        SchedulingTest.assertDecides(rig, SchedulerDecision.SCHEDULED);
        queue.runAll();
        assertFresh(rig);
    }

    @Test
    void aRunnerThatCannotGetBackInTheQueueFinishesTheJobItself() {
        AtomicInteger offers = new AtomicInteger();
        Executor takesOne = task -> {
            if (offers.getAndIncrement() > 0) {
                throw new RejectedExecutionException();
            }
            queue.execute(task);
        };
        Rig rig = new Rig(builder -> builder.executor(takesOne, 3));
        rig.queueFullJob();
        assertThat(queue.runAll()).isEqualTo(1);
        assertFresh(rig);
    }

    @Test
    void anExecutorOnTheCallersThreadDoesNotRecurse() {
        Rig rig = new Rig(builder -> builder.executor(Runnable::run, 4));
        Set<Integer> depths = new HashSet<>();
        rig.beforeEachTask(phase -> depths.add(Thread.currentThread().getStackTrace().length));
        rig.queueFullJob();
        assertFresh(rig);
        assertThat(depths).hasSize(1);
    }

    @Test
    void aQueryThatTheExecutorMadeRunTheJobSaysThatItPaid() {
        Rig rig = new Rig(builder -> builder.executor(Runnable::run, 4));
        rig.queueFullJob();
        assertThat(rig.lastQuery().paidForRebuild()).isTrue();
        assertThat(rig.lastQuery().backgroundRebuildState()).isEqualTo(BackgroundRebuildState.NONE);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aJobThatTheExecutorDroppedFailsAfterAMinuteWithoutProgress(int tasksRun) {
        Rig rig = new Rig();
        rig.queueIncrementalJob();
        for (int i = 0; i < tasksRun; i++) {
            rig.clock.advance(Duration.ofSeconds(50));
            rig.executor.runNext();
        }
        rig.executor.dropAll();
        rig.clock.advance(Duration.ofMinutes(1));
        SchedulingTest.assertDecides(rig, SchedulerDecision.IN_FLIGHT);

        rig.clock.advance(Duration.ofNanos(1));
        SchedulingTest.assertDecides(rig, SchedulerDecision.BACKING_OFF);
        assertThat(rig.sorted().lastError()).contains("dropped");
        FaultyTasksTest.assertFailedThenRecovers(rig, ScanType.PATCHED);
    }

    @Test
    void neitherALongTaskNorALongWriteIsTakenForADroppedJob() {
        Rig rig = new Rig();
        rig.beforeEachTask(phase -> {
            rig.clock.advance(Duration.ofHours(1));
            rig.table.where(AMOUNT.eq(3)).count();
        });
        rig.queueIncrementalJob();
        rig.table.write(transaction -> {
            rig.executor.runAll();
            rig.clock.advance(Duration.ofHours(1));
            assertThat(OtherThread.call(rig::queryRange).schedulerDecision()).isEqualTo(SchedulerDecision.IN_FLIGHT);
        });
        assertFresh(rig);
    }

    @Test
    void aPoolThatDropsItsQueueAtShutdownFailsTheJobAtOnce() throws InterruptedException {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        CountDownLatch never = new CountDownLatch(1);
        Future<?> blocker = pool.submit(() -> never.await(1, TimeUnit.HOURS));
        Rig rig = new Rig(builder -> builder.executor(pool));
        rig.queueIncrementalJob();
        pool.shutdownNow();
        blocker.cancel(true);

        SchedulingTest.assertDecides(rig, SchedulerDecision.BACKING_OFF);
        assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        rig.clock.advance(Duration.ofSeconds(1));
        assertThat(rig.queryRange().schedulerDecision()).isEqualTo(SchedulerDecision.QUEUE_FULL);
        rig.table.rebuildIndexes();
        assertFresh(rig);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunningJobStopsAfterItsTaskWhenThePoolShutsDown(boolean seenOnlyAsAnInterrupt) throws InterruptedException {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Rig rig = new Rig(builder -> builder.executor(seenOnlyAsAnInterrupt ? task -> pool.execute(task) : pool));
        AtomicInteger tasks = new AtomicInteger();
        rig.beforeEachTask(phase -> {
            tasks.incrementAndGet();
            if (seenOnlyAsAnInterrupt) {
                pool.shutdownNow();
            } else {
                pool.shutdown();
            }
        });
        rig.queueFullJob();

        assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        assertThat(tasks).hasValue(1);
        assertThat(rig.sorted().lastError()).contains("shutting down");
        rig.verify();
    }

    @Test
    void jobsTakeTurnsTaskByTask() {
        List<Integer> turns = new ArrayList<>();
        for (int job = 0; job < 3; job++) {
            int number = job;
            Rig rig = new Rig(builder -> builder.executor(queue));
            rig.beforeEachTask(phase -> turns.add(number));
            rig.queueFullJob();
        }
        queue.runAll();
        assertThat(turns).hasSizeGreaterThan(12);
        assertThat(turns)
                .isEqualTo(IntStream.range(0, turns.size())
                        .mapToObj(turn -> turn % 3)
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 1_000})
    void aJobQueuesAsManyRunnersAsThereAreThreadsAndTasksFor(int threads) {
        Rig rig = new Rig(builder -> builder.executor(queue, threads));
        rig.queueFullJob();
        assertRunnersReach(threads, rig);
    }

    @Test
    void runnersThatWereRefusedAreCalledForAgain() {
        AtomicInteger offers = new AtomicInteger();
        Executor refusesTwo = task -> {
            int offer = offers.incrementAndGet();
            if (offer == 2 || offer == 3) {
                throw new RejectedExecutionException();
            }
            queue.execute(task);
        };
        Rig rig = new Rig(builder -> builder.executor(refusesTwo, 3));
        rig.queueFullJob();
        assertRunnersReach(3, rig);
    }

    @Test
    void runnersThatFoundNoTaskAreCalledForAgain() {
        Rig rig = new Rig(builder -> builder.executor(queue, 3));
        AtomicBoolean idle = new AtomicBoolean();
        // The others get their turn while a stage's only task is running.
        rig.beforeEachTask(phase -> {
            if (idle.getAndSet(false)) {
                queue.runAll();
            }
        });
        rig.queueFullJob();
        List<Stage> stages = stagesOf(rig);
        for (int task = stages.get(0).tasks() + stages.get(1).tasks(); task > 0; task--) {
            queue.runNext();
        }
        assertThat(stages.get(2).tasks()).isEqualTo(1);
        idle.set(true);
        queue.runNext();
        assertRunnersReach(3, rig);
    }

    private static List<Stage> stagesOf(Rig rig) {
        Version version = TableAccess.of(rig.table).version();
        return new BuildPlan(version.store(), Rig.sortedIndexIn(version), 1 << 30).stages();
    }

    private void assertRunnersReach(int threads, Rig rig) {
        int widestStage = stagesOf(rig).stream().mapToInt(Stage::tasks).max().orElseThrow();
        int most = 0;
        do {
            most = Math.max(most, queue.pending());
        } while (queue.runNext());

        assertThat(most).isEqualTo(Math.min(threads, widestStage));
        assertFresh(rig);
    }

    @Test
    void theNumberOfRunnersFollowsThePool() {
        assertThat(Workers.of(Executors.newFixedThreadPool(3)).threads()).isEqualTo(3);
        assertThat(Workers.of(Executors.newCachedThreadPool()).threads()).isEqualTo(16);
        assertThat(Workers.of(new ForkJoinPool(5)).threads()).isEqualTo(5);
        assertThat(Workers.of(queue).threads()).isEqualTo(1);
        assertThat(Workers.shared().threads()).isBetween(1, 4);
    }

    @Test
    void realWorkersBuildTheSameIndex() throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        try {
            Semaphore applied = new Semaphore(0);
            Rig rig = new Rig(builder -> builder.executor(pool)
                    .onIndexEvent(event -> applied.release(event.type() == IndexEvent.Type.APPLIED ? 1 : 0)));
            for (int round = 0; round < 20; round++) {
                rig.queueFullJob();
                applied.acquire();
                assertFresh(rig);
            }
        } finally {
            pool.shutdownNow();
        }
    }

    private static void assertFresh(Rig rig) {
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
        rig.verify();
    }
}
