package io.colql.internal.plan;

import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Keyset;
import io.colql.internal.filter.TextFilter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedAccess;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.SortKey;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Weighs indexes against a scan. It reads indexes and page bounds, never rows, and changes nothing. */
public final class Planner {
    /** Testing values by their content takes about this many times as long as testing cells. */
    private static final int COSTLY_SCAN = 8;

    private Planner() {}

    /**
     * What the planner must know of a query.
     *
     * @param start a position in the order that the criterion puts all rows behind, if it has one
     * @param needed how many of the rows, in order, will be read at most
     * @param countOnly whether only their number is wanted
     */
    public record Goal(
            Criterion criterion,
            List<SortKey> order,
            @Nullable Keyset start,
            long needed,
            boolean hasCallback,
            boolean countOnly) {}

    /** Plans a query on the version whose store the evaluator has. */
    public static Plan plan(Version version, Evaluator evaluator, Goal goal) {
        Store store = version.store();
        Consulted consulted = Consulted.attach(version, evaluator, goal.criterion(), goal.order());
        Filter filter = goal.criterion().resolve(evaluator);
        AccessSearch search = new AccessSearch(version, false);
        Access found = search.find(filter);
        Access access = found != null && beatsScan(found, filter, store, goal) ? found : null;
        OrderedAccess ordered = goal.order().isEmpty() ? null : narrowestWalk(version, goal, filter);
        OrderedAccess walk = ordered != null && ordered.isReady() && beatsSort(ordered, access, goal) ? ordered : null;

        List<Index> missed = new ArrayList<>(consulted.missed());
        if (access == null || access.matches() > Tuning.FEW_CANDIDATES) {
            Access ideal = search.sawUnready() ? new AccessSearch(version, true).find(filter) : null;
            if (ideal != null && !ideal.isReady()) {
                ideal.indexes().stream().filter(index -> !index.isFresh(store)).forEach(missed::add);
            }
            if (ordered != null && !ordered.isReady()) {
                missed.add(ordered.index());
            }
        }

        ReasonCode reason;
        if (walk != null || access != null || !consulted.read().isEmpty()) {
            reason = walk != null ? ReasonCode.INDEX_ORDER : ReasonCode.INDEX_SELECTED;
        } else if (!missed.isEmpty()) {
            reason = ReasonCode.INDEX_NOT_FRESH;
        } else if (found != null) {
            reason = ReasonCode.TOO_MANY_CANDIDATES;
        } else if (filter.conjuncts().isEmpty()) {
            reason = goal.hasCallback() ? ReasonCode.CALLBACK_FILTER : ReasonCode.NO_PREDICATES;
        } else {
            reason = search.obstacle(filter);
        }
        return assemble(version, evaluator, goal, filter, access, walk, consulted.read(), missed, reason);
    }

    /** Returns the plan to follow when reading an index in order has come to cost more than a scan. */
    public static Plan withoutWalk(Plan plan) {
        List<Index> missed = plan.notFresh().stream()
                .filter(index -> !plan.used().contains(index))
                .toList();
        ReasonCode reason = plan.access() == null && plan.consulted().isEmpty()
                ? ReasonCode.TOO_MANY_CANDIDATES
                : ReasonCode.INDEX_SELECTED;
        return assemble(
                plan.version(),
                plan.evaluator(),
                plan.goal(),
                plan.filter(),
                plan.access(),
                null,
                plan.consulted(),
                missed,
                reason);
    }

    private static Plan assemble(
            Version version,
            Evaluator evaluator,
            Goal goal,
            Filter filter,
            @Nullable Access access,
            @Nullable OrderedAccess walk,
            List<Index> consulted,
            List<Index> missed,
            ReasonCode reason) {
        List<Index> used = Plan.usedBy(access, walk, consulted);
        List<Index> notFresh = new ArrayList<>(0);
        for (Index index : used) {
            if (!index.isFresh(version.store())) {
                notFresh.add(index);
            }
        }
        ScanType scanType = used.isEmpty() ? ScanType.FULL : notFresh.isEmpty() ? ScanType.INDEX : ScanType.PATCHED;
        for (Index index : missed) {
            if (!notFresh.contains(index)) {
                notFresh.add(index);
            }
        }
        return new Plan(
                version,
                evaluator,
                goal,
                filter,
                access,
                walk,
                consulted,
                notFresh,
                scanType,
                scanType == ScanType.PATCHED ? ReasonCode.INDEX_NOT_FRESH : reason);
    }

    private static boolean beatsScan(Access access, Filter filter, Store store, Goal goal) {
        long matches = access.matches();
        if (matches <= Math.max(16, Math.min(Tuning.FEW_CANDIDATES, store.liveRows() / 2))
                || (goal.countOnly() && access.isExactFor(filter))) {
            return true;
        }
        double scanned = store.liveRows();
        if (goal.order().isEmpty() && goal.needed() < matches) {
            if (goal.needed() <= Tuning.FEW_CANDIDATES
                    && access.isExactFor(filter)
                    && access.firstRows(0) != null
                    && isCostly(filter)) {
                return true;
            }
            // A scan stops as soon as it has enough.
            scanned = scanned * goal.needed() / matches;
        }
        if (isCostly(filter)) {
            return matches * Tuning.CANDIDATE_COST <= scanned * COSTLY_SCAN;
        }
        if (matches > store.pageCount() && matches * Tuning.CANDIDATE_COST <= scanned) {
            scanned = (double) Scan.rowsWithinBounds(store, filter, matches * Tuning.CANDIDATE_COST);
        }
        return matches * Tuning.CANDIDATE_COST <= scanned;
    }

    /** Returns whether even the test that a scan starts with reads the content of many different values. */
    private static boolean isCostly(Filter filter) {
        return filter.conjuncts().get(0) instanceof TextFilter text && text.hasManyValues();
    }

    /** Returns the ordered read that passes over the fewest rows, or else one that is not ready, or else null. */
    private static @Nullable OrderedAccess narrowestWalk(Version version, Goal goal, Filter filter) {
        OrderedAccess best = null;
        for (Index index : version.indexes()) {
            OrderedAccess walk = index.walk(goal.order(), filter.conjuncts(), version.store());
            if (walk != null
                    && (best == null || (walk.isReady() && (!best.isReady() || walk.rowsRead() < best.rowsRead())))) {
                best = walk;
            }
        }
        return best;
    }

    /** Returns whether reading an index in order finds enough matches sooner than sorting the candidates would. */
    private static boolean beatsSort(OrderedAccess walk, @Nullable Access access, Goal goal) {
        if (access == null || walk.rowsRead() <= access.matches() + access.patchRows()) {
            return true;
        }
        double walked = (double) Math.min(goal.needed(), access.matches())
                * (double) walk.rowsRead()
                / (double) Math.max(1, access.matches());
        return access.matches() > Tuning.FEW_CANDIDATES && walked < (double) access.matches();
    }
}
