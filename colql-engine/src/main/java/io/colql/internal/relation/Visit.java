package io.colql.internal.relation;

import io.colql.RelationPlan;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.plan.Plan;
import io.colql.internal.report.RelationReport;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One operation's reading of another table for one relation: what it has cost, and so which direction it takes. Costs
 * are counted in rows of a pass over the whole table.
 */
public final class Visit {
    private static final int PROBE_COST = Tuning.PROBE_COST;
    private static final int KEY_COST = Tuning.CANDIDATE_COST;
    private static final int CANDIDATE_COST = Tuning.CANDIDATE_COST / 3;

    /** A filter of this {@linkplain io.colql.internal.filter.Filter#cost cost} takes as long as the rest of a pass. */
    private static final int TEST_COST = 512;

    /** A scan that would probe for too long goes on until it has spent this share of the whole, as it may end early. */
    private static final int TRIAL_SHARE = 16;

    private final Related related;
    private final Store here;
    private final Store there;
    private final Plan plain;
    private final @Nullable KeySearch search;
    private final boolean canProbe;
    private final long wholeCost;
    private final AtomicLong spent = new AtomicLong();
    private final AtomicLong pagesProbed = new AtomicLong();
    private final LongAdder rowsAsked = new LongAdder();
    private volatile boolean probed;
    private volatile @Nullable Plan whole;
    private volatile @Nullable Plan reversed;

    /** Takes the cost of summarizing one row in a pass over all. */
    Visit(OtherRows other, Store here, int rowCost) {
        this.related = other.related();
        this.here = here;
        this.there = other.version().store();
        this.search = KeySearch.of(other.version(), related.link().otherKeys());
        this.canProbe = search != null && search.isReady();
        this.plain = other.plainPlan();
        Access access = plain.access();
        this.wholeCost = access == null
                ? (long) there.liveRows() * (rowCost + Math.min(plain.filter().cost(there.rowLimit()) / TEST_COST, 4))
                : access.matches() * (CANDIDATE_COST + rowCost) + access.patchRows();
    }

    boolean canProbe() {
        return canProbe;
    }

    void noteAsked(int rows) {
        rowsAsked.add(rows);
    }

    /**
     * Returns how to get the candidates for some keys, or null if it is time to read the whole table.
     *
     * @param ofPage whether they are those of a page, which suggests that all other pages will follow
     */
    @Nullable
    Access probe(long[][] keys, int count, boolean ofPage) {
        if (search == null || !canProbe) {
            return null;
        }
        long pages = ofPage ? pagesProbed.incrementAndGet() : 0;
        if (!spend(PROBE_COST + (long) KEY_COST * count, pages)) {
            return null;
        }
        Access access = search.accessTo(keys, count);
        if (!spend(access.matches() * CANDIDATE_COST + access.patchRows() / CANDIDATE_COST, pages)) {
            return null;
        }
        if (!probed) {
            probed = true;
            // The candidates are tested by the relation's condition, which may read search indexes.
            Evaluator evaluator = plain.evaluator();
            evaluator.countUse(search.index().handle().uses());
            plain.consulted().forEach(index -> evaluator.countUse(index.handle().uses()));
        }
        return access;
    }

    private boolean spend(long cost, long pages) {
        long total = spent.addAndGet(cost);
        if (pages == 0 || pages > here.pageCount()) {
            return total < wholeCost;
        }
        // What is spent is gone, so only the pages to come count, unless the forecast has proved far too low.
        double foreseen = (double) total * (double) (here.pageCount() - pages) / (double) pages;
        return total < wholeCost / TRIAL_SHARE || (foreseen < (double) wholeCost && total < 2 * wholeCost);
    }

    void noteWhole(Plan plan) {
        whole = plan.counted();
    }

    /** Notes the plan of the table here, whose condition has the keys that were found there. */
    void noteReversed(Plan plan) {
        reversed = plan;
    }

    public OtherTable table() {
        return related.link().other();
    }

    /** Returns the plan by which the whole other table was read, if it was. */
    public @Nullable Plan wholePlan() {
        return whole;
    }

    /** Returns the index there that is not fresh, if probing was or would have been the better way. */
    public @Nullable Index staleIndex(double share) {
        return search != null && !search.index().isFresh(there) && (probed || prefersProbes(share))
                ? search.index()
                : null;
    }

    /** Returns the column there that lacks an index, if probing would have been the better way. */
    public @Nullable StoredColumn unindexedColumn(double share) {
        List<StoredColumn> columns = Link.stored(related.link().otherKeys());
        return search == null && columns != null && prefersProbes(share) ? columns.get(0) : null;
    }

    /** Goes by the rows that asked for a value or, before any has, by the share of all rows that is expected to. */
    private boolean prefersProbes(double share) {
        double rows = rowsAsked.sum() > 0 ? (double) rowsAsked.sum() : share * here.liveRows();
        double relatedRows = Math.max(1, (double) there.liveRows() / Math.max(1, here.liveRows()));
        return reversed == null && PROBE_COST + rows * (KEY_COST + relatedRows * CANDIDATE_COST) < (double) wholeCost;
    }

    /** Returns the direction that it took or, before any row is read, is expected to take. */
    public RelationPlan describe(double share) {
        String table = table().shape().table();
        Plan own = reversed;
        if (own != null) {
            List<Operand> keys = related.link().keys();
            String index = own.used().stream()
                    .filter(used -> keys.contains(used.key().column(0)))
                    .map(used -> used.handle().name())
                    .findFirst()
                    .orElse(null);
            String missing = KeySearch.of(own.version(), keys) == null ? namesOf(keys) : null;
            return new RelationReport(related.name(), table, RelationPlan.Direction.REVERSE, index, missing);
        }
        String missing = search == null ? namesOf(related.link().otherKeys()) : null;
        return whole == null && search != null && (probed || (canProbe && prefersProbes(share)))
                ? new RelationReport(
                        related.name(),
                        table,
                        RelationPlan.Direction.PROBE,
                        search.index().handle().name(),
                        null)
                : new RelationReport(related.name(), table, RelationPlan.Direction.WHOLE, null, missing);
    }

    private static @Nullable String namesOf(List<Operand> keys) {
        return Link.stored(keys) == null
                ? null
                : keys.stream().map(Operand::name).collect(Collectors.joining("+"));
    }
}
