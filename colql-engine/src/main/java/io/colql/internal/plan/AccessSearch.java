package io.colql.internal.plan;

import io.colql.IndexKind;
import io.colql.ReasonCode;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Junction;
import io.colql.internal.filter.OperandFilter;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.util.Lists;
import io.colql.internal.util.Tuning;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the cheapest way to serve a filter from a version's indexes, and tells what stood in the way. */
final class AccessSearch {
    /** A search of an index costs about as much as scanning this many rows. */
    private static final int SEARCH_COST = 512;

    private final Version version;
    private final boolean assumeReady;
    private boolean sawUnready;
    private long searches;

    /** With {@code assumeReady}, an index that must be rebuilt first counts as the best there could be. */
    AccessSearch(Version version, boolean assumeReady) {
        this.version = version;
        this.assumeReady = assumeReady;
    }

    boolean sawUnready() {
        return sawUnready;
    }

    @Nullable
    Access find(Filter filter) {
        List<Filter> conjuncts = filter.conjuncts();
        Access best = null;
        for (Access offer : offers(conjuncts)) {
            if (!isSettled(best) && isAffordable(offer)) {
                sawUnready |= !offer.isReady();
                best = offer.isReady() || assumeReady ? cheaper(best, offer) : best;
            }
        }
        for (int i = 0; i < conjuncts.size() && !isSettled(best); i++) {
            if (conjuncts.get(i) instanceof Junction either) {
                best = cheaper(best, union(either.parts()));
            }
        }
        return best;
    }

    /** Returns what the indexes offer. Of several on one key, only the least patched is worth a search. */
    private List<Access> offers(List<Filter> conjuncts) {
        List<Access> offers = new ArrayList<>(2);
        for (Index index : version.indexes()) {
            Access offer = index.search(conjuncts, version.store());
            if (offer != null && (offers.isEmpty() || offers.stream().noneMatch(other -> beats(other, offer)))) {
                offers.removeIf(other -> beats(offer, other));
                // One that needs no search may make the others needless.
                offers.add(offer.searches() == 0 ? 0 : offers.size(), offer);
            }
        }
        return offers;
    }

    /** If they need as much patching, the kind that is declared first wins, as it is the most specific. */
    private static boolean beats(Access one, Access other) {
        Index index = one.indexes().get(0);
        Index rival = other.indexes().get(0);
        long saved = other.patchRows() - one.patchRows();
        return index.key().width() == 1
                && index.kind() != IndexKind.SEARCH
                && rival.kind() != IndexKind.SEARCH
                && index.key().equals(rival.key())
                && (saved > 0 || (saved == 0 && index.kind().compareTo(rival.kind()) < 0));
    }

    private boolean isAffordable(Access offer) {
        searches += offer.searches();
        return offer.searches() == 0 || !hasSearchedTooMuch();
    }

    private boolean hasSearchedTooMuch() {
        return searches > Math.max(Tuning.FEW_CANDIDATES, version.liveRows() / SEARCH_COST);
    }

    private @Nullable Access union(List<Filter> sides) {
        List<Access> accesses = new ArrayList<>();
        for (Filter side : sides) {
            Access access = find(side);
            if (access == null) {
                return null;
            }
            accesses.add(access);
        }
        return accesses.isEmpty() ? null : new Union(accesses);
    }

    private static boolean isSettled(@Nullable Access best) {
        return best != null && costOf(best) <= Tuning.CANDIDATE_COST;
    }

    private static @Nullable Access cheaper(@Nullable Access best, @Nullable Access other) {
        return other != null && (best == null || costOf(other) < costOf(best)) ? other : best;
    }

    /** Returns as many rows as a scan would get through in the same time. */
    private static long costOf(Access access) {
        return access.isReady() ? access.matches() * Tuning.CANDIDATE_COST + access.patchRows() : 0;
    }

    /** Returns why no index serves a filter that was searched for in vain. */
    ReasonCode obstacle(Filter filter) {
        return hasSearchedTooMuch() ? ReasonCode.TOO_MANY_CANDIDATES : unserved(filter);
    }

    /** Blames an operator only if its column has an index of its own. */
    private ReasonCode unserved(Filter filter) {
        if (filter instanceof OperandFilter test) {
            boolean indexed = Lists.any(
                    version.indexes(),
                    index -> index.kind() != IndexKind.SEARCH
                            && index.key().width() == 1
                            && index.key().column(0).equals(test.operand()));
            if (!indexed || !offers(List.of(test)).isEmpty()) {
                return ReasonCode.NO_INDEX_FOR_COLUMN;
            }
            return test.kind() == ComparisonKind.RANGE
                    ? ReasonCode.RANGE_WITHOUT_SORTED_INDEX
                    : ReasonCode.UNSUPPORTED_OPERATOR;
        }
        for (Filter part : ((Junction) filter).parts()) {
            ReasonCode reason = unserved(part);
            if (reason != ReasonCode.NO_INDEX_FOR_COLUMN) {
                return reason;
            }
        }
        return ReasonCode.NO_INDEX_FOR_COLUMN;
    }
}
