package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static io.colql.internal.rebuild.Rig.AMOUNT;
import static io.colql.internal.rebuild.Rig.CUSTOMER;
import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.POLICY;
import static io.colql.internal.rebuild.Rig.ROWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.QueryInfo;
import io.colql.QueryPlan;
import io.colql.ReadQuery;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.TableView;
import io.colql.internal.rebuild.Rig.Order;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No query waits for a writer or for another query's rebuild, and only one on the current version starts work. */
@Tag("edges")
class ReadersNeverWaitTest {
    @ParameterizedTest
    @EnumSource
    void aQueryAnswersWhileAWriterIsHeld(IndexingPolicy.Mode mode) {
        Rig rig = new Rig(IndexingPolicy.defaults().withMode(mode));
        Rig.largeWrite(rig.table);
        List<Order> before = rig.table.query().list();
        rig.table.write(transaction -> {
            transaction.query().update(col(Order::note).to("uncommitted"));
            QueryInfo info = OtherThread.call(() -> {
                assertThat(rig.table.query().list()).isEqualTo(before);
                assertThat(rig.table.findBy(ID, 3L)).contains(before.get(3));
                QueryInfo asked = rig.queryRange();
                rig.executor.runAll();
                return asked;
            });
            assertThat(info.paidForRebuild()).isEqualTo(mode != IndexingPolicy.Mode.BACKGROUND);
            assertThat(rig.sorted().state()).isEqualTo(IndexState.REBUILDING);
        });
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
        rig.verify();
    }

    @Test
    void othersReadAndWriteWhileAQueryRebuilds() {
        Rig rig = new Rig(IndexingPolicy.defaults());
        Rig.largeWrite(rig.table);
        List<Order> before = rig.table.snapshot().query().list().stream()
                .filter(order -> order.amount() >= 100 && order.amount() <= 109)
                .toList();
        List<QueryInfo> others = new ArrayList<>();
        rig.beforeEachTask(phase -> others.add(OtherThread.call(() -> {
            rig.smallWrite(1);
            return rig.queryRange();
        })));

        assertThat(rig.range().list()).as("it sees its own version").isEqualTo(before);
        assertThat(rig.lastQuery().paidForRebuild()).isTrue();
        assertThat(others).isNotEmpty().allSatisfy(info -> {
            assertThat(info.schedulerDecision()).isEqualTo(SchedulerDecision.IN_FLIGHT);
            assertThat(info.fallbackReason()).isEqualTo(FallbackReason.INDEX_REBUILDING);
        });
        assertThat(rig.sorted().pendingRows()).isEqualTo(1);
        rig.verify();
    }

    @Test
    void othersReadWriteAndRebuildWhileATableIsReloaded() {
        Rig rig = new Rig();
        Iterable<Order> slowSource = () -> OtherThread.call(() -> {
            rig.queueIncrementalJob();
            rig.finishJobs();
            rig.table.createSortedIndex(CUSTOMER);
            assertThat(rig.table.size()).isEqualTo(ROWS);
            return Rig.orders(0, 50).iterator();
        });
        assertThat(rig.table.replaceAll(slowSource)).isEqualTo(50);
        assertThat(rig.table.query().list()).isEqualTo(Rig.orders(0, 50));
        assertThat(rig.table.diagnostics().indexes()).hasSize(4).allMatch(index -> index.state() == IndexState.FRESH);
        rig.verify();
    }

    @ParameterizedTest
    @EnumSource
    void anOldSnapshotAndAnOpenWriteOnlyFallBack(IndexingPolicy.Mode mode) {
        Rig rig = new Rig(POLICY.withMode(mode));
        rig.smallWrite(1);
        TableView<Order> old = rig.table.snapshot();
        rig.smallWrite(2);

        assertFallsBack(rig, old, 11);
        rig.table.write(transaction -> {
            transaction.updateBy(ID, 3L, AMOUNT.to(100));
            assertFallsBack(rig, transaction, 13);
            assertFallsBack(rig, rig.table, 12);
            assertFallsBack(rig, rig.table.snapshot(), 12);
            assertThat(transaction.where(AMOUNT.eq(100)).delete()).isEqualTo(2);
            assertThat(rig.lastQuery().fallbackReason()).isEqualTo(FallbackReason.NOT_CURRENT_VERSION);
        });
        assertThat(rig.table.diagnostics().decisions().values()).containsOnly(0L);
        assertThat(rig.takeEvents()).containsExactly("DIRTIED DIRTY");
    }

    @Test
    void aSnapshotOfTheCurrentVersionMayAsk() {
        Rig rig = new Rig();
        rig.smallWrite(1);
        TableView<Order> view = rig.table.snapshot();
        assertThat(view.where(AMOUNT.eq(105)).count()).isEqualTo(2);
        assertThat(rig.lastQuery().schedulerDecision()).isEqualTo(SchedulerDecision.SCHEDULED);
    }

    private static void assertFallsBack(Rig rig, TableView<Order> view, int rows) {
        ReadQuery<Order> query = view.where(AMOUNT.between(100, 109));
        assertThat(query.list()).hasSize(rows);
        for (QueryPlan plan : List.of(rig.lastQuery(), query.explain())) {
            assertThat(plan.fallbackReason()).isEqualTo(FallbackReason.NOT_CURRENT_VERSION);
            assertThat(plan.schedulerDecision()).isEqualTo(SchedulerDecision.NONE);
            assertThat(plan.scanType()).isEqualTo(ScanType.PATCHED);
        }
    }
}
