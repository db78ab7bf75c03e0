package io.colql.internal.report;

import io.colql.BackgroundRebuildState;
import io.colql.FallbackReason;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.QueryInfo;
import io.colql.QueryListener;
import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.expression.Operator;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.OperandFilter;
import io.colql.internal.filter.TextFilter;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexedOperand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.plan.Plan;
import io.colql.internal.row.Shape;
import io.colql.internal.util.EnumCounter;
import io.colql.internal.util.Lists;
import io.colql.internal.util.Log;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Version;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** Counts one table's operations, and tells its listeners of them. */
public final class QueryMonitor {
    /** A {@link LookupTally} is told the time of one lookup in this many. */
    private static final int SAMPLED = 16;

    private static final long UNTIMED = Long.MIN_VALUE;

    private final Shape<?> shape;
    private final Ticker ticker;
    private final QueryListener[] listeners;
    private final @Nullable LookupTally tally;
    private final EnumCounter<ScanType> scans = new EnumCounter<>(ScanType.class);
    private final EnumCounter<FallbackReason> fallbacks = new EnumCounter<>(FallbackReason.class);
    private final AtomicLongArray unindexedEquality;
    private final AtomicLongArray unindexedRange;
    private final AtomicLongArray unindexedIgnoreCase;
    private final AtomicLongArray unindexedSearch;

    /** By index name, the plan of a lookup by key, which is the same every time. */
    private final Map<String, PlanReport> lookupPlans = new ConcurrentHashMap<>();

    public QueryMonitor(Shape<?> shape, Ticker ticker, List<QueryListener> listeners) {
        this.shape = shape;
        this.ticker = ticker;
        this.listeners = listeners.toArray(QueryListener[]::new);
        this.tally = listeners.size() == 1 && listeners.get(0) instanceof LookupTally only && only.acceptsTotals()
                ? only
                : null;
        this.unindexedEquality = new AtomicLongArray(shape.columns().size());
        this.unindexedIgnoreCase = new AtomicLongArray(shape.columns().size());
        this.unindexedSearch = new AtomicLongArray(shape.columns().size());
        this.unindexedRange = new AtomicLongArray(shape.columns().size());
    }

    public boolean isObserved() {
        return listeners.length > 0;
    }

    /** Reads the clock, unless nobody would hear the duration. */
    public long nanos() {
        return isObserved() ? ticker.nanos() : 0;
    }

    public void report(QueryInfo info) {
        for (QueryListener listener : listeners) {
            try {
                listener.onQuery(info);
            } catch (Throwable thrown) {
                Log.dropped("A query listener", shape.table(), thrown);
            }
        }
    }

    /** Reports a write that has no plan, if it had to wait. */
    public void reportWait(String operation, LockWait wait) {
        if (wait.happened()) {
            reportWait(operation, nanos() - wait.since(), wait.nanos());
        }
    }

    /** Reports a write that has no plan, and whose times were taken by another table's clock. */
    public void reportWait(String operation, long nanos, long waitedNanos) {
        for (QueryListener listener : listeners) {
            try {
                if (listener instanceof WaitListener waits) {
                    waits.onWait(operation, nanos, waitedNanos);
                }
            } catch (Throwable thrown) {
                Log.dropped("A query listener", shape.table(), thrown);
            }
        }
    }

    /** Returns the start to pass to {@link #found}. */
    public long startFind() {
        return tally == null || ThreadLocalRandom.current().nextInt(SAMPLED) == 0 ? nanos() : UNTIMED;
    }

    /** Counts and reports the reading of a row by its key. */
    public void found(Index index, String operation, long start, int rows) {
        if (tally == null) {
            reportByKey(index, operation, start, LockWait.NONE, rows, rows);
        } else {
            countByKey(index);
            tally.onLookup(start == UNTIMED ? 0 : SAMPLED * (nanos() - start));
        }
    }

