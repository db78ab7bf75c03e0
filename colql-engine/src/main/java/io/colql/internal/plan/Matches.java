package io.colql.internal.plan;

import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.index.Access;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.Scan;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.function.IntPredicate;

/** The rows that meet a plan's conditions, in insertion order: from its access if it has one, or else from a scan. */
public final class Matches {
    /** A scan of fewer rows than this is over before another thread would arrive. */
    private static final long PARALLEL_ROWS = 4L * Layout.SEGMENT_PAGES * Layout.PAGE_ROWS;

    /** Reading another table for a row, computing a value or testing text takes about as long as scanning this many. */
    private static final int COSTLY_ROW = 16;

    /** The {@linkplain Filter#cost cost} of a filter that does any of those. */
    private static final int COSTLY_FILTER = 4 * Long.SIZE;

    /** Grouping a row takes at least as long as scanning this many. */
    public static final int GROUPED_ROW = 4;

    private final Plan plan;
    private final Store store;
    private final Scan scan;
    private final int scanThreads;

    public Matches(Plan plan, int scanThreads) {
        this.plan = plan;
        this.store = plan.version().store();
        this.scan = new Scan(store, plan.filter());
        this.scanThreads = scanThreads;
    }

    public Scan scan() {
        return scan;
    }

    /** Fails if an overflow matters in a row that passes a last test, whether or not the plan would read that row. */
    public void check(Overflows overflows, IntPredicate isWanted) {
        if (!overflows.arePossible()) {
            return;
        }
        if (plan.access() == null) {
            overflows.check(store, isWanted);
        } else {
            IntArrayList candidates = new IntArrayList();
            plan.access().addCandidates(candidates);
            overflows.check(store, RowIds.distinct(candidates, store.rowLimit()), isWanted);
        }
    }

    public int[] rows() {
        Access access = plan.access();
        if (access == null) {
            return runs().toArray();
        }
        IntArrayList found = new IntArrayList((int) access.matches());
        access.addCandidates(found);
        scan.countScanned(access.matches() + access.patchRows());
        int[] rows = RowIds.distinct(found, store.rowLimit());
        return access.isExactFor(plan.filter()) ? rows : scan.matchesAmong(rows);
    }

    public long count() {
        Access access = plan.access();
        if (access != null) {
            return access.isCounted() && access.isExactFor(plan.filter()) ? access.matches() : rows().length;
        }
        return plan.filter().conjuncts().isEmpty() ? store.liveRows() : runs().fold(RowCursor::count, Long::sum);
    }

    /** Returns the matches of each segment. */
    public Runs runs() {
        return runs(1);
    }

    /** Takes how many rows could be scanned in the time that the caller spends on one. */
    public Runs runs(int rowCost) {
        if (plan.access() != null) {
            int[] rows = rows();
            return Runs.ofAscending(rows, plan.evaluator().readsOtherTables() ? threadsFor(rows.length) : 1);
        }
        long expected = Scan.rowsWithinBounds(store, plan.filter(), Runs.MANY_ROWS);
        return new Runs(
                SegmentFold.segmentsOf(store),
                segment -> scan.cursor(
                        SegmentFold.firstPageOf(store, segment), SegmentFold.firstPageOf(store, segment + 1)),
                threadsFor(expected * rowCost),
                true,
                expected);
    }

    public int threadsFor(long rows) {
        if (rows * COSTLY_ROW < PARALLEL_ROWS) {
            return 1;
        }
        boolean costly = plan.evaluator().readsOtherTables() || plan.filter().cost(store.rowLimit()) >= COSTLY_FILTER;
        return costly || rows >= PARALLEL_ROWS ? scanThreads : 1;
    }
}
