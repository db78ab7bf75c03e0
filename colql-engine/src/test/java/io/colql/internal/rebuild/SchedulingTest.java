package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static io.colql.internal.rebuild.Rig.AMOUNT;
import static io.colql.internal.rebuild.Rig.CUSTOMER;
import static io.colql.internal.rebuild.Rig.EQUALITY;
import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.POLICY;
import static io.colql.internal.rebuild.Rig.ROWS;
import static io.colql.internal.rebuild.Rig.SORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.colql.FallbackReason;
import io.colql.IndexDiagnostics;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.Query;
import io.colql.QueryInfo;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.rebuild.Rig.Order;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a table acts on each of the scheduler's decisions. */
@Tag("edges")
class SchedulingTest {
    private static final long LEAST_BUDGET = leastBudget();

    @Test
    void schedulesOneJobHoweverManyQueriesAsk() {
        Rig rig = new Rig();
        rig.smallWrite(1);
        assertDecides(rig, SchedulerDecision.SCHEDULED);
        assertDecides(rig, SchedulerDecision.IN_FLIGHT);
        assertThat(rig.executor.pending()).isEqualTo(1);
        rig.finishJobs();
        assertDecides(rig, SchedulerDecision.NONE);
    }

    @Test
    void ofTwoRequestsAtOnceOnlyOneSchedules() throws Exception {
        Rig rig = new Rig();
        CyclicBarrier together = new CyclicBarrier(2);
        Callable<SchedulerDecision> request = () -> {
            together.await();
            return rig.table.requestRebuild().get(SORTED);
        };
        ExecutorService other = Executors.newSingleThreadExecutor();
        try {
            for (int id = 100; id < 300; id++) {
                rig.smallWrite(id);
                Future<SchedulerDecision> theirs = other.submit(request);

                assertThat(List.of(request.call(), theirs.get()))
                        .containsExactlyInAnyOrder(SchedulerDecision.SCHEDULED, SchedulerDecision.IN_FLIGHT);
                assertThat(rig.executor.pending()).isEqualTo(1);
                rig.executor.runAll();
            }
        } finally {
            other.shutdownNow();
        }
    }

    @Test
    void aQueryRebuildsTheIndexOfASmallTable() {
        Rig rig = new Rig(POLICY.withBackgroundThresholdRows(ROWS));
        Rig.largeWrite(rig.table);
        assertPaid(rig, assertDecides(rig, SchedulerDecision.SYNC_SMALL_TABLE));
    }

    @Test
    void aQueryRebuildsAnEqualityIndex() {
        Rig rig = new Rig();
        rig.table.where(ID.gte(ROWS - 100)).update(CUSTOMER.to(-1));
        QueryInfo info = rig.queryCustomer();
        assertThat(info.schedulerDecision()).isEqualTo(SchedulerDecision.SYNC_EQUALITY);
        assertPaid(rig, info);
    }

    @Test
    void modeSyncRebuildsForEvenOneChangeAndNeverRests() {
        Rig rig = new Rig(POLICY.withMode(IndexingPolicy.Mode.SYNC));
        rig.makeTasksTake(Duration.ofSeconds(1));
        for (int id = 1; id <= 2; id++) {
            rig.smallWrite(id);
            assertPaid(rig, assertDecides(rig, SchedulerDecision.SYNC_MODE));
        }
    }

    @Test
    void modeBackgroundSendsEvenASmallEqualityIndexToTheExecutor() {
        Rig rig = new Rig(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND));
        rig.smallWrite(1);
        assertThat(rig.queryCustomer().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
        rig.finishJobs();
        assertThat(rig.equality().lastRebuildMode()).isEqualTo(RebuildMode.BACKGROUND);
    }