    /** Counts and reports an operation by key that began at a reading of {@link #nanos}. */
    public void reportByKey(Index index, String operation, long start, LockWait wait, long rows, long materialized) {
        countByKey(index);
        if (isObserved()) {
            PlanReport plan = lookupPlans.computeIfAbsent(index.handle().name(), name -> lookupPlan(index));
            report(new QueryReport(
                    plan,
                    Arrangement.NONE,
                    List.of(),
                    operation,
                    nanos() - start,
                    wait.nanos(),
                    rows,
                    materialized,
                    rows,
                    false));
        }
    }

    private void countByKey(Index index) {
        scans.increment(ScanType.INDEX);
        index.handle().uses().increment();
    }

    private PlanReport lookupPlan(Index index) {
        List<String> predicates = index.key().parts().stream()
                .map(part -> part.column().name() + " " + Operator.EQ.label())
                .toList();
        return new PlanReport(
                shape.table(),
                ScanType.INDEX,
                index.handle().name(),
                IndexState.FRESH,
                FallbackReason.NONE,
                ReasonCode.INDEX_SELECTED,
                SchedulerDecision.NONE,
                BackgroundRebuildState.NONE,
                false,
                1,
                predicates,
                shape.schema().names(),
                List.of(),
                List.of());
    }

    /** Counts an operation that was planned. */
    public void count(Plan plan, FallbackReason fallback) {
        scans.increment(plan.scanType());
        for (Index index : plan.used()) {
            index.handle().uses().increment();
        }
        countLacking(plan, fallback);
    }

    /** Notes that a relation had to read the whole table for want of an index on a column. */
    public void countUnindexed(StoredColumn column) {
        if (column.type().supports(IndexKind.EQUALITY)) {
            unindexedEquality.incrementAndGet(column.position());
        }
    }

    /** Counts the indexes that a plan lacked, be it for this table's operation or for another's. */
    public void countLacking(Plan plan, FallbackReason fallback) {
        if (fallback != FallbackReason.NONE) {
            fallbacks.increment(fallback);
            plan.notFresh().forEach(index -> index.handle().fallbacks().increment());
        } else if (plan.scanType() == ScanType.FULL) {
            plan.filter().conjuncts().forEach(part -> countUnindexed(plan, part));
        }
    }

    /** Notes a comparison that an index could have served, if none does. */
    private void countUnindexed(Plan plan, Filter part) {
        if (part instanceof OperandFilter test && test.operand() instanceof IndexedOperand search) {
            search.unindexedColumns(plan.version().indexes())
                    .forEach(column -> unindexedSearch.incrementAndGet(column.position()));
        }
        if (!(part instanceof OperandFilter filter) || !(filter.operand() instanceof StoredColumn column)) {
            return;
        }
        AtomicLongArray counts = switch (filter.kind()) {
            case EQUALITY ->
                column.type().supports(IndexKind.EQUALITY)
                                && (column.type().elementType() == null || filter instanceof TextFilter)
                        ? unindexedEquality
                        : null;
            case RANGE -> column.type().supports(IndexKind.SORTED) ? unindexedRange : null;
            case OTHER ->
                filter instanceof TextFilter text && text.intervals(true) != null ? unindexedIgnoreCase : null;
        };
        Version version = plan.version();
        // A column with a unique index is left alone, though that cannot find its nulls.
        boolean unique = filter.kind() == ComparisonKind.EQUALITY && version.unique(List.of(column)) != null;
        if (counts != null
                && !unique
                && !Lists.any(version.indexes(), index -> index.search(List.of(filter), version.store()) != null)) {
            counts.incrementAndGet(column.position());
        }
    }

    public Map<ScanType, Long> scans() {
        return scans.toMapWithout(null);
    }

    public Map<FallbackReason, Long> fallbacks() {
        return fallbacks.toMapWithout(FallbackReason.NONE);
    }

    public long unindexedEqualityScans(StoredColumn column) {
        return unindexedEquality.get(column.position());
    }

    public long unindexedRangeScans(StoredColumn column) {
        return unindexedRange.get(column.position());
    }

    public long unindexedSearchScans(StoredColumn column) {
        return unindexedSearch.get(column.position());
    }

    public long unindexedIgnoreCaseScans(StoredColumn column) {
        return unindexedIgnoreCase.get(column.position());
    }
}
