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

/** A copy of a {@link QueryInfo}, which itself could keep a version of the table and the query's values reachable. */
public record SlowQuery(
        Instant time,
        String operation,
        Duration duration,
        ScanType scanType,
        @Nullable String selectedIndex,
        ReasonCode reasonCode,
        FallbackReason fallbackReason,
        List<String> predicates,
        List<String> groupedBy,
        List<String> sortedBy,
        long rowsScanned,
        long resultCount,
        boolean paidForRebuild) {

    private static final int MAX_PREDICATES = 20;

    static SlowQuery of(QueryInfo info) {
        Arrangement arrangement = info instanceof QueryReport report ? report.arrangement() : Arrangement.NONE;
        return new SlowQuery(
                Instant.now(),
                info.operation(),
                info.duration(),
                info.scanType(),
                info.selectedIndex(),
                info.reasonCode(),
                info.fallbackReason(),
                info.predicates().stream().limit(MAX_PREDICATES).toList(),
                arrangement.groupedBy(),
                arrangement.sortedBy(),
                info.rowsScanned(),
                info.resultCount(),
                info.paidForRebuild());
    }

    /** Returns the work that it did, for a log. */
    String work() {
        return LogText.oneLine(
                scanType + " (" + reasonCode + "), " + rowsScanned + " rows scanned, predicates " + predicates
                        + (groupedBy.isEmpty() ? "" : ", grouped by " + groupedBy)
                        + (sortedBy.isEmpty() ? "" : ", sorted by " + sortedBy));
    }
}
