package io.colql.internal.rebuild;

import static io.colql.Columns.col;
import static io.colql.internal.rebuild.Rig.CUSTOMER;
import static io.colql.internal.rebuild.Rig.EQUALITY;
import static io.colql.internal.rebuild.Rig.ID;
import static io.colql.internal.rebuild.Rig.POLICY;
import static io.colql.internal.rebuild.Rig.ROWS;
import static io.colql.internal.rebuild.Rig.SORTED;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColumnDiagnostics;
import io.colql.FallbackReason;
import io.colql.IndexDiagnostics;
import io.colql.IndexEvent;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.Query;
import io.colql.QueryInfo;
import io.colql.QueryPlan;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.TableDiagnostics;
import io.colql.internal.index.Stage;
import io.colql.internal.rebuild.Rig.Order;
import io.colql.internal.table.TableAccess;
import io.colql.internal.version.Version;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every field of plans, query infos, events and diagnostics. */
@Tag("edges")
class ReportsTest {
    private final Rig rig = new Rig();

    @Test
    void aPlanAndItsQueryAgreeInEveryState() {
        assertReported("INDEX FRESH NONE INDEX_SELECTED NONE NONE", 10);
        rig.smallWrite(1);
        rig.makeTasksThrow();
        assertThat(summary(rig.range().explain()))
                .isEqualTo("PATCHED DIRTY INDEX_DIRTY INDEX_NOT_FRESH SCHEDULED NONE");
        assertThat(summary(rig.queryRange())).isEqualTo("PATCHED DIRTY INDEX_DIRTY INDEX_NOT_FRESH SCHEDULED QUEUED");
        assertReported("PATCHED QUEUED INDEX_QUEUED INDEX_NOT_FRESH IN_FLIGHT QUEUED", 11);
        rig.executor.runAll();
        assertReported("PATCHED FAILED INDEX_FAILED INDEX_NOT_FRESH BACKING_OFF FAILED", 11);

        rig.mendTasks();
        rig.clock.advance(Duration.ofSeconds(1));
        rig.queueFullJob();
        rig.executor.runNext();
        long withinBounds = rig.range().explain().candidateRows();
        assertThat(withinBounds).isBetween(10L, (long) ROWS);
        assertReported("FULL REBUILDING INDEX_REBUILDING INDEX_NOT_FRESH IN_FLIGHT REBUILDING", withinBounds);
    }

    private void assertReported(String summary, long candidates) {
        assertThat(List.of(rig.range().explain(), rig.queryRange())).allSatisfy(plan -> {
            assertThat(summary(plan)).isEqualTo(summary);
            assertThat(plan.table()).isEqualTo("orders");
            assertThat(plan.selectedIndex()).isEqualTo(SORTED);
            assertThat(plan.backgroundRebuildScheduled()).isFalse();
            assertThat(plan.candidateRows()).isEqualTo(candidates);
            assertThat(plan.predicates()).singleElement().asString().startsWith("amount ");
            assertThat(plan.columnsRead()).containsExactly("id", "amount", "customer", "note");
            assertThat(plan.toString()).doesNotContain("100", "109");
        });
    }

    private static String summary(QueryPlan plan) {
        return plan.scanType() + " " + plan.indexState() + " " + plan.fallbackReason() + " " + plan.reasonCode() + " "
                + plan.schedulerDecision() + " " + plan.backgroundRebuildState();
    }

    @Test
    void aQueryInfoTellsWhatTheOperationDid() {
        rig.range()
                .filter(order -> {
                    rig.clock.advance(Duration.ofMillis(1));
                    return order.amount() < 104;
                })
                .count();
        assertThat(rig.lastQuery().duration()).isEqualTo(Duration.ofMillis(10));
        assertThat(rig.lastQuery().predicates()).hasSize(2).endsWith("callback");
        assertWork("count", 10, 10, 4);

        rig.range().sum(CUSTOMER);
        assertThat(rig.lastQuery().columnsRead()).containsExactly("amount", "customer");
        assertWork("sum", 10, 0, 10);
        rig.range().update(col(Order::note).to("seen"));
        assertWork("update", 10, 0, 10);
        rig.range().update(order -> order);
        assertWork("update", 10, 10, 10);
        rig.table.findBy(ID, 1L);
        assertWork("findBy", 1, 1, 1);
        rig.table.updateBy(ID, 1L, order -> order);
        assertWork("updateBy", 1, 1, 1);
        rig.table.deleteBy(ID, -1L);
        assertWork("deleteBy", 0, 0, 0);
        assertThat(rig.lastQuery().selectedIndex()).isEqualTo("unique:id");
        rig.range().delete();
        assertWork("delete", 10, 0, 10);
    }

