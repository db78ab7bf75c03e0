package io.colql.internal.table;

import io.colql.ColumnDiagnostics;
import io.colql.ColumnType;
import io.colql.DirtyReason;
import io.colql.FallbackReason;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.TableDiagnostics;
import io.colql.ViewDiagnostics;
import io.colql.internal.execute.Scope;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.rebuild.RebuildHistory;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Derivation;
import io.colql.internal.version.Version;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table's diagnostics, as plain values that pin no version. */
public record TableReport(
        String name,
        long rowCount,
        long deletedRows,
        long epoch,
        long dataBytes,
        long indexBytes,
        List<ColumnDiagnostics> columns,
        List<IndexDiagnostics> indexes,
        IndexingPolicy policy,
        Map<ScanType, Long> scans,
        Map<FallbackReason, Long> fallbacks,
        Map<SchedulerDecision, Long> decisions,
        @Nullable ViewDiagnostics view)
        implements TableDiagnostics {
    static TableReport of(Scope.Context<?> context, Version version, @Nullable Derivation view) {
        Shape<?> shape = context.shape();
        QueryMonitor monitor = context.monitor();
        Rebuilder rebuilder = context.rebuilder();
        Store store = version.store();
        List<ColumnDiagnostics> columns = shape.columns().stream()
                .<ColumnDiagnostics>map(column -> new ColumnReport(
                        column.name(),
                        column.type(),
                        column.in(store).bytes(store.pageCount()),
                        monitor.unindexedEqualityScans(column),
                        monitor.unindexedRangeScans(column),
                        monitor.unindexedIgnoreCaseScans(column),
                        monitor.unindexedSearchScans(column)))
                .toList();
        List<IndexDiagnostics> indexes = version.indexes().stream()
                .<IndexDiagnostics>map(index -> IndexReport.of(index, version, rebuilder.statusOf(index, store)))
                .toList();
        return new TableReport(
                shape.table(),
                store.liveRows(),
                store.deletedRows(),
                version.epoch(),
                store.deleteMarkBytes()
                        + columns.stream().mapToLong(ColumnDiagnostics::bytes).sum(),
                indexes.stream()
                        .mapToLong(index -> index.bytes() + index.pinnedBytes())
                        .sum(),
                columns,
                indexes,
                rebuilder.policy(),
                monitor.scans(),
                monitor.fallbacks(),
                rebuilder.decisions(),
                view == null ? null : view.diagnostics());
    }

    /** One column's diagnostics. */
    public record ColumnReport(
            String name,
            ColumnType type,
            long bytes,
            long unindexedEqualityScans,
            long unindexedRangeScans,
            long unindexedIgnoreCaseScans,
            long unindexedSearchScans)
            implements ColumnDiagnostics {}

    /** One index's diagnostics. */
    public record IndexReport(
            String name,
            IndexKind kind,
            String column,
            IndexState state,
            DirtyReason dirtyReason,
            long generation,
            long epoch,
            long pendingRows,
            long useCount,
            long fallbackCount,
            long rebuildCount,
            long staleDiscardCount,
            long failureCount,
            @Nullable RebuildMode lastRebuildMode,
            Duration lastSortTime,
            Duration lastMergeTime,
            Duration lastValidationTime,
            Duration lastApplyTime,
            long lastScratchBytes,
            int chunksDone,
            int chunksTotal,
            long bytes,
            long pinnedBytes,
            @Nullable String lastError)
            implements IndexDiagnostics {
        static IndexReport of(Index index, Version version, Rebuilder.Status status) {
            Store store = version.store();

            IndexHandle handle = index.handle();
            RebuildHistory history = status.history();
            return new IndexReport(
                    handle.name(),
                    index.kind(),
                    index.key().name(),
                    status.state(),
                    index.dirtyReason(store),
                    index.generation(),
                    version.epoch(),
                    index.pendingRows(store),
                    handle.uses().sum(),
                    handle.fallbacks().sum(),
                    history.rebuilds(),
                    history.staleDiscards(),
                    history.failures(),
                    history.last().mode(),
                    Duration.ofNanos(history.last().sortNanos()),
                    Duration.ofNanos(history.last().mergeNanos()),
                    Duration.ofNanos(history.last().validationNanos()),
                    Duration.ofNanos(history.last().applyNanos()),
                    history.last().scratchBytes(),
                    status.tasksDone(),
                    status.tasksTotal(),
                    index.bytes(),
                    index.pinnedBytes(store),
                    history.error());
        }
    }
}
