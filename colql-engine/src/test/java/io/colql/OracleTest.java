package io.colql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColumnType.Kind;
import io.colql.internal.table.Invariants;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random writes and queries on a random schema against H2, on a table with indexes and one without. A failure
 * names its seed, which {@code -Dcolql.seed=N} replays; {@code -Dcolql.seeds=N} sets how many the long form tries.
 */
@Tag("edges")
@Tag("slow")
class OracleTest {
    private static final int[] SIZES = {
        0, 4095, 1, 63, 64, 4096, 65, 127, 129, 300, 4097, 1100, 200, 500, 30, 700, 128, 2048, 2880
    };
    private static final int LONG_FORM_SIZE = 3 * 4096 + 1;

    private static final Map<String, Integer> PATHS = new TreeMap<>();

    /** A generator that stopped reaching the indexes would agree with H2 and prove little. */
    @AfterAll
    static void everyWayOfFindingRowsWasTried() {
        if (Long.getLong("colql.seed") == null) {
            assertThat(PATHS)
                    .containsKeys(
                            "INDEX INDEX_SELECTED",
                            "INDEX INDEX_ORDER",
                            "PATCHED INDEX_NOT_FRESH",
                            "FULL INDEX_NOT_FRESH",
                            "unique over several",
                            "equality over several",
                            "sorted over several",
                            "ignoring case",
                            "by element");
        }
    }

    private static void count(QueryInfo info) {
        List<String> paths = new ArrayList<>(List.of(info.scanType() + " " + info.reasonCode()));
        String index = info.scanType() == ScanType.FULL ? null : info.selectedIndex();
        if (index != null && index.contains("+")) {
            paths.add(index.substring(0, index.indexOf(':')) + " over several");
        }
        if (index != null && index.contains("lower(")) {
            paths.add("ignoring case");
        }
        if (index != null
                && info.predicates().size() == 1
                && info.predicates().get(0).contains(" has ")) {
            paths.add("by element");
        }
        paths.forEach(path -> PATHS.merge(path, 1, Integer::sum));
    }

    static LongStream seeds() {
        Long seed = Long.getLong("colql.seed");
        return seed != null ? LongStream.of(seed) : LongStream.range(0, SIZES.length);
    }

