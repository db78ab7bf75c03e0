package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.table.ChildJvm;
import io.colql.testing.ManualExecutor;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In a heap of 128 MB, work that is within all other limits gets an answer or a refusal, and never runs out of memory. */
@Tag("slow")
class SmallHeapTest {
    record Node(@PrimaryKey long id, long next) {}

    record Named(@PrimaryKey String name, String next) {}

    record Note(@PrimaryKey int id, @SortedIndex String text) {}

    /** G1 is the usual collector, and the one that wastes most on large arrays. */
    private static final List<String> OPTIONS =
            List.of("-Xmx128m", "-XX:-UseSerialGC", "-XX:+UseG1GC", ChildJvm.QUICK_START);

    private static final int ROWS = 100_000;

    enum Case {
        LONG_LISTS(SmallHeapTest::longLists),
        NESTED_LOOKUPS(SmallHeapTest::nestedLookups),
        MANY_AGGREGATES(SmallHeapTest::manyAggregates),
        SLOW_LISTENER(() -> slowListeners(1, 5_000, 1_500)),
        LOOKUPS_BY_TEXT(SmallHeapTest::lookupsByText),
        MANY_ROWS(SmallHeapTest::manyRows),
        SLOW_LISTENERS_OF_MANY_TABLES(() -> slowListeners(30, 300, 100)),
        MANY_SLOW_LISTENERS(SmallHeapTest::manySlowListeners);

        @SuppressWarnings("ImmutableEnumChecker")
        private final Runnable body;

        Case(Runnable body) {
            this.body = body;
        }
    }

    @Test
    void listsLookupsAggregatesAndASlowListenerFit() throws Exception {
        ChildJvm.run(SmallHeapTest.class, OPTIONS, "LONG_LISTS", "NESTED_LOOKUPS", "MANY_AGGREGATES", "SLOW_LISTENER");
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource(names = {"LOOKUPS_BY_TEXT", "MANY_ROWS", "SLOW_LISTENERS_OF_MANY_TABLES", "MANY_SLOW_LISTENERS"})
    void soDoTheirLargerKin(Case tried) throws Exception {
        ChildJvm.run(SmallHeapTest.class, OPTIONS, tried.name());
    }

    public static void main(String[] cases) {
        for (String name : cases) {
            Case.valueOf(name).body.run();
        }
    }

    private static void longLists() {
        List<Long> longs = generated(10_000_000, n -> 3L * n);

        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> Fixtures.tableOf("list(int64)", longs));
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> Fixtures.tableOf("set(int64)", longs));
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> nodes(10).where(col(Node::id).in(longs)).count());
        assertThat(nodes(10)
                        .where(col(Node::id).in(longs.subList(0, 1_000_000)))
                        .count())
                .isEqualTo(4);
    }

    private static void nestedLookups() {
        ColTable<Node> nodes = nodes(ROWS);
        NamedColumn reached = hops(nodes, "id");

        assertThat(nodes.where(reached.lt(200)).count()).isEqualTo(200);
        assertThat(nodes.query().max(reached)).contains(ROWS - 1L);
        assertThat(Fixtures.cells(nodes.query().limit(2).select(reached.as("v"))))
                .containsExactly(200L, 201L);
    }

    private static void lookupsByText() {
        ColTable<Named> nodes = ColTable.of(Named.class);
        nodes.insertMany(generated(ROWS, n -> new Named("n" + n, "n" + (n + 1) % ROWS)));

        assertThat(nodes.where(hops(nodes, "name").eq("n205")).list()).containsExactly(new Named("n5", "n6"));
    }

    private static NamedColumn hops(ColTable<?> nodes, String key) {
        NamedColumn reached = col(key);
        for (int hop = 0; hop < 200; hop++) {
            reached = lookup(reached, nodes, col("next"));
        }
        return reached;
    }

    private static void manyAggregates() {
        Query<Node> nodes = nodes(ROWS).query();
        List<Aggregate<Node, Long>> counts = generated(
                200, n -> Aggregate.<Node>count().where(col(Node::next).gt(n)));

        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> nodes.groupBy("id").aggregate(counts).list());
        assertThat(nodes.aggregate(counts).get(counts.get(199))).isEqualTo(ROWS - 200);
        assertThat(nodes.groupBy("id").aggregate(counts.subList(0, 20)).list()).hasSize(ROWS);
    }

    private static void manyRows() {
        Query<Node> nodes = nodes(10_000_000).query();
        var sums = generated(20, n -> Aggregate.sum(col(Node::next).plus(n)));

        assertRefused(ErrorCode.LIMIT_EXCEEDED, nodes::list);
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> nodes.countBy("id"));
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> nodes.aggregate(Aggregate.median("next")));
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> nodes.groupBy("id").aggregate(sums).limit(1).list());
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> nodes.aggregate(
                        generated(5_000, n -> Aggregate.sum(col(Node::next).plus(n)))));
        var tail = Aggregate.sum(col(Node::next)).where(col(Node::id).gte(1_999_999));
        Group<Node> last = nodes.where(col(Node::id).lt(2_000_000))
                .groupBy("id")
                .aggregate(tail)
                .having(tail.gt(0))
                .list()
                .get(0);
        assertThat(List.of(last.get("id"), last.get(tail))).containsExactly(1_999_999L, 2_000_000L);
        assertThat(nodes.stream().filter(node -> node.next() == 0)).hasSize(1);
    }

    /** Each table gets batches of 100 rows with 1 kB of new text, while its listener does not run. */
    private static void slowListeners(int tableCount, int rows, int batches) {
        ManualExecutor stalled = new ManualExecutor();
        List<ColTable<Note>> tables = new ArrayList<>();
        List<Boolean> resets = new ArrayList<>();
        long[] last = new long[tableCount];
        IntStream.range(0, tableCount).forEach(table -> {
            tables.add(ColTable.of(Note.class));
            tables.get(table).onChange(stalled, changes -> {
                if (last[table] == 0) {
                    resets.add(changes.isReset());
                }
                last[table] = changes.number();
            });
        });
        String filler = "x".repeat(1_000);
        for (int batch = 0; batch < batches; batch++) {
            int first = 100 * batch;
            tables.forEach(table ->
                    table.upsertMany(generated(100, n -> new Note((first + n) % rows, first + n + filler))));
        }
        stalled.runAll();

        assertThat(resets).hasSize(tableCount).containsOnly(true);
        assertThat(last).containsOnly(batches);
    }

    private static void manySlowListeners() {
        ManualExecutor stalled = new ManualExecutor();
        ColTable<Node> nodes = nodes(1);
        long[] last = new long[2_000];
        IntStream.range(0, last.length).forEach(n -> nodes.onChange(stalled, changes -> last[n] = changes.number()));
        for (long next = 1; next <= 5_000; next++) {
            nodes.updateByKey(0L, col(Node::next).to(next));
        }
        stalled.runAll();

        assertThat(last).containsOnly(5_001);
    }

    private static ColTable<Node> nodes(int count) {
        ColTable<Node> nodes = ColTable.of(Node.class);
        nodes.insertMany(generated(count, n -> new Node(n, (n + 1L) % count)));
        return nodes;
    }

    /** Returns a list that takes no memory itself. */
    private static <E> List<E> generated(int size, IntFunction<E> element) {
        return new AbstractList<>() {
            @Override
            public E get(int index) {
                return element.apply(index);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
