package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.storage.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages with many matches are totalled by kernels of their own, whose plain twin is a loop over the rows. */
@Tag("edges")
class GroupKernelsTest {
    record Sale(int key, double price, double change, float weight, int units, long cents, int draw) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 11, 50, 200, 245, 255, 300})
    void totalsAreThoseOfALoopToTheLastBit(int keys) {
        List<Sale> sales = salesOf(keys);
        ColTable<Sale> table = ColTable.of(Sale.class);
        table.insertMany(sales);

        for (int percent : new int[] {100, 99, 50, 20, 5}) {
            Query<Sale> query = table.where(col(Sale::draw).lt(percent));
            List<Sale> matches =
                    sales.stream().filter(sale -> sale.draw() < percent).toList();
            assertTotals(query, matches);
            assertGroups(query, matches);
        }
    }

    /** A standard deviation has no kernel for whole pages, so asking for one sends the others row by row too. */
    @ParameterizedTest
    @ValueSource(ints = {100, 99, 50, 5})
    void aHandfulOfGroupsHasTheSameTotalsByLanes(int percent) {
        record Line(boolean flag, int kind, Integer units, double price, int draw) {}
        SplittableRandom random = new SplittableRandom(percent);
        ColTable<Line> table = ColTable.of(Line.class);
        for (int row = 0; row < 6 * Layout.PAGE_ROWS; row++) {
            Integer units = random.nextInt(9) == 0 ? null : random.nextInt(-5, 900);
            int kind = row / Layout.PAGE_ROWS + random.nextInt(3);
            table.insert(new Line(random.nextInt(4) == 0, kind, units, random.nextDouble(-1, 9), random.nextInt(100)));
        }
        List<Aggregate<Line, ?>> figures = List.of(
                Aggregate.sum("price"),
                Aggregate.avg("units"),
                Aggregate.sum(col("kind").times(col("draw"))),
                Aggregate.count());
        GroupQuery<Line> groups =
                table.where(col("draw").lt(percent)).groupBy("flag", "kind").aggregate(figures);
        Function<Group<Line>, Object> results =
                group -> List.of(group.key(), figures.stream().map(group::get).toList());

        assertThat(groups.list().stream().map(results).toList())
                .isEqualTo(groups.aggregate(Aggregate.stddev("price")).list().stream()
                        .map(results)
                        .toList())
                .isNotEmpty();
    }

    /** The rows that the filter drops overflow in one page, and another page has deleted rows. */
    @ParameterizedTest
    @ValueSource(ints = {2, 8, 9, 100})
    void computedValuesHaveTheSumsOfALoop(int keys) {
        List<Sale> sales = new ArrayList<>(salesOf(keys));
        sales.set(5, new Sale(-7, 0, 0, 0, 9, Long.MAX_VALUE, 99));
        ColTable<Sale> table = ColTable.of(Sale.class);
        table.insertMany(sales);
        Sale deleted = sales.remove(Layout.PAGE_ROWS + 9);
        table.where(col(Sale::cents).eq(deleted.cents())).delete();
        Aggregate<Sale, ?> value = Aggregate.sum(col("cents").times(col("draw").minus(col("units"))));

        List<Group<Sale>> groups = table.where(col(Sale::draw).lt(90))
                .groupBy(col(Sale::key))
                .aggregate(Aggregate.sum("units"), value)
                .list();

        assertThat(groups.stream()
                        .collect(Collectors.toMap(group -> group.get("key"), group -> (Object) group.get(value))))
                .isEqualTo(sales.stream()
                        .filter(sale -> sale.draw() < 90)
                        .collect(Collectors.groupingBy(
                                Sale::key,
                                Collectors.summingLong(sale -> sale.cents() * (sale.draw() - sale.units())))));
    }

    /** The first key is null in a whole page, and the values have nulls over cells that an update left behind. */
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 60, 63, 200})
    void severalKeysAndNullsHaveTheTotalsOfALoop(int kinds) {
        record Line(Integer zone, Integer kind, Integer units, Long cents, Double price, int draw) {}
        SplittableRandom random = new SplittableRandom(kinds);
        ColTable<Line> table = ColTable.of(Line.class);
        table.insertMany(IntStream.range(0, 4 * Layout.PAGE_ROWS - 3)
                .mapToObj(row -> new Line(
                        Layout.pageOf(row) == 1 || random.nextInt(9) == 0 ? null : random.nextInt(-1, 2),
                        Layout.pageOf(row) + random.nextInt(kinds),
                        random.nextInt(3, 90),
                        random.nextLong(1L << 40),
                        random.nextDouble(9),
                        random.nextInt(100)))
                .toList());
        table.where(col("draw").between(10, 19))
                .update(line -> new Line(line.zone(), line.kind(), null, null, null, line.draw()));
        Aggregate<Line, ?> units = Aggregate.avg("units");
        Aggregate<Line, ?> cents = Aggregate.sum("cents");
        Aggregate<Line, ?> price = Aggregate.avg("price");

        for (int percent : new int[] {100, 70}) {
            Query<Line> query = table.where(col("draw").lt(percent));
            Map<List<Integer>, List<Line>> expected = query.stream()
                    .collect(Collectors.groupingBy(
                            line -> Arrays.asList(line.zone(), line.kind()), LinkedHashMap::new, Collectors.toList()));
            List<Group<Line>> groups =
                    query.groupBy("zone", "kind").aggregate(units, cents, price).list();
            assertThat(groups.stream()
                            .map(group -> Arrays.asList(group.get("zone"), group.get("kind")))
                            .toList())
                    .isEqualTo(List.copyOf(expected.keySet()));
            for (Group<Line> group : groups) {
                List<Line> rows = expected.get(Arrays.asList(group.get("zone"), group.get("kind")));
                List<Line> valued =
                        rows.stream().filter(line -> line.units() != null).toList();
                double prices = valued.stream().map(Line::price).reduce(0.0, Double::sum);
                assertThat(List.<Object>of(group.count(), group.get(units), group.get(cents), group.get(price)))
                        .containsExactly(
                                (long) rows.size(),
                                valued.stream().mapToInt(Line::units).average(),
                                valued.stream().mapToLong(Line::cents).sum(),
                                valued.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(prices / valued.size()));
            }
        }
    }

    private static void assertTotals(Query<Sale> query, List<Sale> rows) {
        assertThat(query.sum(col(Sale::price)))
                .isEqualTo(rows.stream().map(Sale::price).reduce(0.0, Double::sum));
        assertThat(query.sum(col(Sale::change)))
                .isEqualTo(rows.stream().map(Sale::change).reduce(0.0, Double::sum));
        assertThat(query.sum(col(Sale::weight)))
                .isEqualTo(rows.stream().mapToDouble(Sale::weight).reduce(0, Double::sum));
        assertThat(query.sum(col(Sale::units)))
                .isEqualTo(rows.stream().mapToLong(Sale::units).sum());
        assertThat(query.sum(col(Sale::cents)))
                .isEqualTo(rows.stream().mapToLong(Sale::cents).sum());
        assertThat(query.min(col(Sale::change)))
                .isEqualTo(rows.stream().map(Sale::change).min(Double::compare));
        assertThat(query.max(col(Sale::cents)))
                .isEqualTo(rows.stream().map(Sale::cents).max(Long::compare));
    }

    private static void assertGroups(Query<Sale> query, List<Sale> sales) {
        Map<Integer, List<Sale>> expected =
                sales.stream().collect(Collectors.groupingBy(Sale::key, LinkedHashMap::new, Collectors.toList()));
        Aggregate<Sale, Double> price = Aggregate.sum(col(Sale::price));
        Aggregate<Sale, Double> change = Aggregate.sum(col(Sale::change));
        Aggregate<Sale, Double> weight = Aggregate.sum(col(Sale::weight));
        Aggregate<Sale, Long> units = Aggregate.sum(col(Sale::units));
        Aggregate<Sale, Long> cents = Aggregate.sum(col(Sale::cents));

        for (var first : List.of(price, units)) {
            List<Group<Sale>> groups = query.groupBy(col(Sale::key))
                    .aggregate(first, change, weight, cents, first.equals(price) ? units : price)
                    .list();

            assertThat(groups).map(group -> group.get(col(Sale::key))).containsExactlyElementsOf(expected.keySet());
            for (Group<Sale> group : groups) {
                List<Sale> rows = expected.get(group.get(col(Sale::key)));
                assertThat(group.count()).isEqualTo(rows.size());
                assertThat(group.get(price))
                        .isEqualTo(rows.stream().map(Sale::price).reduce(0.0, Double::sum));
                assertThat(group.get(change))
                        .isEqualTo(rows.stream().map(Sale::change).reduce(0.0, Double::sum));
                assertThat(group.get(weight))
                        .isEqualTo(rows.stream().mapToDouble(Sale::weight).reduce(0, Double::sum));
                assertThat(group.get(units))
                        .isEqualTo(rows.stream().mapToLong(Sale::units).sum());
                assertThat(group.get(cents))
                        .isEqualTo(rows.stream().mapToLong(Sale::cents).sum());
            }
        }
        assertThat(query.countBy(col(Sale::key)))
                .isEqualTo(sales.stream().collect(Collectors.groupingBy(Sale::key, Collectors.counting())));
    }

    /** One segment's rows, so that the order of a sum is theirs. A key within the others' span first comes late. */
    private static List<Sale> salesOf(int keys) {
        SplittableRandom random = new SplittableRandom(keys);
        List<Sale> sales = new ArrayList<>();
        for (int row = 0; row < 4 * Layout.PAGE_ROWS - 3; row++) {
            int key = random.nextInt(Math.min(keys, Layout.PAGE_ROWS));
            sales.add(new Sale(
                    (key == 1 && row < 2 * Layout.PAGE_ROWS ? 0 : key) - 7,
                    random.nextDouble(1000),
                    random.nextDouble(-5, 5),
                    (float) random.nextDouble(-1, 9),
                    random.nextInt(-3, 100),
                    random.nextLong(-1L << 44, 1L << 44),
                    random.nextInt(100)));
        }
        return sales;
    }
}