    @Test
    void patchesFewChangesUntilThatHasCostAsMuchAsARebuild() {
        Rig rig = new Rig();
        Query<Order> query = rig.table.where(CUSTOMER.eq(7));
        for (int round = 1; round <= 2; round++) {
            rig.table.where(ID.gte(ROWS - 25)).update(CUSTOMER.to(-round));
            for (int i = 0; i < ROWS * 8 / 25; i++) {
                assertThat(query.count()).isEqualTo(4);
                assertThat(rig.lastQuery().schedulerDecision()).isEqualTo(SchedulerDecision.FEW_CHANGES);
            }
            assertThat(rig.lastQuery().scanType()).isEqualTo(ScanType.PATCHED);
            assertPaid(rig, rig.queryCustomer());
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, ROWS})
    void restsThreeTimesAsLongAsItWorkedWhereverThatWas(long threshold) {
        Rig rig = new Rig(POLICY.withBackgroundThresholdRows(threshold));
        rig.makeTasksTake(Duration.ofMillis(10));
        Instant start = rig.clock.instant();
        Rig.largeWrite(rig.table);
        SchedulerDecision rebuild = rig.queryRange().schedulerDecision();
        rig.finishJobs();
        Duration worked = Duration.between(start, rig.clock.instant());

        Rig.largeWrite(rig.table);
        rig.clock.advance(worked.multipliedBy(3).minusNanos(1));
        assertDecides(rig, SchedulerDecision.COOLING_DOWN);
        rig.clock.advance(Duration.ofNanos(1));
        assertDecides(rig, rebuild);
    }

    @Test
    void restsAfterWorkThatWasThrownAway() {
        Rig rig = new Rig();
        rig.makeTasksTake(Duration.ofMillis(10));
        rig.queueFullJob();
        rig.executor.runNext();
        Rig.largeWrite(rig.table);
        assertDecides(rig, SchedulerDecision.COOLING_DOWN);
        rig.clock.advance(Duration.ofMillis(30));
        assertDecides(rig, SchedulerDecision.SCHEDULED);
    }

    @Test
    void doublesThePauseAfterEachFailureUpToALimit() {
        Rig rig = new Rig();
        rig.makeTasksThrow();
        rig.queueIncrementalJob();
        for (int seconds : new int[] {1, 2, 4, 8, 16, 32, 64, 128, 256, 256}) {
            rig.executor.runAll();
            rig.clock.advance(Duration.ofSeconds(seconds).minusNanos(1));
            assertDecides(rig, SchedulerDecision.BACKING_OFF);
            rig.clock.advance(Duration.ofNanos(1));
            assertDecides(rig, SchedulerDecision.SCHEDULED);
        }
        assertThat(rig.sorted().failureCount()).isEqualTo(10);
    }

    @Test
    void sortsWithLessScratchOnASmallBudgetAndNotAtAllOnLess() {

        long[] scratch = LongStream.of(LEAST_BUDGET, Long.MAX_VALUE)
                .map(budget -> {
                    Rig rig = new Rig(POLICY.withMemoryBudgetBytes(budget));
                    rig.queueFullJob();
                    rig.finishJobs();
                    assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
                    return rig.sorted().lastScratchBytes();
                })
                .toArray();
        assertThat(scratch[0]).isPositive().isLessThan(scratch[1]);

        Rig starved = new Rig(POLICY.withMemoryBudgetBytes(LEAST_BUDGET - 1));
        Rig.largeWrite(starved.table);
        assertThat(assertDecides(starved, SchedulerDecision.MEMORY_BUDGET).scanType())
                .isEqualTo(ScanType.FULL);
        assertThat(starved.executor.pending()).isZero();
    }

    @Test
    void theJobsOfATableShareItsBudget() {
        Rig rig = withBudgetTakenByAJob();
        assertThat(rig.queryCustomer().schedulerDecision()).isEqualTo(SchedulerDecision.MEMORY_BUDGET);
        rig.finishJobs();
        assertThat(rig.queryCustomer().schedulerDecision()).isEqualTo(SchedulerDecision.SYNC_EQUALITY);
    }

    @Test
    void aSecondJobPlansWithinWhatTheFirstHasLeft() {

        Rig rig = new Rig(POLICY.withMemoryBudgetBytes(2 * LEAST_BUDGET + (long) Long.BYTES * ROWS));
        rig.queueFullJob();
        rig.table.where(ID.gte(ROWS / 2)).update(CUSTOMER.to(-1));
        assertPaid(rig, rig.queryCustomer(), 1);
        rig.finishJobs();
        assertThat(rig.equality().lastScratchBytes()).isLessThan(rig.sorted().lastScratchBytes());
    }

