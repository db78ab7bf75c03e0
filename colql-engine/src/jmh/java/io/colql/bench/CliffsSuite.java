package io.colql.bench;

import static io.colql.Columns.col;

import com.sun.management.ThreadMXBean;
import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.Query;
import io.colql.ScanType;
import io.colql.SortedIndex;
import io.colql.TableDiagnostics;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.List;

/** The load that feeds and retention bring: one-row writes and deletes, on irregular keys with three indexes. */
final class CliffsSuite implements Suite {

    private static final int UPSERTS = 1_000_000;
    private static final int WINDOWS = 10;

    private static final Workload HEAD = new Workload("head", "The first row by a sorted index");
    private static final Workload DEAD_HEAD = new Workload("head-deleted", "The same, with the first 7% deleted");
    private static final Workload GARBAGE = new Workload("garbage", "Garbage of an upsert that changes four columns");
    private static final Workload SCAN = new Workload("scan", "A scan of two of those columns");
    private static final Workload UPDATED_SCAN = new Workload("scan-updated", "The same after a million upserts");
    private static final Workload LONGEST = new Workload("longest", "The longest write of a sliding window");
    private static final Workload LONGEST_OWN = new Workload("longest-cpu", "The same, in its thread's own time");
    private static final Workload EARLY_HEAP =
            new Workload("heap-early", "The window's largest size in its first half");
    private static final Workload LATE_HEAP = new Workload("heap-late", "Its largest size in the second half");
    private static final Workload INDEXED = new Workload("indexed", "Its reads that use an index");

    record Event(
            @PrimaryKey long id,
            @EqualityIndex int customer,
            @SortedIndex double amount,
            Instant at,
            long bytes,
            double score,
            String trace) {
        static Event of(long number, long edition) {
            long draw = number + (edition << 32);
            return new Event(
                    Generated.bits(1, number),
                    Generated.below(100_000, 2, number),
                    Generated.fraction(3, draw),
                    Instant.ofEpochSecond(1_700_000_000 + number + edition, Generated.below(1_000_000_000, 4, draw)),
                    Generated.bits(5, draw),
                    Generated.fraction(6, draw),
                    Long.toHexString(Generated.bits(7, number)));
        }
    }

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Override
    public String name() {
        return "cliffs";
    }

    @Override
    public String title(Options options) {
        return "One-row writes and deletes";
    }

    @Override
    public List<Integer> sizes(Options options) {
        return options.rowsOr(2_000_000);
    }

    @Override
    public long heapMegabytes(Engine engine, int rows) {
        return engine.heapMegabytes(10 * rows);
    }

    @Override
    public void measure(Recorder recorder) {
        if (recorder.wants(HEAD, DEAD_HEAD)) {
            queue(recorder);
        }
        if (recorder.wants(GARBAGE, SCAN, UPDATED_SCAN)) {
            upserts(recorder);
        }
        if (recorder.wants(LONGEST)) {
            window(recorder);
        }
    }

    private static ColTable<Event> load(Recorder recorder) {
        ColTable<Event> events = ColTable.of(Event.class);
        events.replaceAll(Generated.list(recorder.rows(), row -> Event.of(row, 0)));
        return events;
    }

    private static void queue(Recorder recorder) {
        ColTable<Event> whole = load(recorder);
        ColTable<Event> taken = load(recorder);
        taken.where(col(Event::amount).lt(0.07)).delete();
        recorder.time(List.of(
                new Recorder.Way(HEAD, call -> smallest(whole)), new Recorder.Way(DEAD_HEAD, call -> smallest(taken))));
    }

    private static double smallest(ColTable<Event> events) {
        return events.query().orderBy(col(Event::amount)).first().orElseThrow().amount();
    }

    private void upserts(Recorder recorder) {
        ColTable<Event> untouched = load(recorder);
        ColTable<Event> updated = load(recorder);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int write = 1; write <= UPSERTS; write++) {
            updated.upsert(Event.of(Generated.below(recorder.rows(), 8, write), write));
        }
        recorder.record(GARBAGE, Unit.BYTES, (threads.getCurrentThreadAllocatedBytes() - before) / (double) UPSERTS);
        recorder.time(List.of(
                new Recorder.Way(SCAN, call -> scan(untouched)),
                new Recorder.Way(UPDATED_SCAN, call -> scan(updated))));
    }

    private static double scan(ColTable<Event> events) {
        return events.where(col(Event::bytes).gt(0)).sum(col(Event::score));
    }

    /** Inserts the newest row and deletes the oldest, as fast as it can, with a read now and then. */
    private void window(Recorder recorder) {
        int rows = recorder.rows();
        ColTable<Event> events = load(recorder);
        long longest = 0;
        long longestOwn = 0;
        long[] heap = new long[2];
        long reads = 0;
        long indexed = 0;
        long own = threads.getCurrentThreadCpuTime();
        for (long next = rows; next < (WINDOWS + 1L) * rows; next++) {
            Event newest = Event.of(next, 0);
            long start = System.nanoTime();
            events.insert(newest);
            long between = System.nanoTime();
            events.deleteByKey(Generated.bits(1, next - rows));
            longest = Math.max(longest, Math.max(between - start, System.nanoTime() - between));
            if (next % 100 == 0) {
                // Reading this clock is slow, so a hundred writes are charged as one.
                longestOwn = Math.max(longestOwn, threads.getCurrentThreadCpuTime() - own);
                if (next % 10_000 == 0) {
                    Query<Event> range =
                            events.where(col(Event::amount).between(newest.amount(), newest.amount() + 1e-5));
                    Recorder.require(range.count() > 0, "the newest row to be found");
                    reads++;
                    indexed += range.explain().scanType() == ScanType.FULL ? 0 : 1;
                    TableDiagnostics figures = events.diagnostics();
                    int half = next - rows < WINDOWS / 2L * rows ? 0 : 1;
                    heap[half] = Math.max(heap[half], figures.dataBytes() + figures.indexBytes());
                }
                own = threads.getCurrentThreadCpuTime();
            }
        }
        recorder.record(LONGEST, Unit.NANOSECONDS, (double) longest);
        recorder.record(LONGEST_OWN, Unit.NANOSECONDS, (double) longestOwn);
        recorder.record(EARLY_HEAP, Unit.BYTES, (double) heap[0]);
        recorder.record(LATE_HEAP, Unit.BYTES, (double) heap[1]);
        recorder.record(INDEXED, Unit.PERCENT, 100.0 * (double) indexed / (double) reads);
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            targets.costs(rows, DEAD_HEAD, 3, HEAD);
            targets.atMost(rows, GARBAGE, 12_000);
            targets.costs(rows, UPDATED_SCAN, 1.1, SCAN);
            targets.atMost(rows, LONGEST, 25e6);
            targets.costs(rows, LATE_HEAP, 1.1, EARLY_HEAP);
            targets.atLeast(rows, INDEXED, 100);
        }
    }
}