    static LongStream manySeeds() {
        return LongStream.range(0, Long.getLong("colql.seeds", 100)).map(n -> SIZES.length + n);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void agreesWithH2(long seed) throws SQLException {
        List<RandomColumn> columns = new ArrayList<>();
        Dice dice = new Dice(seed);
        columns.add(RandomColumn.key(dice));
        for (int i = 0; i < seed % 3; i++) {
            Kind kind =
                    dice.of(Kind.STRING, Kind.DICTIONARY, Kind.BOOLEAN, Kind.INT64, Kind.OFFSET_DATETIME, Kind.UUID);
            columns.add(RandomColumn.keyPart("k" + i, RandomColumn.typeOf(kind, dice), dice));
        }
        List<RandomColumn> key = List.copyOf(columns);
        for (int i = 0, count = 2 + dice.below(4); i < count; i++) {
            // The first two follow the seed, so that a short run of seeds has every type.
            int kind = i < 2 ? Math.floorMod(seed + 7L * i, Kind.values().length) : dice.below(Kind.values().length);
            columns.add(RandomColumn.of("c" + i, Kind.values()[kind], dice));
        }
        int size = seed % 50 == 49 ? LONG_FORM_SIZE : SIZES[Math.floorMod(seed + seed / SIZES.length, SIZES.length)];
        if (size > 2000) {
            // Only a dense page reaches the kernels that read its words and its nulls where they lie.
            columns.add(RandomColumn.of(
                    "n", RandomColumn.typeOf(dice.of(Kind.FLOAT64, Kind.FLOAT32, Kind.INT64), dice), 15, dice));
        }
        try (Oracle oracle = new Oracle(columns, key)) {
            int quickRounds = size > 2000 ? 8 : 25;
            new Run(columns, key, oracle, dice, size).play(seed < SIZES.length ? quickRounds : 80);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("seed " + seed + ", " + size + " rows of " + columns + ": " + e.getMessage(), e);
        }
    }

    @Tag("long")
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("manySeeds")
    void agreesWithH2OnManySeeds(long seed) throws SQLException {
        agreesWithH2(seed);
    }

    private static final class Run {
        private final List<RandomColumn> columns;
        private final String keyName;
        private final List<List<RandomColumn>> composites = new ArrayList<>();
        private final Oracle oracle;
        private final Dice dice;
        private final RandomReads reads;
        private final RandomWrites writes;
        private final ManualExecutor executor = new ManualExecutor();
        private final ManualClock clock = new ManualClock();
        private final ColTable<Row> plain;
        private final ColTable<Row> indexed;
        private final List<Runnable> snapshotChecks = new ArrayList<>();

        Run(List<RandomColumn> columns, List<RandomColumn> key, Oracle oracle, Dice dice, int size) {
            this.columns = columns;
            this.oracle = oracle;
            this.dice = dice;
            this.reads = new RandomReads(columns, oracle, dice);
            this.writes = new RandomWrites(columns, key, oracle, dice, size);
            Schema.Builder schema = Schema.builder();
            columns.forEach(column -> schema.column(column.name, column.type));
            this.plain = ColTable.builder(schema.build()).scanThreads(1).build();
            this.keyName = key.stream().map(column -> column.name).collect(joining("+"));
            ColTable.Builder<Row> builder = ColTable.builder(schema.build());
            boolean declared = !key.get(0).type.isNullable() && dice.percent(60);
            this.indexed = (declared ? builder.key(keyName) : builder.uniqueIndex(keyName))
                    .indexing(IndexingPolicy.defaults()
                            .withMode(dice.of(IndexingPolicy.Mode.values()))
                            .withBackgroundThresholdRows(dice.of(0, 0, 100_000)))
                    .executor(executor, dice.of(1, 3))
                    .clock(clock)
                    .scanThreads(3)
                    .onQuery(OracleTest::count)
                    .build();
            composites.add(key);
            write(writes.insert(size), false);
            for (int i = 0; i < 4 * columns.size(); i++) {
                changeIndex(true);
            }
        }

        void play(int rounds) {
            for (int round = 0; round < rounds; round++) {
                if (round % 10 == 0) {
                    readOldViewsWhileAppending();
                }
                for (int i = 0; i < 4; i++) {
                    read(reads.next());
                    runBackground();
                }
                switch (dice.below(10)) {
                    case 0, 1 -> transaction();
                    case 2, 3, 4, 5 -> write(writes.nextKeyed(), true);
                    default -> write(writes.next(), false);
                }
                columns.forEach(column -> reads.probes(column).forEach(this::read));
                read(reads.probeAlong(dice.among(composites)));
                read(reads.probeAlong(dice.among(composites)));
                runBackground();
            }
            read(reads.everything());
            snapshotChecks.forEach(Runnable::run);
            Invariants.check(indexed);
            executor.runAll();
            Invariants.check(indexed);
            Invariants.check(plain);
            assertThat(indexed.diagnostics().indexes()).allMatch(index -> index.failureCount() == 0, "never failed");
        }

        private void read(Step<TableView<Row>> step) {
            // Equal, not near: floating sums must not depend on indexes or threads.
            assertThat(step.verify(indexed)).as(step.description()).isEqualTo(step.verify(plain));
            if (dice.percent(10)) {
                TableView<Row> snapshot = indexed.snapshot();
                snapshotChecks.add(() -> step.verify(snapshot));
            }
        }

        /** A writer appends in place, past the rows that a view knows of, and a rollback leaves that behind. */
        private void readOldViewsWhileAppending() {
            if (dice.percent(60)) {
                restore();
            }
            List<Step<TableView<Row>>> steps = new ArrayList<>(dice.times(2, reads::next));
            steps.add(reads.everything());
            columns.forEach(column -> steps.addAll(reads.ofWholeColumn(column)));
            Step<MutableTable<Row>> append = writes.insert(dice.of(1, 70, 130));
            boolean rollsBack = dice.percent(50);
            oracle.execute(rollsBack ? "rollback" : "commit");
            onBoth(
                    table -> {
                        TableView<Row> old = table.snapshot();
                        Runnable check = () -> steps.forEach(step -> step.verify(old));
                        transaction(List.of(append::verify, transaction -> check.run()), rollsBack, false)
                                .verify(table);
                        check.run();
                        if (rollsBack) {
                            steps.forEach(step -> step.verify(table));
                        }
                        snapshotChecks.add(check);
                    },
                    false);
        }

        private void restore() {
            ByteArrayOutputStream saved = new ByteArrayOutputStream();
            dice.of(plain, indexed).writeTo(saved);
            onBoth(table -> table.restore(new ByteArrayInputStream(saved.toByteArray())), false);
        }

        private void write(Step<MutableTable<Row>> step, boolean keyed) {
            oracle.execute(step.fails() ? "rollback" : "commit");
            onBoth(step::verify, keyed);
        }

        private void transaction() {
            List<Consumer<Transaction<Row>>> script = new ArrayList<>();
            boolean doomed = false;
            for (int i = dice.of(1, 2, 4); i > 0 && !doomed; i--) {
                Step<MutableTable<Row>> write = dice.percent(50) ? writes.next() : writes.nextKeyed();
                script.add(write::verify);
                doomed = write.fails();
                if (!doomed) {
                    Step<TableView<Row>> read = reads.next();
                    script.add(read::verify);
                    doomed = read.fails();
                    script.add(transaction -> executor.runNext());
                }
            }
            boolean aborts = !doomed && dice.percent(25);
            oracle.execute(doomed || aborts ? "rollback" : "commit");
            onBoth(transaction(script, aborts, doomed)::verify, true);
        }

        private static Step<ColTable<Row>> transaction(
                List<Consumer<Transaction<Row>>> script, boolean aborts, boolean doomed) {
            RuntimeException abort = aborts ? new IllegalStateException("abort") : null;
            return new Step<>(
                    "transaction",
                    table -> table.writeAndGet(transaction -> {
                        script.forEach(part -> part.accept(transaction));
                        if (abort != null) {
                            throw abort;
                        }
                        return null;
                    }),
                    doomed ? ErrorCode.TRANSACTION_FAILED : abort);
        }

        /** The plain table has its unique index only while a write needs it. */
        private void onBoth(Consumer<ColTable<Row>> write, boolean keyed) {
            write.accept(indexed);
            if (keyed) {
                plain.createUniqueIndex(keyName);
            }
            write.accept(plain);
            plain.dropUniqueIndex(keyName);
        }

        private void runBackground() {
            clock.advance(Duration.ofSeconds(1));
            switch (dice.below(60)) {
                case 0 -> indexed.rebuildIndexes();
                case 1, 2 -> changeIndex(dice.percent(70));
                case 59 -> restore();
                case 3, 4, 5 -> indexed.requestRebuild();
                case 6, 7, 8, 9 -> executor.runAll();
                default -> dice.times(dice.below(3), executor::runNext);
            }
        }

        private void changeIndex(boolean create) {
            List<RandomColumn> parts = dice.times(dice.of(1, 1, 1, 2, 3), () -> dice.among(columns)).stream()
                    .distinct()
                    .toList();
            IndexKind kind = dice.percent(60) && parts.get(0).isOrdered() ? IndexKind.SORTED : IndexKind.EQUALITY;
            if (parts.size() == 1
                    ? !parts.get(0).type.supports(kind)
                    : !parts.stream().allMatch(RandomColumn::isOrdered)) {
                return;
            }
            String name = parts.stream()
                    .map(part -> kind == IndexKind.SORTED && part.type.kind() == Kind.STRING && dice.percent(50)
                            ? "lower(" + part.name + ")"
                            : part.name)
                    .collect(joining("+"));
            if (create && parts.size() > 1) {
                composites.add(parts);
            }
            if (kind == IndexKind.SORTED) {
                if (create) {
                    indexed.createSortedIndex(name);
                } else {
                    indexed.dropSortedIndex(name);
                }
            } else if (create) {
                indexed.createIndex(name);
            } else {
                indexed.dropIndex(name);
            }
        }
    }
}
