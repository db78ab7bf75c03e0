package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static io.colql.internal.rebuild.Rig.AMOUNT;
import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.DirtyReason;
import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.rebuild.Rig.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each way from one state of an index to another. */
@Tag("edges")
class LifecycleTest {
    private final Rig rig = new Rig();

    @Test
    void goesFromFreshThroughEveryStateOfAJobAndBack() {
        assertThat(rig.queryRange().scanType()).isEqualTo(ScanType.INDEX);
        assertState(IndexState.FRESH, DirtyReason.NONE);

        rig.smallWrite(1);
        assertState(IndexState.DIRTY, DirtyReason.UPDATE);
        assertThat(rig.executor.pending()).as("a write alone asks for nothing").isZero();

        assertThat(rig.queryRange().fallbackReason()).isEqualTo(FallbackReason.INDEX_DIRTY);
        assertState(IndexState.QUEUED, DirtyReason.UPDATE);
        assertThat(rig.queryRange().fallbackReason()).isEqualTo(FallbackReason.INDEX_QUEUED);

        rig.executor.runNext();
        assertState(IndexState.REBUILDING, DirtyReason.UPDATE);
        assertThat(rig.queryRange().fallbackReason()).isEqualTo(FallbackReason.INDEX_REBUILDING);

        rig.finishJobs();
        assertState(IndexState.FRESH, DirtyReason.NONE);
        assertThat(rig.queryRange().scanType()).isEqualTo(ScanType.INDEX);
        assertThat(rig.takeEvents())
                .containsExactly("DIRTIED DIRTY", "QUEUED QUEUED", "STARTED REBUILDING", "APPLIED FRESH");
    }

    @Test
    void failsAndRecoversOnTheRetry() {
        rig.makeTasksThrow();
        rig.queueIncrementalJob();
        rig.finishJobs();
        assertState(IndexState.FAILED, DirtyReason.UPDATE);
        assertThat(rig.queryRange().fallbackReason()).isEqualTo(FallbackReason.INDEX_FAILED);

        rig.mendTasks();
        rig.clock.advance(Duration.ofSeconds(1));
        rig.queryRange();
        assertState(IndexState.QUEUED, DirtyReason.UPDATE);
        rig.finishJobs();
        assertState(IndexState.FRESH, DirtyReason.NONE);
        assertThat(rig.sorted().lastError()).isNull();
        assertThat(rig.sorted().failureCount()).isEqualTo(1);
    }

    @Test
    void aReloadEndsAFailure() {
        rig.makeTasksThrow();
        rig.queueIncrementalJob();
        rig.finishJobs();
        rig.takeEvents();

        rig.table.replaceAll(Rig.orders(0, ROWS));
        assertState(IndexState.FRESH, DirtyReason.NONE);
        assertThat(rig.sorted().lastError()).isNull();
        rig.queueIncrementalJob();
        assertThat(rig.takeEvents()).containsExactly("REFRESHED FRESH", "DIRTIED DIRTY", "QUEUED QUEUED");
    }

    @Test
    void writesThatLeaveItsKeysAloneLeaveItFresh() {
        rig.table.query().update(col(Order::note).to("other"));
        rig.table.updateBy(ID, 1L, AMOUNT.to(7));
        rig.table.deleteBy(ID, 15L);
        assertThatThrownBy(() -> rig.table.updateBy(ID, 1L, AMOUNT.to(105), ID.to(2)))
                .isInstanceOf(ColqlException.class);

        assertState(IndexState.FRESH, DirtyReason.NONE);
        assertThat(rig.takeEvents()).isEmpty();
    }

    @Test
    void deletesMakeItDirtyOnceAnEighthOfItIsDead() {
        rig.table.where(ID.lt(ROWS / 8)).delete();
        assertState(IndexState.FRESH, DirtyReason.NONE);
        rig.table.deleteBy(ID, ROWS - 1L);
        assertState(IndexState.DIRTY, DirtyReason.DELETE);
        converge();
    }

    @Test
    void appendsArePatchedUntilTheyAreHalfAsManyAsTheBuild() {
        rig.table.insertMany(Rig.orders(ROWS, ROWS + ROWS / 2));
        assertState(IndexState.DIRTY, DirtyReason.INSERT);
        assertThat(rig.range().explain().scanType()).isEqualTo(ScanType.PATCHED);
        rig.table.insert(new Order(-1, 105, 7, null));
        assertState(IndexState.DIRTY, DirtyReason.INSERT);
        assertThat(rig.range().explain().scanType()).isEqualTo(ScanType.FULL);
        converge();
    }

