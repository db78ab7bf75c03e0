package io.colql.internal.spring.actuator;

import static io.colql.internal.spring.actuator.Times.millis;
import static io.colql.internal.spring.actuator.Times.text;

import io.colql.ColumnDiagnostics;
import io.colql.ColumnType;
import io.colql.IndexDiagnostics;
import io.colql.IndexingPolicy;
import io.colql.SchedulerDecision;
import io.colql.TableDiagnostics;
import io.colql.ViewDiagnostics;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.monitor.IndexStep;
import io.colql.internal.spring.monitor.SlowQuery;
import io.colql.internal.spring.monitor.TableMonitor;
import io.colql.internal.spring.tables.ManagedTable;
import io.colql.internal.spring.tables.RebuildExecutor;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** Turns the state of tables into {@link Descriptors}. */
final class Describer {
    private Describer() {}

    static Descriptors.Overview overview(List<ManagedTable> tables, IndexingPolicy policy, RebuildExecutor executor) {
        Map<String, Descriptors.TableSummary> summaries = new LinkedHashMap<>();
        Map<SchedulerDecision, Long> decisions = new EnumMap<>(SchedulerDecision.class);
        for (ManagedTable managed : tables) {
            TableDiagnostics table = managed.table().diagnostics();
            summaries.put(table.name(), summary(managed, table));
            table.decisions().forEach((decision, count) -> decisions.merge(decision, count, Long::sum));
        }
        return new Descriptors.Overview(
                Instant.now().toString(), summaries, scheduler(policy, decisions), executor(executor));
    }

    private static Descriptors.TableSummary summary(ManagedTable managed, TableDiagnostics table) {
        Upkeep upkeep = managed.upkeep();
        return new Descriptors.TableSummary(
                table.rowCount(),
                managed.ready(),
                text(managed.rowsTime()),
                memory(table),
                indexes(table),
                table.scans(),
                UpkeepDescriber.source(upkeep),
                UpkeepDescriber.snapshot(upkeep),
                UpkeepDescriber.retention(managed),
                view(managed, table.view()));
    }

    static Descriptors.Table table(ManagedTable managed) {
        TableMonitor monitor = managed.monitor();
        // The events are read first, so that no index's state is older than its last event.
        List<IndexStep> events = monitor == null ? List.of() : monitor.events();
        TableDiagnostics table = managed.table().diagnostics();
        List<SlowQuery> slowQueries = monitor == null ? List.of() : monitor.slowQueries();
        Upkeep upkeep = managed.upkeep();
        return new Descriptors.Table(
                table.name(),
                table.rowCount(),
                table.deletedRows(),
                table.epoch(),
                managed.ready(),
                text(managed.rowsTime()),
                monitor != null,
                memory(table),
                table.columns().stream().map(Describer::column).toList(),
                indexes(table),
                table.scans(),
                table.fallbacks(),
                scheduler(table.policy(), table.decisions()),
                UpkeepDescriber.source(upkeep),
                UpkeepDescriber.snapshot(upkeep),
                UpkeepDescriber.retention(managed),
                view(managed, table.view()),
                events.stream().map(Describer::event).toList(),
                slowQueries.stream().map(Describer::slowQuery).toList(),
                IndexAdvisor.advise(table));
    }

    private static Descriptors.Memory memory(TableDiagnostics table) {
        ViewDiagnostics view = table.view();
        long total = table.dataBytes() + table.indexBytes() + (view == null ? 0 : view.stateBytes());
        return new Descriptors.Memory(table.dataBytes(), table.indexBytes(), total);
    }

    private static Descriptors.@Nullable View view(ManagedTable managed, @Nullable ViewDiagnostics view) {
        return view == null
                ? null
                : new Descriptors.View(
                        view.sources(),
                        managed.sources().stream().map(ManagedTable::name).toList(),
                        view.addedIndexes(),
                        view.stateBytes(),
                        view.commits(),
                        millis(view.commitTime()),
                        view.recomputations(),
                        view.isBehind(),
                        view.failure());
    }

    private static Descriptors.Column column(ColumnDiagnostics column) {
        ColumnType type = column.type();
        // A dictionary's full name lists the values that rows hold.
        String typeName = type.kind() == ColumnType.Kind.DICTIONARY
                ? "dictionary" + (type.isNullable() ? "?" : "")
                : type.toString();
        return new Descriptors.Column(
                column.name(),
                typeName,
                column.bytes(),
                column.unindexedEqualityScans(),
                column.unindexedRangeScans(),
                column.unindexedIgnoreCaseScans(),
                column.unindexedSearchScans());
    }

    private static List<Descriptors.Index> indexes(TableDiagnostics table) {
        return table.indexes().stream().map(Describer::index).toList();
    }

    private static Descriptors.Index index(IndexDiagnostics index) {
        boolean rebuilt = index.lastRebuildMode() != null;
        return new Descriptors.Index(
                index.name(),
                index.kind(),
                index.column(),
                index.state(),
                index.dirtyReason(),
                index.generation(),
                index.epoch(),
                index.pendingRows(),
                index.useCount(),
                index.fallbackCount(),
                index.rebuildCount(),
                index.staleDiscardCount(),
                index.failureCount(),
                index.lastRebuildMode(),
                rebuilt ? millis(index.lastSortTime()) : null,
                rebuilt ? millis(index.lastMergeTime()) : null,
                rebuilt ? millis(index.lastValidationTime()) : null,
                rebuilt ? millis(index.lastApplyTime()) : null,
                rebuilt ? index.lastScratchBytes() : null,
                index.chunksDone(),
                index.chunksTotal(),
                index.bytes(),
                index.pinnedBytes(),
                index.lastError());
    }

    private static Descriptors.Scheduler scheduler(IndexingPolicy policy, Map<SchedulerDecision, Long> decisions) {
        return new Descriptors.Scheduler(
                new Descriptors.Policy(policy.mode(), policy.backgroundThresholdRows(), policy.memoryBudgetBytes()),
                decisions);
    }

    private static Descriptors.Executor executor(RebuildExecutor executor) {
        String type = ClassUtils.getUserClass(executor.executor()).getName();
        ThreadPoolExecutor pool = executor.pool();
        if (pool == null) {
            return new Descriptors.Executor(type, null, null, null, null, null);
        }
        int queued = pool.getQueue().size();
        int capacity = (int) Math.min((long) queued + pool.getQueue().remainingCapacity(), Integer.MAX_VALUE);
        return new Descriptors.Executor(
                type, pool.getCorePoolSize(), pool.getActiveCount(), queued, capacity, pool.getCompletedTaskCount());
    }

    private static Descriptors.Event event(IndexStep step) {
        return new Descriptors.Event(
                step.time().toString(),
                step.index(),
                step.type(),
                step.state(),
                step.mode(),
                millis(step.duration()),
                step.error());
    }

    private static Descriptors.SlowQuery slowQuery(SlowQuery query) {
        return new Descriptors.SlowQuery(
                query.time().toString(),
                query.operation(),
                millis(query.duration()),
                millis(query.waited()),
                query.scanType(),
                query.selectedIndex(),
                query.totalIndexes(),
                query.reasonCode(),
                query.fallbackReason(),
                query.predicates(),
                query.groupedBy(),
                query.sortedBy(),
                query.rowsScanned(),
                query.resultCount(),
                query.paidForRebuild());
    }
}
