package io.colql.bench;

import java.util.List;
import java.util.stream.Stream;

/** ColQL alone on ever larger tables of orders. */
final class GrowthSuite implements Suite {
    /** Growth counts as linear while ten times the rows cost each row at most this much more. */
    private static final double LINEAR = 1.5;

    private static final List<Workload> BUILDS = List.of(
            OrderWorkloads.LOAD,
            OrderWorkloads.INDEX_UNIQUE,
            OrderWorkloads.INDEX_EQUALITY,
            OrderWorkloads.INDEX_SORTED);
    private static final List<Workload> BY_KEY =
            List.of(OrderWorkloads.LOOKUP, OrderWorkloads.EQUALITY, OrderWorkloads.RANGE, OrderWorkloads.UPDATE_ONE);

    @Override
    public String name() {
        return "growth";
    }

    @Override
    public String title(Options options) {
        return "Growth, with scanThreads(" + options.scanThreads() + ")";
    }

    @Override
    public List<Integer> sizes(Options options) {
        return options.rowsOr(1_000_000, 10_000_000, 100_000_000);
    }

    @Override
    public void measure(Recorder recorder) {
        OrderWorkloads orders = new OrderWorkloads(
                recorder, () -> new ColqlStore(recorder.options().scanThreads()));
        orders.load();
        orders.scans(null);
        orders.indexedReads(null);
        orders.updateOne();
        orders.drop();
        recorder.time(new OrderWorkloads(recorder, IrregularStore::new)
                .irregularWay(OrderWorkloads.LOOKUP, calls -> calls::lookup));
    }

    @Override
    public void judge(Targets targets, List<Integer> sizes) {
        if (sizes.size() < 2) {
            return;
        }
        Stream.concat(OrderWorkloads.SCANS.stream(), BUILDS.stream()).forEach(workload -> {
            for (int i = 1; i < sizes.size(); i++) {
                targets.grows(sizes.get(i - 1), sizes.get(i), workload, true, LINEAR);
            }
        });
        BY_KEY.forEach(workload -> targets.grows(sizes.get(0), sizes.get(sizes.size() - 1), workload, false, 3));
    }
}