    @Test
    void appendsThatReplaceDeletedRowsKeepTheBuild() {
        rig.table.where(ID.lt(ROWS / 5)).delete();
        rig.table.insertMany(Rig.orders(ROWS, ROWS + ROWS * 3 / 5));
        assertState(IndexState.DIRTY, DirtyReason.INSERT);
        assertThat(rig.range().explain().scanType()).isEqualTo(ScanType.PATCHED);
        converge();
    }

    @Test
    void aWriteTooLargeForTheLogMovesTheGeneration() {
        int limit = UpdateLog.limit(ROWS);
        rig.table.where(ID.lt(limit)).update(AMOUNT.to(-1));
        assertState(IndexState.DIRTY, DirtyReason.UPDATE);
        assertThat(rig.sorted().generation()).isZero();

        rig.table.where(ID.lte(limit)).update(AMOUNT.to(-2));
        assertState(IndexState.DIRTY, DirtyReason.LARGE_WRITE);
        assertThat(rig.sorted().generation()).isEqualTo(1);
        assertThat(rig.sorted().pendingRows()).isEqualTo(ROWS);
        converge();
    }

    @Test
    void manySmallWritesOverflowTheLogButOneHotRowNeverDoes() {
        int writes = 2 * UpdateLog.limit(ROWS);
        for (int i = 0; i < writes; i++) {
            rig.table.updateBy(ID, 1L, AMOUNT.to(-i));
        }
        assertState(IndexState.DIRTY, DirtyReason.UPDATE);
        assertThat(rig.sorted().pendingRows()).isEqualTo(1);

        for (long id = 0; id < writes; id++) {
            rig.table.updateBy(ID, id, AMOUNT.to(-1 - id));
        }
        assertState(IndexState.DIRTY, DirtyReason.LOG_OVERFLOW);
        assertThat(rig.sorted().generation()).isZero();
        converge();
    }

    @Test
    void aCompactionBringsItUpToDateWithoutAJob() {
        rig.smallWrite(1);
        long epoch = rig.sorted().epoch();
        rig.table.where(ID.gte(ROWS * 3 / 4)).delete();

        assertState(IndexState.FRESH, DirtyReason.NONE);
        assertThat(rig.sorted().epoch()).isEqualTo(epoch + 1);
        assertThat(rig.sorted().rebuildCount()).isZero();
        assertThat(rig.takeEvents()).containsExactly("DIRTIED DIRTY", "REFRESHED FRESH");
    }

    @Test
    void isBuiltByTheCallThatCreatesIt() {
        assertThat(rig.table.dropSortedIndex(AMOUNT)).isTrue();
        assertThat(rig.table.dropSortedIndex(AMOUNT)).isFalse();
        rig.table.createSortedIndex(AMOUNT);
        rig.table.createSortedIndex(AMOUNT);

        assertState(IndexState.FRESH, DirtyReason.NONE);
        assertThat(rig.takeEvents())
                .containsExactly("DROPPED DIRTY", "CREATED DIRTY", "STARTED REBUILDING", "APPLIED FRESH");
        assertThat(rig.executor.pending()).isZero();
    }

    @Test
    void declaredIndexesAreReportedAsCreatedAndFresh() {
        List<String> heard = new ArrayList<>();
        ColTable.builder(Order.class)
                .sortedIndex("amount")
                .onIndexEvent(event -> heard.add(event.index() + " " + event.type() + " " + event.state()))
                .build();
        assertThat(heard).containsExactly("unique:id CREATED FRESH", "sorted:amount CREATED FRESH");
    }

    @Test
    void convergesWhileEveryTaskIsFollowedByAWrite() {
        rig.queueFullJob();
        for (long id = 0; rig.sorted().rebuildCount() < 5; id++) {
            assertThat(rig.executor.runNext()).isTrue();
            rig.smallWrite(id % 4);
            rig.table.updateBy(ID, 10 + id, AMOUNT.to(-id));
            ScanType expected = rig.sorted().rebuildCount() == 0 ? ScanType.FULL : ScanType.PATCHED;
            assertThat(rig.queryRange().scanType()).isEqualTo(expected);
        }
        assertThat(rig.sorted().staleDiscardCount()).isZero();
        assertThat(rig.sorted().pendingRows()).isLessThan(20);
        rig.verify();
    }

    private void assertState(IndexState state, DirtyReason reason) {
        rig.verify();
        assertThat(rig.sorted().state()).isEqualTo(state);
        assertThat(rig.sorted().dirtyReason()).isEqualTo(reason);
    }

    private void converge() {
        assertThat(rig.queryRange().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
        rig.finishJobs();
        assertState(IndexState.FRESH, DirtyReason.NONE);
    }
}
