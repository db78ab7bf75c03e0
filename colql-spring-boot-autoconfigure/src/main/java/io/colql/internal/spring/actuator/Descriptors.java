package io.colql.internal.spring.actuator;

import io.colql.DirtyReason;
import io.colql.ErrorCode;
import io.colql.FallbackReason;
import io.colql.IndexEvent;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.ReasonCode;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.feed.FeedStatus;
import io.colql.internal.feed.FeedDetails;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * The endpoint's JSON. Component names are released field names, and a null component is left out.
 *
 * <p>Instants are ISO 8601 text and durations are milliseconds, so that any JSON mapper, that of JMX included, writes
 * them alike. Nothing here may hold a value from a row or a condition, a query's SQL, or a source's location.
 */
public final class Descriptors {
    private Descriptors() {}

    /** {@code GET /actuator/colql}. The time is by the clock that stamps everything else. The scheduler has the default policy, and the decisions of all tables. */
    public record Overview(String time, Map<String, TableSummary> tables, Scheduler scheduler, Executor executor)
            implements OperationResponseBody {}

    /**
     * One table of the overview. It is not {@code ready} until its source or snapshot has filled it. Its rows are known
     * to have been its source's at {@code rowsTime}.
     */
    public record TableSummary(
            long rowCount,
            boolean ready,
            @Nullable String rowsTime,
            Memory memory,
            List<Index> indexes,
            Map<ScanType, Long> scans,
            @Nullable Source source,
            @Nullable Snapshot snapshot,
            @Nullable Retention retention,
            @Nullable View view) {}

    /** {@code GET /actuator/colql/{table}}. Events and slow queries come oldest first, and only if it is {@code monitored}. */
    public record Table(
            String name,
            long rowCount,
            long deletedRows,
            long epoch,
            boolean ready,
            @Nullable String rowsTime,
            boolean monitored,
            Memory memory,
            List<Column> columns,
            List<Index> indexes,
            Map<ScanType, Long> scans,
            Map<FallbackReason, Long> fallbacks,
            Scheduler scheduler,
            @Nullable Source source,
            @Nullable Snapshot snapshot,
            @Nullable Retention retention,
            @Nullable View view,
            List<Event> events,
            List<SlowQuery> slowQueries,
            List<Advice> advice)
            implements OperationResponseBody {}

    /** {@code POST /actuator/colql/{table}}. A rebuild has the scheduler's decisions by index name. */
    public record ActionResult(
            String table, String action, @Nullable Map<String, SchedulerDecision> decisions)
            implements OperationResponseBody {}

    /** Why a request was refused. */
    public record Refusal(String message) implements OperationResponseBody {}

    /**
     * What a materialized view reads and costs. Its failure is only a code, since a message may hold a row's value.
     *
     * @param upstream the application's tables that it comes from, directly or through other views
     */
    public record View(
            List<String> sources,
            List<String> upstream,
            List<String> addedIndexes,
            long stateBytes,
            long commits,
            double commitMillis,
            long recomputations,
            boolean behind,
            @Nullable ErrorCode failure) {}

    public record Memory(long dataBytes, long indexBytes, long totalBytes) {}

    public record Column(
            String name,
            String type,
            long bytes,
            long unindexedEqualityScans,
            long unindexedRangeScans,
            long unindexedIgnoreCaseScans,
            long unindexedSearchScans) {}

    public record Index(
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
            @Nullable Double lastSortMillis,
            @Nullable Double lastMergeMillis,
            @Nullable Double lastValidationMillis,
            @Nullable Double lastApplyMillis,
            @Nullable Long lastScratchBytes,
            int chunksDone,
            int chunksTotal,
            long bytes,
            long pinnedBytes,
            @Nullable String lastError) {}

    public record Scheduler(Policy policy, Map<SchedulerDecision, Long> decisions) {}

    public record Policy(IndexingPolicy.Mode mode, long backgroundThresholdRows, long memoryBudgetBytes) {}

    /** The figures are there when the executor is a thread pool. */
    public record Executor(
            String type,
            @Nullable Integer poolSize,
            @Nullable Integer activeThreads,
            @Nullable Integer queuedTasks,
            @Nullable Integer queueCapacity,
            @Nullable Long completedTasks) {}

    /**
     * The kind is {@code csv}, {@code jdbc}, {@code bean}, {@code postgres}, {@code kafka} or {@code polling}; {@code
     * rowsRead} is the progress while loading, and {@code loadingMillis} includes the wait for a thread.
     */
    public record Source(
            String kind,
            @Nullable Long refreshMillis,
            boolean loading,
            @Nullable Long rowsRead,
            @Nullable Long loadingMillis,
            long loadCount,
            @Nullable Long failureCount,
            @Nullable String lastLoadTime,
            @Nullable Double lastLoadMillis,
            @Nullable Long lastLoadRows,
            @Nullable String lastError,
            @Nullable Feed feed) {}

    /** See {@link FeedStatus}. The last error may name a table or a topic, and the SQL or setting that is missing. */
    public record Feed(
            FeedStatus.State state,
            long lagMillis,
            long applied,
            long skipped,
            long skippedSinceReload,
            long reloads,
            long mended,
            @Nullable String activity,
            @Nullable String lastError,
            @Nullable Polling polling) {}

    /** See {@link FeedDetails.Polling}. */
    public record Polling(
            long intervalMillis,
            boolean checks,
            long checkCount,
            @Nullable Long checkingMillis,
            @Nullable String lastCheckTime,
            double lastReadMillis,
            @Nullable Mending lastMending) {}

    public record Mending(String time, int added, int updated, int deleted) {}

    /** {@code restoreError} says why the file found at start-up was set aside. */
    public record Snapshot(
            @Nullable Long intervalMillis,
            boolean restored,
            @Nullable String restoredFileTime,
            @Nullable String restoreError,
            @Nullable Long writingMillis,
            long writeCount,
            long failureCount,
            @Nullable String lastWriteTime,
            @Nullable Double lastWriteMillis,
            @Nullable Long lastWriteBytes,
            @Nullable String lastError) {}

    /** Which rows a table keeps, by age, by number or both, and how many it has deleted for that. */
    public record Retention(
            @Nullable String expireColumn,
            @Nullable Long expireAfterMillis,
            @Nullable Long maxRows,
            long removedRows) {}

    public record Event(
            String time,
            String index,
            IndexEvent.Type type,
            IndexState state,
            @Nullable RebuildMode mode,
            double durationMillis,
            @Nullable String error) {}

    /** {@code sortedBy} leaves out an order that an index gave. A write without a plan has no scan type and no reasons. */
    public record SlowQuery(
            String time,
            String operation,
            double durationMillis,
            double waitMillis,
            @Nullable ScanType scanType,
            @Nullable String selectedIndex,
            List<String> totalIndexes,
            @Nullable ReasonCode reasonCode,
            @Nullable FallbackReason fallbackReason,
            List<String> predicates,
            List<String> groupedBy,
            List<String> sortedBy,
            long rowsScanned,
            long resultCount,
            boolean paidForRebuild) {}

    /** An index of this kind on this column could have served this many scans. */
    public record Advice(String column, IndexKind kind, long scans, String message) {}
}
