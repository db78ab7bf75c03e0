package io.colql.internal.plan;

import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one query finds its rows in one version. */
public final class Plan {
    final Version version;
    final Planner.Goal goal;
    final Filter filter;
    /** The source of candidates; with a {@link #walk}, only if that is given up. */
    final @Nullable Access access;
    /** The sorted index that is read in order. */
    final @Nullable OrderedIndex walk;

    private final List<Index> used = new ArrayList<>(1);
    private final List<OrderedIndex> missed;
    private final List<OrderedIndex> notFresh = new ArrayList<>(0);
    private final ScanType scanType;
    private final ReasonCode reason;

    Plan(
            Version version,
            Planner.Goal goal,
            Filter filter,
            @Nullable Access access,
            @Nullable OrderedIndex walk,
            List<OrderedIndex> missed,
            ReasonCode reason) {
        this.version = version;
        this.goal = goal;
        this.filter = filter;
        this.access = access;
        this.walk = walk;
        this.missed = missed;
        if (walk != null) {
            used.add(walk);
        } else if (access != null) {
            access.addIndexes(used);
        }
        if (used.size() > 1) {
            List<Index> distinct = used.stream().distinct().toList();
            used.clear();
            used.addAll(distinct);
        }
        for (Index index : used) {
            if (index instanceof OrderedIndex ordered && !ordered.isFresh(version.store())) {
                notFresh.add(ordered);
            }
        }
        this.scanType = used.isEmpty() ? ScanType.FULL : notFresh.isEmpty() ? ScanType.INDEX : ScanType.PATCHED;
        this.reason = scanType == ScanType.PATCHED ? ReasonCode.INDEX_NOT_FRESH : reason;
        for (OrderedIndex index : missed) {
            if (!notFresh.contains(index)) {
                notFresh.add(index);
            }
        }
    }

    /** Returns the plan to follow when reading an index in order has come to cost more than a scan. */
    Plan withoutWalk() {
        return new Plan(
                version,
                goal,
                filter,
                access,
                null,
                missed,
                access == null ? ReasonCode.TOO_MANY_CANDIDATES : ReasonCode.INDEX_SELECTED);
    }

    public Version version() {
        return version;
    }

    /** Returns the filter, resolved, in the order in which it is evaluated. */
    public Filter filter() {
        return filter;
    }

    public ScanType scanType() {
        return scanType;
    }

    public ReasonCode reason() {
        return reason;
    }

    /** Returns the indexes that are read. */
    public List<Index> used() {
        return used;
    }

    /** Returns the indexes that the query wants and that are not fresh: it patches them, or does without. */
    public List<OrderedIndex> notFresh() {
        return notFresh;
    }

    public long candidateRows() {
        return candidateRows(Long.MAX_VALUE);
    }

    /** Returns the same, or any number from {@code enough} on if there are so many, which is quicker to tell. */
    public long candidateRows(long enough) {
        Store store = version.store();
        if (walk != null) {
            return new BuildOrder(walk.requireBuild(), goal.order().get(0), filter).size() + walk.patchSize(store);
        }
        return access == null ? Scan.rowsWithinBounds(store, filter, enough) : access.rowsRead(store);
    }
}
