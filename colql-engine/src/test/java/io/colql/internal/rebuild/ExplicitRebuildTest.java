package io.colql.internal.rebuild;

import static io.colql.internal.rebuild.Rig.AMOUNT;
import static io.colql.internal.rebuild.Rig.CUSTOMER;
import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.POLICY;
import static io.colql.internal.rebuild.Rig.ROWS;
import static io.colql.internal.rebuild.Rig.SORTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexDiagnostics;
import io.colql.IndexState;
import io.colql.SchedulerDecision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code createIndex}, {@code rebuildIndexes} and {@code replaceAll} build on the caller's thread, come what may. */
@Tag("edges")
class ExplicitRebuildTest {
    private final Rig rig = new Rig();

    @Test
    void ignoresTheBudget() {
        Rig starved = new Rig(POLICY.withMemoryBudgetBytes(0));
        Rig.largeWrite(starved.table);
        starved.table.rebuildIndexes();
        starved.table.createSortedIndex(CUSTOMER);
        assertAllFresh(starved);
    }

    @Test
    void neitherWaitsOutARestNorCausesOne() {
        rig.makeTasksTake(Duration.ofSeconds(1));
        rig.queueFullJob();
        rig.executor.runAll();
        rig.smallWrite(1);
        SchedulingTest.assertDecides(rig, SchedulerDecision.COOLING_DOWN);

        rig.table.rebuildIndexes();
        assertAllFresh(rig);
        rig.smallWrite(2);
        SchedulingTest.assertDecides(rig, SchedulerDecision.SCHEDULED);
    }

    @Test
    void leavesFreshIndexesAlone() {
        rig.table.rebuildIndexes();
        assertThat(rig.events).isEmpty();
    }

    @Test
    void takesOverFromAJob() {
        rig.queueFullJob();
        rig.executor.runNext();
        rig.takeEvents();
        rig.table.rebuildIndexes();
        rig.finishJobs();
        assertThat(rig.takeEvents()).containsExactly("DISCARDED DIRTY", "STARTED REBUILDING", "APPLIED FRESH");
    }

    @Test
    void reportsAFailureAndMayBeCalledAgainAtOnce() {
        rig.makeTasksThrow();
        rig.smallWrite(1);
        assertThatThrownBy(rig.table::rebuildIndexes)
                .isInstanceOfSatisfying(
                        ColqlException.class,
                        thrown -> assertThat(thrown.code()).isEqualTo(ErrorCode.REBUILD_FAILED))
                .hasMessageContaining(SORTED)
                .hasRootCauseMessage("broken task");
        rig.verify();

        rig.mendTasks();
        OtherThread.start(rig.table::rebuildIndexes).join();
        assertAllFresh(rig);
    }

    @Test
    void aNewIndexIsBuiltThoughACompactionOvertakesTheFirstAttempt() {
        rig.table.dropSortedIndex(AMOUNT);
        onFirstTask(() -> rig.table.where(ID.gte(ROWS / 2)).delete());
        rig.table.createSortedIndex(AMOUNT);
        assertAllFresh(rig);
        assertThat(rig.sorted().staleDiscardCount()).isEqualTo(1);
    }

    @Test
    void doesNotChaseSmallWrites() {
        Rig.largeWrite(rig.table);
        onFirstTask(() -> rig.table.updateBy(ID, 1L, AMOUNT.to(105)));
        rig.table.rebuildIndexes();
        assertThat(rig.sorted().rebuildCount()).isEqualTo(1);
        assertThat(rig.sorted().pendingRows()).isEqualTo(1);
    }

    @Test
    void givesUpWhenLargeWritesNeverStop() {
        Rig.largeWrite(rig.table);
        rig.beforeEachTask(phase -> Rig.largeWrite(rig.table));
        rig.table.rebuildIndexes();
        assertThat(rig.sorted().staleDiscardCount()).isEqualTo(3);
        assertThat(rig.sorted().state()).isEqualTo(IndexState.DIRTY);
        rig.verify();
    }

    @Test
    void twoCallersShareOneRebuild() {
        Rig.largeWrite(rig.table);
        List<OtherThread<?>> second = new ArrayList<>();
        onFirstTask(
                () -> second.add(OtherThread.start(rig.table::rebuildIndexes).awaitBlocked()));
        rig.table.rebuildIndexes();
        assertAllFresh(rig);
        second.get(0).join();
        assertThat(rig.sorted().rebuildCount()).isEqualTo(1);
        assertThat(rig.sorted().staleDiscardCount()).isZero();
    }

    @Test
    void returnsOnlyWhenAWriterHasLetItsResultBeApplied() {
        Rig.largeWrite(rig.table);
        rig.table
                .writeAndGet(transaction ->
                        OtherThread.start(rig.table::rebuildIndexes).awaitBlocked())
                .join();
        assertAllFresh(rig);
    }

    @Test
    void isRefusedInsideAWrite() {
        rig.table.write(transaction -> {
            assertThatThrownBy(rig.table::rebuildIndexes).hasMessageContaining("inside a write");
            assertThatThrownBy(rig.table::requestRebuild).hasMessageContaining("inside a write");
        });
    }

    private void onFirstTask(Runnable action) {
        AtomicBoolean first = new AtomicBoolean(true);
        rig.beforeEachTask(phase -> {
            if (first.getAndSet(false)) {
                action.run();
            }
        });
    }

    private static void assertAllFresh(Rig rig) {
        assertThat(rig.table.diagnostics().indexes())
                .extracting(IndexDiagnostics::state)
                .containsOnly(IndexState.FRESH);
        rig.verify();
    }
}
