package io.colql.sample.search;

import io.colql.BackgroundRebuildState;
import io.colql.FallbackReason;
import io.colql.IndexState;
import io.colql.QueryInfo;
import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a search.
 *
 * @param total how many rows match, whatever the window
 * @param rows the rows in the window
 * @param plan how the table found them
 */
public record SearchResult<T>(long total, List<T> rows, Plan plan) {

    /** A {@link QueryInfo}, as JSON. */
    public record Plan(
            ScanType scanType,
            @Nullable String selectedIndex,
            @Nullable IndexState indexState,
            ReasonCode reasonCode,
            FallbackReason fallbackReason,
            SchedulerDecision schedulerDecision,
            BackgroundRebuildState backgroundRebuildState,
            boolean backgroundRebuildScheduled,
            List<String> predicates,
            long rowsScanned,
            double durationMillis) {

        static Plan of(QueryInfo info) {
            return new Plan(
                    info.scanType(),
                    info.selectedIndex(),
                    info.indexState(),
                    info.reasonCode(),
                    info.fallbackReason(),
                    info.schedulerDecision(),
                    info.backgroundRebuildState(),
                    info.backgroundRebuildScheduled(),
                    info.predicates(),
                    info.rowsScanned(),
                    info.duration().toNanos() / 1e6);
        }
    }
}
