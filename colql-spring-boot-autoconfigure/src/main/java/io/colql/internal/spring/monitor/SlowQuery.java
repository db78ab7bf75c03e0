package io.colql.internal.spring.monitor;

import io.colql.FallbackReason;
import io.colql.QueryInfo;
import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.internal.report.Arrangement;
import io.colql.internal.report.QueryReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a {@link QueryInfo}, which itself could keep a version of the table and the query's values reachable; or a
 * write without a plan that had to wait, which has no scan type and no reasons.
 */
public record SlowQuery(
        Instant time,
        String operation,
        Duration duration,
        Duration waited,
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
        boolean paidForRebuild) {

    private static final int MAX_PREDICATES = 20;

    static SlowQuery of(QueryInfo info) {
        QueryReport report = info instanceof QueryReport own ? own : null;
        Arrangement arrangement = report == null ? Arrangement.NONE : report.arrangement();
        return new SlowQuery(
                Instant.now(),
                info.operation(),
                info.duration(),
                Duration.ofNanos(report == null ? 0 : report.waitedNanos()),
                info.scanType(),
                info.selectedIndex(),
                report == null ? List.of() : report.totalIndexes(),
                info.reasonCode(),
                info.fallbackReason(),
                info.predicates().stream().limit(MAX_PREDICATES).toList(),
                arrangement.groupedBy(),
                arrangement.sortedBy(),
                info.rowsScanned(),
                info.resultCount(),
                info.paidForRebuild());
    }

    static SlowQuery ofWait(String operation, Duration duration, Duration waited) {
        List<String> none = List.of();
        return new SlowQuery(
                Instant.now(),
                operation,
                duration,
                waited,
                null,
                null,
                none,
                null,
                null,
                none,
                none,
                none,
                0,
                0,
                false);
    }

    /** Returns the work that it did, for a log. */
    String work() {
        String wait = "waited " + waited.toMillis() + " ms for another write";
        if (scanType == null) {
            return wait;
        }
        return LogText.oneLine((waited.isZero() ? "" : wait + ", ") + scanType + " (" + reasonCode + "), " + rowsScanned
                + " rows scanned, predicates " + predicates
                + (groupedBy.isEmpty() ? "" : ", grouped by " + groupedBy)
                + (sortedBy.isEmpty() ? "" : ", sorted by " + sortedBy));
    }
}
