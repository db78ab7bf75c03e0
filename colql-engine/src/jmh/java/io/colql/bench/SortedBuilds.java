package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.ReadQuery;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Times the build of a sorted index on one column of doubles, for keys of several shapes. */
final class SortedBuilds {
    static final Workload RADIX_SORT = Keys.UNIFORM.workload().variant("fastutil", "fastutil's indirect radix sort");
    static final Workload ONE_THREAD = Keys.UNIFORM.workload().variant("1", "one thread");

    /** An answer is the sum of this many of the smallest keys, read in order. */
    private static final int SMALLEST = 1000;

    enum Keys {
        UNIFORM,
        SKEWED,
        CONSTANT,
        SORTED;

        double key(int row) {
            return switch (this) {
                case UNIFORM -> Order.amountOf(row);
                // A Pareto tail: nine keys in ten are under 10, and the largest is about the number of rows.
                case SKEWED -> 1 / (1 - Generated.fraction(1, row));
                case CONSTANT -> 42;
                case SORTED -> row * 0.25;
            };
        }

        Workload workload() {
            String name = name().toLowerCase(Locale.ROOT);
            return new Workload("sort-" + name, "Sorted build, " + name + " keys");
        }
    }

    record Keyed(double key) {}

    private final Recorder recorder;

    SortedBuilds(Recorder recorder) {
        this.recorder = recorder;
    }

    void colql() {
        try (Rebuilds rebuilds = new Rebuilds()) {
            for (Keys keys : Keys.values()) {
                if (recorder.wants(keys.workload())) {
                    recorder.repeatInTurns(
                            keys.workload(), shot -> build(keys, keys.workload(), rebuilds, rebuilds::runOnWorkers));
                }
            }
            if (recorder.wants(ONE_THREAD)) {
                recorder.repeatInTurns(
                        ONE_THREAD, shot -> build(Keys.UNIFORM, ONE_THREAD, rebuilds, ColTable::rebuildIndexes));
            }
        }
    }

    /** A bulk load leaves the index without a build, so the rebuild that follows sorts every row. */
    private void build(Keys keys, Workload workload, Rebuilds rebuilds, Consumer<ColTable<?>> rebuild) {
        ColTable<Keyed> table = rebuilds.builder(Keyed.class, IndexingPolicy.Mode.BACKGROUND)
                .sortedIndex("key")
                .build();
        table.insertMany(Generated.list(recorder.rows(), row -> new Keyed(keys.key(row))));
        Recorder.require(
                table.diagnostics().indexes().get(0).pendingRows() == recorder.rows(), "every row to be unsorted");
        recorder.clockRun(workload, () -> rebuild.accept(table));
        ReadQuery<Keyed> smallest = table.query().orderBy(col(Keyed::key)).limit(SMALLEST);
        Recorder.require(table.diagnostics().indexes().get(0).state() == IndexState.FRESH, "a fresh index");
        recorder.answer(
                workload, smallest.list().stream().mapToDouble(Keyed::key).sum());
    }

    void duckDb() {
        for (Keys keys : Keys.values()) {
            Workload workload = keys.workload();
            if (recorder.wants(workload)) {
                try (DuckDb database = new DuckDb()) {
                    database.execute("CREATE TABLE keys (k DOUBLE NOT NULL)");
                    database.append("keys", recorder.rows(), (appender, row) -> appender.append(keys.key(row)));
                    recorder.repeatInTurns(workload, shot -> {
                        database.execute("DROP INDEX IF EXISTS by_key");
                        recorder.clockRun(workload, () -> database.execute("CREATE INDEX by_key ON keys (k)"));
                    });
                    recorder.answer(
                            workload,
                            database.number("SELECT sum(k) FROM (FROM keys ORDER BY k LIMIT " + SMALLEST + ")"));
                }
            }
        }
    }

    void fastutil() {
        if (recorder.wants(RADIX_SORT)) {
            double[] keys = IntStream.range(0, recorder.rows())
                    .mapToDouble(Keys.UNIFORM::key)
                    .toArray();
            recorder.repeatInTurns(RADIX_SORT, shot -> {
                int[] order = IntStream.range(0, keys.length).toArray();
                recorder.clockRun(RADIX_SORT, () -> DoubleArrays.radixSortIndirect(order, keys, false));
                recorder.answer(
                        RADIX_SORT,
                        Arrays.stream(order, 0, SMALLEST)
                                .mapToDouble(row -> keys[row])
                                .sum());
            });
        }
    }
}