    private void assertWork(String operation, long scanned, long materialized, long results) {
        assertThat(rig.lastQuery())
                .extracting(
                        QueryInfo::operation,
                        QueryInfo::rowsScanned,
                        QueryInfo::materializedRows,
                        QueryInfo::resultCount,
                        QueryInfo::paidForRebuild)
                .containsExactly(operation, scanned, materialized, results, false);
    }

    @ParameterizedTest
    @EnumSource
    void explainAndDiagnosticsChangeNothing(IndexingPolicy.Mode mode) {
        Rig watched = new Rig(POLICY.withMode(mode));
        for (Runnable write : List.<Runnable>of(() -> watched.smallWrite(1), () -> Rig.largeWrite(watched.table))) {
            write.run();
            watched.events.clear();
            QueryInfo lastQuery = watched.lastQuery();
            Version version = TableAccess.of(watched.table).version();
            TableDiagnostics before = watched.table.diagnostics();

            QueryPlan plan = watched.range()
                    .filter(order -> {
                        throw new AssertionError("explain() read a row");
                    })
                    .explain();

            assertThat(plan.schedulerDecision()).isNotEqualTo(SchedulerDecision.NONE);
            assertThat(plan.backgroundRebuildScheduled()).isFalse();
            assertThat(watched.table.diagnostics()).isEqualTo(before);
            assertThat(TableAccess.of(watched.table).version()).isSameAs(version);
            assertThat(watched.lastQuery()).isSameAs(lastQuery);
            assertThat(watched.events).isEmpty();
            assertThat(watched.executor.pending()).isZero();
        }
    }

    @Test
    void explainDoesNotCountTowardsTheCostOfPatching() {
        rig.table.where(ID.gte(ROWS - 25)).update(CUSTOMER.to(-1));
        Query<Order> query = rig.table.where(CUSTOMER.eq(7));
        for (int i = 0; i < ROWS; i++) {
            assertThat(query.explain().schedulerDecision()).isEqualTo(SchedulerDecision.FEW_CHANGES);
        }
    }

    @Test
    void anIndexReportsItsProgressAndItsLastRebuild() {
        Map<Stage.Phase, Duration> spent = new EnumMap<>(Stage.Phase.class);
        rig.beforeEachTask(phase -> {
            Duration time = Duration.ofMillis(phase.name().length());
            spent.merge(phase, time, Duration::plus);
            rig.clock.advance(time);
        });
        assertThat(rig.sorted().lastRebuildMode()).isNull();
        rig.range().count();
        rig.queueIncrementalJob();
        assertThat(rig.sorted().pendingRows()).isEqualTo(1);
        assertThat(rig.sorted().pinnedBytes()).isPositive();
        int total = rig.sorted().chunksTotal();
        for (int done = 0; done < total; done++) {
            assertThat(rig.sorted().chunksDone()).isEqualTo(done);
            rig.executor.runNext();
        }

        IndexDiagnostics index = rig.sorted();
        assertThat(List.of(index.name(), index.kind(), index.column(), index.state(), index.lastRebuildMode()))
                .isEqualTo(List.of(SORTED, IndexKind.SORTED, "amount", IndexState.FRESH, RebuildMode.BACKGROUND));
        assertThat(List.of(index.useCount(), index.fallbackCount(), index.rebuildCount(), index.epoch()))
                .containsExactly(2L, 1L, 1L, 1L);
        assertThat(List.of(index.chunksDone(), index.chunksTotal())).containsOnly(0);
        assertThat(List.of(index.pendingRows(), index.pinnedBytes(), index.generation()))
                .containsOnly(0L);
        assertThat(index.lastSortTime()).isEqualTo(spent.get(Stage.Phase.SORT));
        assertThat(index.lastMergeTime()).isEqualTo(spent.get(Stage.Phase.MERGE));
        assertThat(index.lastValidationTime()).isEqualTo(spent.get(Stage.Phase.VALIDATE));
        assertThat(index.lastApplyTime()).isZero();
        assertThat(index.lastScratchBytes()).isBetween(1L, (long) ROWS);
        assertThat(index.bytes()).isBetween(4L * ROWS, 7L * ROWS);

        IndexEvent applied = rig.events.get(rig.events.size() - 1);
        assertThat(List.of(applied.table(), applied.index(), applied.mode(), applied.time()))
                .isEqualTo(List.of("orders", SORTED, RebuildMode.BACKGROUND, rig.clock.instant()));
        assertThat(applied.duration()).isEqualTo(spent.values().stream().reduce(Duration.ZERO, Duration::plus));
        assertThat(applied.error()).isNull();
        assertThat(rig.events.get(0).mode()).isNull();
        assertThat(rig.events.get(0).duration()).isZero();
    }