    @Test
    void aDroppedJobGivesUpItsBudgetThoughNoQueryWantsItsIndex() {
        Rig rig = withBudgetTakenByAJob();
        rig.executor.dropAll();
        rig.clock.advance(Duration.ofSeconds(61));

        assertThat(rig.table.where(CUSTOMER.eq(7)).explain().schedulerDecision())
                .isEqualTo(SchedulerDecision.SYNC_EQUALITY);
        assertPaid(rig, rig.queryCustomer());
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FAILED);
    }

    @Test
    void requestRebuildAsksAboutEachIndexThatIsNotFresh() {
        Rig rig = new Rig();
        assertThat(rig.table.requestRebuild()).isEmpty();
        rig.smallWrite(1);
        assertThat(rig.table.requestRebuild())
                .containsExactly(
                        entry(SORTED, SchedulerDecision.SCHEDULED), entry(EQUALITY, SchedulerDecision.FEW_CHANGES));
        assertThat(rig.executor.pending()).isEqualTo(1);
    }

    @Test
    void onlyAQueryThatWantedTheIndexAsks() {
        Rig rig = new Rig();
        Rig.largeWrite(rig.table);
        rig.queryCustomer();
        rig.table.query().sum(AMOUNT);
        rig.table.where(AMOUNT.ne(5)).count();
        rig.table.where(ID.eq(5).and(AMOUNT.gt(3))).list();
        assertThat(rig.table.diagnostics().decisions().values()).containsOnly(0L);

        rig.range().update(col(Order::note).to("seen"));
        assertThat(rig.lastQuery().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
    }

    private static Rig withBudgetTakenByAJob() {
        Rig rig = new Rig(POLICY.withMemoryBudgetBytes(LEAST_BUDGET));
        rig.queueFullJob();
        rig.table.where(ID.gte(ROWS / 2)).update(CUSTOMER.to(-1));
        return rig;
    }

    /** Finds the smallest budget under which a table agrees to sort all its rows, by trying. */
    private static long leastBudget() {
        long refused = 0;
        long accepted = 1 << 24;
        while (accepted - refused > 1) {
            long budget = (refused + accepted) / 2;
            Rig rig = new Rig(POLICY.withMemoryBudgetBytes(budget));
            Rig.largeWrite(rig.table);
            if (rig.range().explain().schedulerDecision() == SchedulerDecision.SCHEDULED) {
                accepted = budget;
            } else {
                refused = budget;
            }
        }
        return accepted;
    }

    /** Checks that {@code explain()} foretells a decision, and that a query then makes it. */
    static QueryInfo assertDecides(Rig rig, SchedulerDecision decision) {
        assertThat(rig.range().explain().schedulerDecision()).isEqualTo(decision);
        QueryInfo info = rig.queryRange();
        assertThat(info.schedulerDecision()).isEqualTo(decision);
        assertThat(info.backgroundRebuildScheduled()).isEqualTo(decision == SchedulerDecision.SCHEDULED);
        return info;
    }

    private static void assertPaid(Rig rig, QueryInfo info) {
        assertPaid(rig, info, 0);
    }

    private static void assertPaid(Rig rig, QueryInfo info, int otherJobs) {
        assertThat(info.paidForRebuild()).isTrue();
        assertThat(info.scanType()).isEqualTo(ScanType.INDEX);
        assertThat(info.fallbackReason()).isEqualTo(FallbackReason.NONE);
        IndexDiagnostics index =
                rig.table.diagnostics().index(info.selectedIndex()).orElseThrow();
        assertThat(index.state()).isEqualTo(IndexState.FRESH);
        assertThat(index.lastRebuildMode()).isEqualTo(RebuildMode.SYNC);
        assertThat(rig.executor.pending()).isEqualTo(otherJobs);
        rig.verify();
    }
}
