package io.colql.internal.query;

import io.colql.BackgroundRebuildState;
import io.colql.ColumnType;
import io.colql.FallbackReason;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.QueryInfo;
import io.colql.QueryListener;
import io.colql.ReasonCode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.expression.Operator;
import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Reach;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.plan.Plan;
import io.colql.internal.rebuild.Rebuilder;
import io.colql.internal.row.Shape;
import io.colql.internal.util.EnumCounter;
import io.colql.internal.util.Log;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Version;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** What all queries of one table share: its settings, its rebuilder, and its counters. */
public final class QueryContext {
    final Rebuilder rebuilder;
    final int scanThreads;
    final @Nullable LookupTally lookupTally;

    private final String table;
    private final Ticker ticker;
    private final QueryListener[] listeners;
    private final EnumCounter<ScanType> scans = new EnumCounter<>(ScanType.class);
    private final EnumCounter<FallbackReason> fallbacks = new EnumCounter<>(FallbackReason.class);
    private final AtomicLongArray unindexedEquality;
    private final AtomicLongArray unindexedRange;
    /** By column. Threads may race to fill it, which is harmless since plans are immutable. */
    private final @Nullable PlanReport[] lookupPlans;

    public QueryContext(Shape<?> shape, QuerySettings settings, Rebuilder rebuilder) {
        this.table = shape.table();
        this.rebuilder = rebuilder;
        this.scanThreads = settings.scanThreads();
        this.ticker = settings.ticker();
        this.listeners = settings.listeners().toArray(QueryListener[]::new);
        this.lookupTally = listeners.length == 1 && listeners[0] instanceof LookupTally tally && tally.acceptsTotals()
                ? tally
                : null;
        this.unindexedEquality = new AtomicLongArray(shape.columnCount());
        this.lookupPlans = new PlanReport[shape.columnCount()];
        this.unindexedRange = new AtomicLongArray(shape.columnCount());
    }

    boolean isObserved() {
        return listeners.length > 0;
    }

    /** Reads the clock, unless nobody would hear the duration. */
    long nanos() {
        return isObserved() ? ticker.nanos() : 0;
    }

    void report(QueryInfo info) {
        for (QueryListener listener : listeners) {
            try {
                listener.onQuery(info);
            } catch (Throwable thrown) {
                Log.dropped("A query listener", table, thrown);
            }
        }
    }

    void countLookup(HashIndex index) {
        scans.increment(ScanType.INDEX);
        index.handle().uses().increment();
    }

    /** Returns the plan of a lookup by key, which is the same every time. */
    PlanReport lookupPlan(Shape<?> shape, IndexHandle index) {
        int column = index.definition().column();
        PlanReport plan = lookupPlans[column];
        if (plan == null) {
            plan = new PlanReport(
                    table,
                    ScanType.INDEX,
                    index.name(),
                    IndexState.FRESH,
                    FallbackReason.NONE,
                    ReasonCode.INDEX_SELECTED,
                    SchedulerDecision.NONE,
                    BackgroundRebuildState.NONE,
                    false,
                    1,
                    List.of(shape.nameOf(column) + " " + Operator.EQ.label()),
                    shape.schema().names());
            lookupPlans[column] = plan;
        }
        return plan;
    }

    void count(Shape<?> shape, Plan plan, FallbackReason fallback) {
        scans.increment(plan.scanType());
        for (Index index : plan.used()) {
            index.handle().uses().increment();
        }
        if (fallback != FallbackReason.NONE) {
            fallbacks.increment(fallback);
            plan.notFresh().forEach(index -> index.handle().fallbacks().increment());
        } else if (plan.scanType() == ScanType.FULL) {
            plan.filter().conjuncts().forEach(part -> countUnindexed(shape, plan.version(), part));
        }
    }

    private void countUnindexed(Shape<?> shape, Version version, Filter part) {
        if (!(part instanceof CellFilter filter) || version.index(IndexKind.SORTED, filter.column()) != null) {
            return;
        }
        int column = filter.column();
        ColumnType type = shape.codec(column).type();
        if (filter.reach() == Reach.RANGES && type.supports(IndexKind.SORTED)) {
            unindexedRange.incrementAndGet(column);
        } else if (filter.reach() == Reach.POINTS
                && type.supports(IndexKind.EQUALITY)
                && version.index(IndexKind.EQUALITY, column) == null
                && version.unique(column) == null) {
            unindexedEquality.incrementAndGet(column);
        }
    }

    public Map<ScanType, Long> scans() {
        return scans.toMapWithout(null);
    }

    public Map<FallbackReason, Long> fallbacks() {
        return fallbacks.toMapWithout(FallbackReason.NONE);
    }

    public long unindexedEqualityScans(int column) {
        return unindexedEquality.get(column);
    }

    public long unindexedRangeScans(int column) {
        return unindexedRange.get(column);
    }
}