    @Test
    void anIndexIsNotCalledDirtyBecauseItsJobEndedDuringTheReport() {
        rig.queueFullJob();
        Version taken = TableAccess.of(rig.table).version();
        rig.executor.runAll();

        Rebuilder.Status status =
                TableAccess.of(rig.table).rebuilder().statusOf(Rig.sortedIndexIn(taken), taken.store());

        assertThat(status.state()).isEqualTo(IndexState.REBUILDING);
        assertThat(rig.sorted().state()).isEqualTo(IndexState.FRESH);
    }

    @Test
    void aPageWithoutRowsReportsHowItsTotalWasFound() {
        assertThat(rig.table.where(Rig.AMOUNT.gte(100)).limit(0).page().total()).isEqualTo(ROWS - 100);
        assertThat(summary(rig.lastQuery())).isEqualTo("INDEX FRESH NONE INDEX_SELECTED NONE NONE");
        assertWork("page", 0, 0, 0);

        assertThat(rig.table.where(ID.gte(0)).offset(5).limit(0).page().total()).isEqualTo(ROWS);
        assertThat(rig.lastQuery().scanType()).isEqualTo(ScanType.FULL);
    }

    @Test
    void aTableReportsItsSizeAndCounters() {
        rig.table.deleteBy(ID, 0L);
        rig.smallWrite(1);
        rig.range().count();
        rig.range().count();
        rig.table.where(col(Order::note).eq("note")).count();
        rig.table.where(ID.gt(5)).count();

        TableDiagnostics table = rig.table.diagnostics();
        assertThat(List.of(table.name(), table.rowCount(), table.deletedRows(), table.epoch(), table.policy()))
                .isEqualTo(List.of("orders", ROWS - 1L, 1L, 1L, POLICY));
        assertThat(table.scans()).isEqualTo(Map.of(ScanType.INDEX, 2L, ScanType.PATCHED, 2L, ScanType.FULL, 2L));
        assertThat(nonZero(table.fallbacks()))
                .isEqualTo(Map.of(FallbackReason.INDEX_DIRTY, 1L, FallbackReason.INDEX_QUEUED, 1L));
        assertThat(nonZero(table.decisions()))
                .isEqualTo(Map.of(SchedulerDecision.SCHEDULED, 1L, SchedulerDecision.IN_FLIGHT, 1L));
        assertThat(table.indexes()).extracting(IndexDiagnostics::name).containsExactly("unique:id", SORTED, EQUALITY);
        assertThat(table.indexBytes())
                .isEqualTo(table.indexes().stream()
                        .mapToLong(index -> index.bytes() + index.pinnedBytes())
                        .sum());
        assertThat(table.columns())
                .extracting(column -> column.name() + " " + column.type() + " " + column.unindexedEqualityScans() + " "
                        + column.unindexedRangeScans())
                .containsExactly("id int64 0 1", "amount int32? 0 0", "customer int32 0 0", "note string? 1 0");
        assertThat(table.dataBytes())
                .isGreaterThan(table.columns().stream()
                        .mapToLong(ColumnDiagnostics::bytes)
                        .sum());
    }

    private static Map<?, Long> nonZero(Map<?, Long> counts) {
        Map<?, Long> kept = new HashMap<>(counts);
        kept.values().removeIf(count -> count == 0);
        return kept;
    }
}
