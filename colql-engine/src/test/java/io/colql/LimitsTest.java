package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.cell;
import static io.colql.Fixtures.ids;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import io.colql.Fixtures.Order;
import io.colql.internal.util.Limits;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Past a limit the refusal is clear, and below it large jobs work. The sizes are such that a quadratic algorithm would
 * take minutes, so the time limit only turns a hang into a failure.
 */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
    private static Schema.Builder columns(int count) {
        Schema.Builder schema = Schema.builder();
        for (int i = 0; i < count; i++) {
            schema.column("c" + i, i % 2 == 0 ? ColumnType.INT32 : ColumnType.STRING.nullable());
        }
        return schema;
    }

    @Test
    void aThousandColumnsWork() {
        Schema schema = columns(1000).build();
        ColTable<Row> table = ColTable.builder(schema).uniqueIndex("c0").build();
        List<Row> rows = IntStream.range(0, 100)
                .mapToObj(n -> {
                    Map<String, Object> values = new HashMap<>();
                    schema.columns().forEach((name, type) -> values.put(name, type.isNullable() ? name + n : n));
                    return Row.of(values);
                })
                .toList();
        List<Condition<Row>> everyCell = schema.names().stream()
                .map(name -> col(name).<Row>eq(rows.get(7).get(name)))
                .toList();
        List<Sort<Row>> everyColumn =
                schema.names().stream().map(name -> col(name).<Row>asc()).toList();

        table.insertMany(rows);
        table.upsertMany(rows);

        assertThat(table.query().orderBy(everyColumn).list()).isEqualTo(rows);
        assertThat(table.where(Condition.allOf(everyCell)).list()).containsExactly(rows.get(7));
        assertThat(table.query().groupBy(schema.names().toArray(String[]::new)).list())
                .hasSize(100);
    }

    @Test
    void theWidestTableCanBeOrderedAndGroupedByEveryColumn() {
        Schema schema = columns(Limits.COLUMNS).build();
        Map<String, Object> values = new HashMap<>();
        schema.columns().forEach((name, type) -> values.put(name, type.isNullable() ? null : 0));
        ColTable<Row> table = ColTable.builder(schema).build();
        table.insertMany(List.of(Row.of(values), Row.of(values)));
        Query<Row> ordered = table.query()
                .orderBy(schema.names().stream()
                        .map(name -> col(name).<Row>asc())
                        .toList());

        assertThat(ordered.list()).containsExactly(Row.of(values), Row.of(values));
        assertThat(ordered.first()).isPresent();
        assertThat(table.query().groupBy(schema.names().toArray(String[]::new)).list())
                .hasSize(1);
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> columns(Limits.COLUMNS + 1))
                .hasMessageContaining(Limits.COLUMNS + " columns");
    }

    @Test
    void aCellIsLimitedByItsLengthInUtf8() {
        String longest = "x".repeat(Limits.CELL_BYTES);
        ColTable<Row> table = tableOf("string", longest);

        assertThat(table.query().first().orElseThrow().getString("v").equals(longest))
                .isTrue();
        for (String tooLong : List.of(longest + "x", "é".repeat(Limits.CELL_BYTES / 2 + 1))) {
            assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> table.insert(cell(tooLong)))
                    .hasMessageContainingAll("'v'", String.valueOf(Limits.CELL_BYTES))
                    .message()
                    .hasSizeLessThan(300);
        }
        assertThat(table.size()).isEqualTo(1);
    }

    @Test
    void conditionsNestUpToTheLimit() {
        ColTable<Order> orders = Fixtures.orders();
        Condition<Order> nested = col(Order::id).eq(1);
        for (int depth = 0; depth < Limits.CONDITION_DEPTH; depth++) {
            nested = depth % 2 == 0
                    ? nested.and(col(Order::amount).gte(0))
                    : nested.or(col(Order::customerId).eq(30));
        }
        Condition<Order> deepest = nested;

        assertThat(ids(orders.where(deepest))).containsExactly(1L, 4L);
        assertThat(ids(orders.where(deepest.not()))).containsExactly(2L, 3L, 5L, 6L);
        assertThat(orders.where(deepest).explain().toString()).contains("customerId");
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> deepest.and(Condition.always()))
                .hasMessageContaining(String.valueOf(Limits.CONDITION_DEPTH));
    }

    @Test
    void aConditionThatDoublesIsStoppedAtTheLimit() {
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> {
                    Condition<Row> condition = col("v").eq(1);
                    for (int i = 0; i < 64; i++) {
                        condition = condition.or(condition);
                    }
                })
                .hasMessageContaining(Limits.CONDITION_WIDTH + " comparisons");
    }

    @ParameterizedTest
    @ValueSource(strings = {"int64", "string"})
    void longListsAndChainsWork(String type) {
        IntFunction<Object> key = n -> type.equals("string") ? "k" + n : (Object) (n * 1_000_003L);
        ColTable<Row> table =
                tableOf(type, IntStream.range(0, 30_000).mapToObj(key).toArray());
        List<Object> million =
                IntStream.range(0, 1_000_000).mapToObj(n -> key.apply(2 * n)).toList();
        Condition<Row> chain = col("v").eq(key.apply(0));
        for (int n = 1; n < 10_000; n++) {
            chain = n % 2 == 0
                    ? chain.or(col("v").eq(key.apply(3 * n)))
                    : col("v").<Row>eq(key.apply(3 * n)).or(chain);
        }

        Query<Row> even = table.where(col("v").in(million));

        assertThat(even.count()).isEqualTo(15_000);
        assertThat(table.where(chain).count()).isEqualTo(10_000);
        assertThat(table.where(chain.not()).count()).isEqualTo(20_000);

        table.createIndex("v");
        table.createUniqueIndex("v");
        assertThat(even.count()).isEqualTo(15_000);
        assertThat(table.where(chain).count()).isEqualTo(10_000);
    }

    @Test
    void tenThousandPairsOfColumnsChainedWithOrWork() {
        ColTable<Order> orders = ColTable.of(Order.class);
        orders.replaceAll(LongStream.range(0, 20_000)
                .mapToObj(id -> Order.of(id).withAmount((double) (id % 2)))
                .toList());
        Condition<Order> chain = Condition.anyOf();
        for (int id = 0; id < 10_000; id++) {
            chain = chain.or(col(Order::id).eq(id).and(col(Order::amount).eq(1)));
        }

        assertThat(orders.where(chain).count()).isEqualTo(5000);
    }

    @Test
    void aChainOfTextMatchesTakesNoMemoryPerMatchAndValue() {
        int values = 5000;
        ColTable<Row> table = tableOf(
                "string",
                IntStream.range(0, 2 * values).mapToObj(n -> "k" + n % values).toArray());
        List<Condition<Row>> matches = IntStream.range(0, 2000)
                .mapToObj(n -> col("v").<Row>eqIgnoreCase("K" + 2 * n))
                .toList();
        Query<Row> query = table.where(Condition.anyOf(matches));
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);

        long before = threads.getCurrentThreadAllocatedBytes();
        long count = query.count();
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(count).isEqualTo(4000);
        assertThat(allocated).isLessThan(matches.size() * (long) values / 4);
    }

    static Stream<Arguments> collidingKeys() {
        IntFunction<Object> sameStringHash = n -> IntStream.range(0, 17)
                .mapToObj(bit -> (n >> bit & 1) == 0 ? "Aa" : "BB")
                .collect(Collectors.joining());
        // These land in one slot of a table that multiplies by the golden ratio, as fastutil's do.
        long inverse = BigInteger.valueOf(0x9E3779B97F4A7C15L)
                .modInverse(BigInteger.ONE.shiftLeft(64))
                .longValue();
        return Stream.of(
                arguments("string", sameStringHash),
                arguments("int64", (IntFunction<Object>) n -> (long) n << 32 | n),
                arguments("int64", (IntFunction<Object>) n -> (long) n << 44),
                arguments("int64", (IntFunction<Object>) n -> ((long) n << 32 | n) * inverse),
                arguments("uuid", (IntFunction<Object>) n -> new UUID(n, n)));
    }

    @ParameterizedTest(name = "[{index}] {0}")
    @MethodSource("collidingKeys")
    void keysThatCollideInANaiveHashWork(String type, IntFunction<Object> key) {
        List<Object> keys = IntStream.range(0, 1 << 17).mapToObj(key).toList();
        ColTable<Row> table = tableOf(type);
        table.createUniqueIndex("v");

        table.upsertMany(keys.stream().map(Fixtures::cell).toList());

        assertThat(table.findBy("v", keys.get(77))).contains(cell(keys.get(77)));
        assertThat(table.where(col("v").in(keys)).count()).isEqualTo(keys.size());
        assertThat(table.query().countDistinct("v")).isEqualTo(keys.size());
        assertThat(table.query().groupBy("v").offset(keys.size() - 1).list()).hasSize(1);
    }

    @Test
    void aLongPatternIsFoundInLinearTime() {
        String run = "a".repeat(1_000_000);
        String pattern = run + "b" + run.substring(500_000);
        ColTable<Row> table = tableOf("string", run.repeat(8), run + pattern + run, "short");

        for (Condition<Row> has : List.<Condition<Row>>of(
                col("v").contains(pattern), col("v").containsIgnoreCase(pattern.toUpperCase(Locale.ROOT)))) {
            assertThat(table.where(has).count()).isEqualTo(1);
            assertThat(table.where(has.not()).count()).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"set(string)", "list(string)"})
    void manyElementsAreLookedForInOnePass(String type) {
        List<String> tags = IntStream.range(0, 200_000).mapToObj(n -> "t" + n).toList();
        List<String> allButOne = new ArrayList<>(tags);
        allButOne.set(199_999, "t0");
        ColTable<Row> table = tableOf(type, tags, allButOne, List.of("other"));
        List<Condition<Row>> has =
                tags.stream().map(tag -> col("v").<Row>has(tag)).toList();

        assertThat(table.where(Condition.allOf(has)).count()).isEqualTo(1);
        assertThat(table.where(Condition.allOf(has).not()).count()).isEqualTo(2);
        assertThat(table.where(Condition.anyOf(has).not()).count()).isEqualTo(1);
        assertThat(table.where(col("v").hasAll(tags)).count()).isEqualTo(1);
        table.createIndex("v");
        table.rebuildIndexes();
        assertThat(table.where(col("v").hasAll(tags)).count()).isEqualTo(1);
        assertThat(table.where(col("v").hasAny(tags)).count()).isEqualTo(2);
    }
}
