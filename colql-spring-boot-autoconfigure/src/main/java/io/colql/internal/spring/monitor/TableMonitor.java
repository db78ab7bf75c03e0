package io.colql.internal.spring.monitor;

import io.colql.IndexEvent;
import io.colql.IndexListener;
import io.colql.QueryInfo;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.internal.report.LookupTally;
import io.colql.internal.report.WaitListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Listens to one table: times its queries and rebuilds, keeps the recent events and slow queries, and logs both. */
public final class TableMonitor implements LookupTally, WaitListener, IndexListener {
    private static final Log queryLog = LogFactory.getLog("io.colql.query");
    private static final Log indexLog = LogFactory.getLog("io.colql.index");
    private static final long LOG_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final String table;
    private final long slowNanos;
    private final Tally[] queries = tallies(ScanType.values().length);
    private final Map<String, Tally[]> rebuilds = new ConcurrentHashMap<>();
    private final LongAdder slowQueryCount = new LongAdder();
    private final AtomicLong nextLogNanos = new AtomicLong(System.nanoTime());
    private final History<SlowQuery> slowQueries;
    private final History<IndexStep> events;
    private final List<IndexListener> followers = new CopyOnWriteArrayList<>();

    public TableMonitor(String table, Duration slowQueryThreshold, int historySize) {
        this.table = table;
        this.slowNanos = TimeUnit.NANOSECONDS.convert(slowQueryThreshold);
        this.slowQueries = new History<>(historySize);
        this.events = new History<>(historySize);
    }

    @Override
    public void onQuery(QueryInfo info) {
        long nanos = info.duration().toNanos();
        queries(info.scanType()).add(nanos);
        if (nanos >= slowNanos) {
            onSlowQuery(SlowQuery.of(info));
        }
    }

    @Override
    public void onWait(String operation, long nanos, long waitedNanos) {
        if (nanos >= slowNanos) {
            onSlowQuery(SlowQuery.ofWait(operation, Duration.ofNanos(nanos), Duration.ofNanos(waitedNanos)));
        }
    }

    /** Only a pause of the whole JVM makes a lookup take a millisecond, so none need be listed as slow. */
    @Override
    public boolean acceptsTotals() {
        return slowNanos >= TimeUnit.MILLISECONDS.toNanos(1);
    }

    @Override
    public void onLookup(long nanos) {
        queries(ScanType.INDEX).add(nanos);
    }

    private void onSlowQuery(SlowQuery query) {
        slowQueryCount.increment();
        slowQueries.add(query);
        // An overloaded service makes every query slow; one line a second does not add to its load.
        long now = System.nanoTime();
        long next = nextLogNanos.get();
        if (now - next >= 0 && nextLogNanos.compareAndSet(next, now + LOG_PAUSE_NANOS)) {
            queryLog.warn("Slow " + query.operation() + " on table '" + table + "': "
                    + query.duration().toMillis() + " ms, " + query.work());
        }
    }

    @Override
    public void onIndexEvent(IndexEvent event) {
        IndexStep step = IndexStep.of(event);
        events.add(step);
        if (step.type() == IndexEvent.Type.APPLIED && step.mode() != null) {
            rebuilds(step.index(), step.mode()).add(step.duration().toNanos());
        } else if (step.type() == IndexEvent.Type.DROPPED) {
            rebuilds.remove(step.index());
        }
        if (step.type() == IndexEvent.Type.FAILED) {
            indexLog.warn("Index " + LogText.oneLine(step.index()) + " of table '" + table + "' could not be rebuilt: "
                    + step.error() + ". Queries stay exact without it.");
        } else if (indexLog.isDebugEnabled()) {
            indexLog.debug("Index " + LogText.oneLine(step.index()) + " of table '" + table + "': " + step.type());
        }
        followers.forEach(follower -> follower.onIndexEvent(event));
    }

    /** Passes later index events on, for a listener that came after the table was built. */
    public void follow(IndexListener follower) {
        followers.add(follower);
    }

    public Tally queries(ScanType scan) {
        return queries[scan.ordinal()];
    }

    public Tally rebuilds(String index, RebuildMode mode) {
        return rebuilds.computeIfAbsent(index, unused -> tallies(RebuildMode.values().length))[mode.ordinal()];
    }

    public long slowQueryCount() {
        return slowQueryCount.sum();
    }

    public List<SlowQuery> slowQueries() {
        return slowQueries.toList();
    }

    public List<IndexStep> events() {
        return events.toList();
    }

    private static Tally[] tallies(int count) {
        return Stream.generate(Tally::new).limit(count).toArray(Tally[]::new);
    }
}
