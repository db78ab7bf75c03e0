package io.colql.internal.plan;

import io.colql.IndexKind;
import io.colql.ReasonCode;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.scan.Scan;
import io.colql.internal.scan.SortKey;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Weighs indexes against a scan. It reads indexes and page bounds, never rows, and changes nothing. */
public final class Planner {
    /** So few candidates are not worth weighing against anything. */
    static final int FEW_ROWS = Layout.TINY ? 16 : 256;
    /** Fetching and checking one candidate costs about as much as scanning this many rows. */
    static final int CANDIDATE_COST = Layout.TINY ? 4 : 48;
    /** An ordered read merges its patch in, which is worth it only while that is at most one row in this many. */
    private static final int PATCH_RATIO = Layout.TINY ? 4 : 16;

    private Planner() {}

    /**
     * What the planner must know of a query.
     *
     * @param needed how many of the rows, in order, will be read at most
     * @param countOnly whether only their number is wanted
     */
    public record Goal(Criterion criterion, List<SortKey> order, long needed, boolean hasCallback, boolean countOnly) {}

    public static Plan plan(Version version, Goal goal) {
        Store store = version.store();
        Filter filter = goal.criterion().resolve(store);
        AccessSearch search = new AccessSearch(version, false);
        Access found = search.find(filter);
        Access access = found != null && beatsScan(found, filter, store, goal) ? found : null;
        boolean settled = access != null && access.matches() <= FEW_ROWS;

        List<OrderedIndex> missed = new ArrayList<>(0);
        if (search.sawUnbuilt() && !settled) {
            addUnbuilt(new AccessSearch(version, true).find(filter), missed);
        }
        OrderedIndex walk = null;
        if (!goal.order().isEmpty()
                && version.index(IndexKind.SORTED, goal.order().get(0).column()) instanceof OrderedIndex sorted) {
            boolean walkable = sorted.build() != null
                    && sorted.patchSize(store) <= Math.max(FEW_ROWS, store.liveRows() / PATCH_RATIO);
            if (walkable && beatsSort(sorted, access, store, goal)) {
                walk = sorted;
            } else if (!walkable && !settled && !missed.contains(sorted)) {
                missed.add(sorted);
            }
        }

        ReasonCode reason = search.obstacle();
        if (walk != null || access != null) {
            reason = walk != null ? ReasonCode.INDEX_ORDER : ReasonCode.INDEX_SELECTED;
        } else if (!missed.isEmpty()) {
            reason = ReasonCode.INDEX_NOT_FRESH;
        } else if (found != null) {
            reason = ReasonCode.TOO_MANY_CANDIDATES;
        } else if (filter.conjuncts().isEmpty()) {
            reason = goal.hasCallback() ? ReasonCode.CALLBACK_FILTER : ReasonCode.NO_PREDICATES;
        }
        return new Plan(version, goal, filter, access, walk, missed, reason);
    }

    private static boolean beatsScan(Access access, Filter filter, Store store, Goal goal) {
        long matches = access.matches();
        if (matches <= Math.max(16, Math.min(FEW_ROWS, store.liveRows() / 2))
                || (goal.countOnly() && access.isExactFor(filter, store))) {
            return true;
        }
        double scanned = store.liveRows();
        if (goal.order().isEmpty() && goal.needed() < matches) {
            // A scan stops as soon as it has enough.
            scanned = scanned * goal.needed() / matches;
        }
        if (matches > store.pageCount() && matches * CANDIDATE_COST <= scanned) {
            scanned = (double) Scan.rowsWithinBounds(store, filter, matches * CANDIDATE_COST);
        }
        return matches * CANDIDATE_COST <= scanned;
    }

    /** Returns whether reading an index in order finds enough matches sooner than sorting the candidates would. */
    private static boolean beatsSort(OrderedIndex sorted, @Nullable Access access, Store store, Goal goal) {
        if (access == null
                || (access instanceof Access.Stretches range
                        && range.index().equals(sorted)
                        && range.filter().cells().ranges() == 1)) {
            return true;
        }
        double walked = (double) Math.min(goal.needed(), access.matches())
                * store.liveRows()
                / (double) Math.max(1, access.matches());
        return access.matches() > FEW_ROWS && walked < (double) access.matches();
    }

    private static void addUnbuilt(@Nullable Access ideal, List<OrderedIndex> out) {
        List<Index> indexes = new ArrayList<>();
        if (ideal != null) {
            ideal.addIndexes(indexes);
        }
        for (Index index : indexes) {
            if (index instanceof OrderedIndex ordered && ordered.build() == null && !out.contains(ordered)) {
                out.add(ordered);
            }
        }
    }
}
