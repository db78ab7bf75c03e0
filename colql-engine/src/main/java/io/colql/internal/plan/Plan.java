package io.colql.internal.plan;

import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedAccess;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Scan;
import io.colql.internal.version.Version;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one query finds its rows in one version.
 *
 * @param filter its conditions, in the order in which they are evaluated
 * @param access the source of candidates; with a {@code walk}, only if that is given up
 * @param walk the index that is read in order
 * @param consulted the indexes that computed values read, whichever way the rows are found
 * @param notFresh the indexes that the query wants and that are not fresh: it patches them, or does without
 */
public record Plan(
        Version version,
        Evaluator evaluator,
        Planner.Goal goal,
        Filter filter,
        @Nullable Access access,
        @Nullable OrderedAccess walk,
        List<Index> consulted,
        List<Index> notFresh,
        ScanType scanType,
        ReasonCode reason) {

    /** Returns the indexes that are read. */
    public List<Index> used() {
        return usedBy(access, walk, consulted);
    }

    /** Counts a use of those indexes, for a plan that is followed without a report of its own, and returns the plan. */
    public Plan counted() {
        used().forEach(index -> evaluator.countUse(index.handle().uses()));
        return this;
    }

    static List<Index> usedBy(@Nullable Access access, @Nullable OrderedAccess walk, List<Index> consulted) {
        List<Index> finding = walk != null ? List.of(walk.index()) : access == null ? List.of() : access.indexes();
        return consulted.isEmpty()
                ? finding
                : Stream.concat(finding.stream(), consulted.stream()).distinct().toList();
    }

    /** Returns how many rows it expects to look at, or any number from {@code enough} on if there are so many. */
    public long candidateRows(long enough) {
        if (walk != null) {
            return walk.rowsRead();
        }
        return access == null
                ? Scan.rowsWithinBounds(version.store(), filter, enough)
                : access.matches() + access.patchRows();
    }
}
