package io.colql.bench;

import io.colql.ColTable;
import io.colql.IndexingPolicy;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.LongStream;

/** What a rebuild costs, by index kind and by where it runs, and what a query pays while its index is dirty. */
final class RebuildSuite implements Suite {
    private static final Workload NO_INDEX = new Workload("after-large:plain", "Range query without an index");
    private static final Workload AFTER_LARGE = new Workload("after-large", "First range query after a 10% update");
    private static final Workload FRESH = new Workload("after-one:fresh", "Range query on a fresh index");
    private static final Workload AFTER_ONE = new Workload("after-one", "First range query after a one-row update");
    private static final int WARM_UP_ROWS = 2_000;
    private static final int WARM_UP_ROUNDS = 30_000;

    @Override
    public String name() {
        return "rebuild";
    }

    @Override
    public String title(Options options) {
        return "Index rebuilds; sort and validation times are summed over threads";
    }

    @Override
    public List<Integer> sizes(Options options) {
        return options.rowsOr(100_000, 1_000_000, 10_000_000);
    }

    @Override
    public void measure(Recorder recorder) {
        try (Rebuilds rebuilds = new Rebuilds()) {
            RebuildCase.all().forEach(rebuild -> rebuild.measure(recorder, rebuilds));
            if (recorder.wants(AFTER_LARGE, NO_INDEX)) {
                afterLargeUpdate(recorder, rebuilds);
            }
            if (recorder.wants(AFTER_ONE, FRESH)) {
                afterOneUpdate(recorder, rebuilds);
            }
        }
    }

    private static ColTable<Order> orders(Rebuilds rebuilds, int rows) {
        IndexingPolicy policy = IndexingPolicy.defaults();
        ColTable<Order> table = rebuilds.builder(Order.class, policy.mode())
                .indexing(rows == WARM_UP_ROWS ? policy.withBackgroundThresholdRows(0) : policy)
                .build();
        table.insertMany(Order.generate(rows));
        return table;
    }

    /** Two tables get the same update and then the same query, so that both meet equally cold caches. */
    private static void afterLargeUpdate(Recorder recorder, Rebuilds rebuilds) {
        int rows = recorder.rows();
        OrderCalls plain = new OrderCalls(new ColqlStore(orders(rebuilds, rows)), rows);
        OrderCalls indexed = new OrderCalls(new ColqlStore(orders(rebuilds, rows)), rows);
        indexed.store().createIndex(OrderIndex.SORTED);
        LongStream.range(0, 50).forEach(plain::range);
        recorder.repeat(15, shot -> {
            plain.reprice(shot);
            recorder.answer(NO_INDEX, recorder.clock(NO_INDEX, () -> plain.range(shot)));
            indexed.reprice(shot);
            rebuilds.skipPause();
            recorder.answer(AFTER_LARGE, recorder.clock(AFTER_LARGE, () -> indexed.range(shot)));
            indexed.store().settle();
        });
    }

    private static void afterOneUpdate(Recorder recorder, Rebuilds rebuilds) {
        // A large table allows too few rounds for the compiler to reach the code that patches and schedules.
        OrderCalls small = keyed(rebuilds, WARM_UP_ROWS);
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            round(small, rebuilds, round, (workload, query) -> query.getAsDouble());
        }
        OrderCalls calls = keyed(rebuilds, recorder.rows());
        recorder.repeat(1000, shot -> round(calls, rebuilds, shot, recorder::clock));
    }

    private static OrderCalls keyed(Rebuilds rebuilds, int rows) {
        OrderStore store = new ColqlStore(orders(rebuilds, rows));
        store.createIndex(OrderIndex.UNIQUE);
        store.createIndex(OrderIndex.SORTED);
        return new OrderCalls(store, rows);
    }

    private interface Timer {
        double time(Workload workload, DoubleSupplier query);
    }

    private static void round(OrderCalls calls, Rebuilds rebuilds, long round, Timer timer) {
        long call = round * 100;
        // The last round's rebuild has pushed everything out of the caches.
        LongStream.range(call + 2, call + 22).forEach(calls::range);
        timer.time(FRESH, () -> calls.range(call));
        calls.updateOne(round);
        rebuilds.skipPause();
        timer.time(AFTER_ONE, () -> calls.range(call + 1));
        calls.store().settle();
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        int rows = sizes.get(sizes.size() - 1);
        RebuildCase.all().forEach(rebuild -> rebuild.judge(targets, rows));
        targets.costs(rows, AFTER_LARGE, 1.5, NO_INDEX);
        targets.costs(rows, AFTER_ONE, 2, FRESH);
    }
}
