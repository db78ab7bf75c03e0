package io.colql.internal.plan;

import io.colql.IndexKind;
import io.colql.ReasonCode;
import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Junction;
import io.colql.internal.filter.Reach;
import io.colql.internal.filter.TextFilter;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the most selective way to serve a filter from a version's indexes, and notes what stood in the way. */
final class AccessSearch {
    /** A search of a build costs about as much as scanning this many rows. */
    private static final int SEARCH_COST = 512;

    private final Version version;
    private final boolean assumeBuilt;
    private ReasonCode obstacle = ReasonCode.NO_INDEX_FOR_COLUMN;
    private boolean sawUnbuilt;
    private long searches;

    /** With {@code assumeBuilt}, an index without a build counts as the best there could be. */
    AccessSearch(Version version, boolean assumeBuilt) {
        this.version = version;
        this.assumeBuilt = assumeBuilt;
    }

    /** Returns why no index serves the filter. */
    ReasonCode obstacle() {
        return obstacle;
    }

    boolean sawUnbuilt() {
        return sawUnbuilt;
    }

    @Nullable
    Access find(Filter filter) {
        if (filter instanceof CellFilter cells) {
            return forColumn(cells);
        }
        if (filter instanceof Junction junction) {
            return junction.all() ? narrowest(junction.parts()) : union(junction.parts());
        }
        noteUnserved(((TextFilter) filter).column(), ReasonCode.UNSUPPORTED_OPERATOR);
        return null;
    }

    private @Nullable Access narrowest(List<Filter> parts) {
        Access best = null;
        for (int i = 0; i < parts.size() && (best == null || best.matches() > 1); i++) {
            Access access = find(parts.get(i));
            best = access != null && (best == null || access.matches() < best.matches()) ? access : best;
        }
        return best;
    }

    private @Nullable Access union(List<Filter> parts) {
        List<Access> accesses = new ArrayList<>();
        for (Filter part : parts) {
            Access access = find(part);
            if (access == null) {
                return null;
            }
            accesses.add(access);
        }
        return accesses.isEmpty() ? null : new Access.Union(accesses);
    }

    private @Nullable Access forColumn(CellFilter filter) {
        if (filter.reach() == Reach.BROAD) {
            noteUnserved(filter.column(), ReasonCode.UNSUPPORTED_OPERATOR);
            return null;
        }
        boolean points = filter.reach() == Reach.POINTS;
        HashIndex unique = points && !filter.matchesNull() ? version.unique(filter.column()) : null;
        if (unique != null) {
            return Access.Keys.of(unique, filter);
        }
        OrderedIndex index = lessPatched(
                points ? (OrderedIndex) version.index(IndexKind.EQUALITY, filter.column()) : null,
                (OrderedIndex) version.index(IndexKind.SORTED, filter.column()));
        if (index == null) {
            noteUnserved(
                    filter.column(), points ? ReasonCode.UNSUPPORTED_OPERATOR : ReasonCode.RANGE_WITHOUT_SORTED_INDEX);
            return null;
        }
        searches += filter.cells().ranges();
        if (searches > Math.max(Planner.FEW_ROWS, version.liveRows() / SEARCH_COST)) {
            obstacle = ReasonCode.TOO_MANY_CANDIDATES;
            return null;
        }
        if (index.build() == null) {
            sawUnbuilt = true;
            return assumeBuilt ? new Access.Unbuilt(index) : null;
        }
        return Access.Stretches.of(index, filter);
    }

    private @Nullable OrderedIndex lessPatched(@Nullable OrderedIndex first, @Nullable OrderedIndex second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        return second.patchSize(version.store()) < first.patchSize(version.store()) ? second : first;
    }

    /** Blames the operator only if the column has an index at all. */
    private void noteUnserved(int column, ReasonCode reason) {
        for (Index index : version.indexes()) {
            obstacle = index.column() == column && obstacle == ReasonCode.NO_INDEX_FOR_COLUMN ? reason : obstacle;
        }
    }
}
