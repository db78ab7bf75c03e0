package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.ScanType;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.doubles.DoubleList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Whether a sorted index stays useful, with the default policy and pool, while its column is written without pause. */
final class SteadySuite implements Suite {
    private static final int WRITES_PER_SECOND = 5000;
    private static final int QUERIES_PER_SECOND = 1000;
    private static final int SCANS_PER_SECOND = 50;
    private static final int SCAN_SECONDS = 5;
    private static final long SECOND = 1_000_000_000;

    private enum Writes {
        UPDATES("Random updates"),
        WINDOW("Sliding window");

        private final String label;

        Writes(String label) {
            this.label = label;
        }

        Workload workload() {
            return new Workload(name().toLowerCase(Locale.ROOT), label);
        }

        Workload of(Part part) {
            return workload().variant(part.name().toLowerCase(Locale.ROOT), part.label);
        }
    }

    private enum Part {
        SCAN("median scan under the same writes"),
        IDLE_SCAN("scan without writes, back to back"),
        MEDIAN("median range query"),
        P99("p99 range query"),
        INDEXED("queries INDEX or PATCHED"),
        CORE("rebuilds' share of a core"),
        REBUILDS("rebuilds"),
        RATE("writes a second");

        private final String label;

        Part(String label) {
            this.label = label;
        }
    }

    /** What the table's listeners have heard. */
    private static final class Counts {
        final LongAdder indexedQueries = new LongAdder();
        final LongAdder rebuilds = new LongAdder();
        final LongAdder rebuildNanos = new LongAdder();

        ColTable<Order> table() {
            return ColTable.builder(Order.class)
                    .onQuery(query -> {
                        if (query.operation().equals("list") && query.scanType() != ScanType.FULL) {
                            indexedQueries.increment();
                        }
                    })
                    .onIndexEvent(event -> {
                        if (Rebuilds.isEnd(event)) {
                            rebuilds.increment();
                            rebuildNanos.add(event.duration().toNanos());
                        }
                    })
                    .build();
        }

        void reset() {
            Stream.of(indexedQueries, rebuilds, rebuildNanos).forEach(LongAdder::reset);
        }
    }

    @Override
    public String name() {
        return "steady";
    }

    @Override
    public String title(Options options) {
        return WRITES_PER_SECOND + " writes and " + QUERIES_PER_SECOND + " range queries a second, for "
                + options.seconds() + " s";
    }

    @Override
    public void measure(Recorder recorder) {
        for (Writes writes : Writes.values()) {
            if (recorder.wants(writes.workload())) {
                measure(recorder, writes);
            }
        }
    }

    private static void measure(Recorder recorder, Writes writes) {
        int rows = recorder.rows();
        int seconds = recorder.options().seconds();
        Counts counts = new Counts();
        ColTable<Order> table = counts.table();
        ColqlStore store = new ColqlStore(table);
        OrderCalls calls = new OrderCalls(store, rows);
        store.load(Order.generate(rows));
        recorder.time(writes.of(Part.IDLE_SCAN), calls::range, 100);
        store.createIndex(OrderIndex.UNIQUE);
        store.createIndex(OrderIndex.SORTED);
        LongStream.range(0, 20_000).forEach(calls::range);
        counts.reset();

        LongConsumer write = switch (writes) {
            case UPDATES -> calls::updateOne;
            case WINDOW ->
                step -> {
                    table.insert(Order.of(rows + step, rows));
                    Recorder.require(table.deleteBy(col(Order::id), step) == 1, "the oldest order");
                };
        };
        Load indexed = Load.run(seconds, write, QUERIES_PER_SECOND, call -> calls.range(20_000 + call));
        recorder.record(writes.of(Part.MEDIAN), Unit.NANOSECONDS, indexed.latency(0.5));
        recorder.record(writes.of(Part.P99), Unit.NANOSECONDS, indexed.latency(0.99));
        recorder.record(
                writes.of(Part.INDEXED),
                Unit.PERCENT,
                100.0 * counts.indexedQueries.sum() / indexed.latencies().size());
        recorder.record(writes.of(Part.CORE), Unit.PERCENT, 100.0 * counts.rebuildNanos.sum() / indexed.nanos());
        recorder.record(writes.of(Part.REBUILDS), Unit.COUNT, counts.rebuilds.doubleValue());
        recorder.record(writes.of(Part.RATE), Unit.COUNT, indexed.writes() * SECOND / indexed.nanos());

        double[] byIndex = LongStream.range(0, 20).mapToDouble(calls::range).toArray();
        store.dropIndex(OrderIndex.SORTED);
        double[] byScan = LongStream.range(0, 20).mapToDouble(calls::range).toArray();
        Recorder.require(Arrays.equals(byIndex, byScan), "the index to give a scan's answers");

        Load scanned =
                Load.run(SCAN_SECONDS, step -> write.accept(indexed.writes() + step), SCANS_PER_SECOND, calls::range);
        recorder.record(writes.of(Part.SCAN), Unit.NANOSECONDS, scanned.latency(0.5));
    }

    /** What came of some seconds of steady writes on one thread and queries on another. */
    private record Load(long writes, double nanos, DoubleList latencies) {
        static Load run(int seconds, LongConsumer write, int queriesPerSecond, LongConsumer query) {
            long start = System.nanoTime();
            CompletableFuture<Long> writer = CompletableFuture.supplyAsync(
                    () -> pace(WRITES_PER_SECOND, seconds, write), task -> new Thread(task).start());
            DoubleList latencies = new DoubleArrayList(queriesPerSecond * seconds);
            pace(queriesPerSecond, seconds, call -> {
                long began = System.nanoTime();
                query.accept(call);
                latencies.add((double) (System.nanoTime() - began));
            });
            Load load = new Load(writer.join(), (double) (System.nanoTime() - start), latencies);
            latencies.unstableSort(null);
            return load;
        }

        double latency(double quantile) {
            return latencies.getDouble((int) (latencies.size() * quantile));
        }
    }

    /** Makes calls at a steady rate, catching up after a delay, and returns how many it made in the time. */
    private static long pace(int perSecond, int seconds, LongConsumer action) {
        long start = System.nanoTime();
        long calls = 0;
        for (long elapsed = 0; elapsed < seconds * SECOND; elapsed = System.nanoTime() - start) {
            long early = calls * SECOND / perSecond - elapsed;
            if (early > 0) {
                LockSupport.parkNanos(early);
            } else {
                action.accept(calls++);
            }
        }
        return calls;
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        for (int rows : sizes) {
            for (Writes writes : Writes.values()) {
                targets.atLeast(rows, writes.of(Part.RATE), 0.99 * WRITES_PER_SECOND);
                targets.atLeast(rows, writes.of(Part.INDEXED), 99);
                targets.costs(rows, writes.of(Part.P99), 0.1, writes.of(Part.SCAN));
                targets.costs(rows, writes.of(Part.P99), 0.1, writes.of(Part.IDLE_SCAN));
                targets.atMost(rows, writes.of(Part.CORE), 100.0 / 3);
            }
        }
    }
}
