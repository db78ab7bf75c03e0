package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.colql.internal.storage.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The same groups are spelled by a narrow key, a sparse one and several, which sends them down each way of grouping.
 * All must give what a loop over the rows does, on any number of threads, and floating sums to the last bit.
 */
@Tag("edges")
class GroupingPathsTest {
    record Fact(int id, Integer narrow, Long sparse, long wide, String text, Double real, Long whole, int draw) {}

    private static final int SEGMENT_ROWS = Layout.SEGMENT_PAGES * Layout.PAGE_ROWS;
    private static final boolean TINY = Layout.PAGE_ROWS < Layout.FULL_PAGE_ROWS;
    private static final int ROWS = TINY ? 3000 : SEGMENT_ROWS + 20_000;

    private static final Aggregate<Fact, Double> SUM = Aggregate.sum(col(Fact::real));
    private static final Aggregate<Fact, Long> WHOLE_SUM = Aggregate.sum(col(Fact::whole));
    private static final Aggregate<Fact, Long> FEW =
            Aggregate.<Fact>count().where(col(Fact::draw).lt(10));
    private static final Aggregate<Fact, OptionalDouble> MEDIAN = Aggregate.median(col(Fact::whole));
    private static final Aggregate<Fact, OptionalDouble> SPREAD = Aggregate.stddev(col(Fact::real));
    private static final Aggregate<Fact, Long> DRAWS = Aggregate.countDistinct(col(Fact::draw));
    private static final Aggregate<Fact, Long> WHOLES = Aggregate.countDistinct(col(Fact::whole));
    private static final List<Aggregate<Fact, ?>> ALL = List.of(
            SUM,
            WHOLE_SUM,
            FEW,
            MEDIAN,
            SPREAD,
            DRAWS,
            WHOLES,
            Aggregate.avg(col(Fact::whole)),
            Aggregate.min(col(Fact::text)),
            Aggregate.max(col(Fact::real)),
            Aggregate.correlation(col(Fact::real), col(Fact::draw)));

    static IntStream groupCounts() {
        return TINY ? IntStream.of(1, 5, 40, 290, 2000) : IntStream.of(7, 25_000);
    }

    @ParameterizedTest
    @MethodSource("groupCounts")
    void everyPathGivesWhatALoopDoes(int groups) {
        List<Fact> facts = factsOf(groups);
        ColTable<Fact> serial = ColTable.builder(Fact.class).scanThreads(1).build();
        ColTable<Fact> parallel =
                ColTable.builder(Fact.class).scanThreads(4).sortedIndex("draw").build();
        serial.insertMany(facts);
        parallel.insertMany(facts);

        for (int percent : TINY ? new int[] {100, 60, 2} : new int[] {90}) {
            Condition<Fact> kept = col(Fact::draw).lt(percent);
            List<Group<Fact>> found =
                    serial.where(kept).groupBy("narrow").aggregate(ALL).list();
            assertAreThoseOfALoop(
                    found, facts.stream().filter(fact -> fact.draw() < percent).toList());

            List<List<Object>> expected = figuresOf(found);
            List<List<Object>> best = figuresOf(found.stream()
                    .filter(group -> group.get(FEW) < 2 || group.count() > 20)
                    .sorted(Comparator.comparing(group -> -group.get(DRAWS)))
                    .skip(1)
                    .limit(3)
                    .toList());
            for (String[] keys : new String[][] {{"narrow"}, {"sparse"}, {"wide", "sparse", "text"}}) {
                GroupQuery<Fact> query = parallel.where(kept).groupBy(keys).aggregate(ALL);
                assertThat(figuresOf(query.list())).isEqualTo(expected);
                assertThat(figuresOf(query.having(FEW.lt(2).or(Aggregate.count().gt(20)))
                                .orderBy(DRAWS.desc())
                                .offset(1)
                                .limit(3)
                                .list()))
                        .isEqualTo(best);
            }
            assertThat(parallel.where(kept).countDistinct("sparse"))
                    .isEqualTo(found.stream()
                            .filter(group -> group.get("narrow") != null)
                            .count());
        }
    }

    @ParameterizedTest
    @MethodSource("groupCounts")
    void everyPathKeepsTheFirstRowsOfEachGroup(int groups) {
        List<Fact> facts = factsOf(groups);
        ColTable<Fact> table = ColTable.builder(Fact.class).scanThreads(4).build();
        table.insertMany(facts);
        Map<Integer, Integer> taken = new HashMap<>();
        // Draws tie often, and the rest of the order is descending with nulls last.
        List<Integer> expected = facts.stream()
                .filter(fact -> fact.id() % 10 != 0)
                .sorted(Comparator.comparing(Fact::draw)
                        .thenComparing(Fact::whole, Comparator.nullsLast(Comparator.reverseOrder())))
                .filter(fact -> taken.merge(fact.narrow(), 1, Integer::sum) <= 3)
                .map(Fact::id)
                .toList();
        table.query().filter(fact -> fact.id() % 10 == 0).delete();

        for (String key : List.of("narrow", "sparse")) {
            ReadQuery<Fact> leaders = table.query()
                    .orderBy(col(Fact::draw).asc(), col(Fact::whole).desc())
                    .limitBy(3, col(key));
            assertThat(leaders.list().stream().map(Fact::id).toList()).isEqualTo(expected);
            assertThat(leaders.count()).isEqualTo(expected.size());
            ResultPage<Fact> page = leaders.offset(1).limit(2).page();
            assertThat(page.rows()).map(Fact::id).isEqualTo(expected.subList(1, 3));
            assertThat(page.total()).isEqualTo(expected.size());
        }
    }

    /** Each page is like the others but for one row, so a few pages show few of the groups. */
    @Test
    void groupsThatTheEstimateMissedAreAllFound() {
        record Visit(long key, double cost) {}
        int rows = TINY ? 600 * Layout.PAGE_ROWS : ROWS;
        List<Visit> visits = IntStream.range(0, rows)
                .mapToObj(row ->
                        new Visit((Layout.offsetOf(row) == 9 ? row : row % 8) * 0x9E37_79B9_7F4A_7C15L, 1 + row % 3))
                .toList();
        ColTable<Visit> table = ColTable.builder(Visit.class).scanThreads(1).build();
        table.insertMany(visits);
        Aggregate<Visit, Double> cost = Aggregate.sum(col(Visit::cost));

        assertThat(table.query().groupBy("key").aggregate(cost, Aggregate.stddev("cost")).list().stream()
                        .map(group -> Map.entry(group.get(col(Visit::key)), group.get(cost))))
                .containsExactlyElementsOf(visits.stream()
                        .collect(Collectors.toMap(Visit::key, Visit::cost, Double::sum, LinkedHashMap::new))
                        .entrySet());
    }

    private static List<List<Object>> figuresOf(List<Group<Fact>> groups) {
        return groups.stream()
                .map(group -> ALL.stream().<Object>map(group::get).toList())
                .toList();
    }

    private static void assertAreThoseOfALoop(List<Group<Fact>> groups, List<Fact> facts) {
        Map<Integer, List<Fact>> byKey = new LinkedHashMap<>();
        facts.forEach(fact ->
                byKey.computeIfAbsent(fact.narrow(), key -> new ArrayList<>()).add(fact));

        assertThat(groups.stream().map(group -> group.get(col(Fact::narrow))).toList())
                .isEqualTo(new ArrayList<>(byKey.keySet()));
        for (Group<Fact> group : groups) {
            List<Fact> rows = byKey.get(group.get(col(Fact::narrow)));
            long[] wholes = rows.stream()
                    .map(Fact::whole)
                    .filter(Objects::nonNull)
                    .mapToLong(whole -> whole)
                    .sorted()
                    .toArray();
            double[] reals = rows.stream()
                    .map(Fact::real)
                    .filter(Objects::nonNull)
                    .mapToDouble(real -> real)
                    .toArray();
            assertThat(List.<Object>of(
                            group.count(),
                            group.get(SUM),
                            group.get(WHOLE_SUM),
                            group.get(FEW),
                            group.get(DRAWS),
                            group.get(WHOLES),
                            group.get(MEDIAN)))
                    .isEqualTo(List.<Object>of(
                            (long) rows.size(),
                            sumBySegments(rows),
                            Arrays.stream(wholes).sum(),
                            rows.stream().filter(fact -> fact.draw() < 10).count(),
                            rows.stream().map(Fact::draw).distinct().count(),
                            Arrays.stream(wholes).distinct().count(),
                            wholes.length == 0
                                    ? OptionalDouble.empty()
                                    : OptionalDouble.of(
                                            (wholes[wholes.length / 2] + wholes[(wholes.length - 1) / 2]) / 2.0)));
            if (reals.length > 1) {
                double mean = Arrays.stream(reals).average().orElseThrow();
                double spread = Math.sqrt(Arrays.stream(reals)
                                .map(real -> (real - mean) * (real - mean))
                                .sum()
                        / (reals.length - 1));
                assertThat(group.get(SPREAD).orElseThrow()).isCloseTo(spread, within(spread * 1e-9));
            }
        }
    }

    private static double sumBySegments(List<Fact> rows) {
        double[] sums = new double[ROWS / SEGMENT_ROWS + 1];
        rows.forEach(fact -> sums[fact.id() / SEGMENT_ROWS] += fact.real() == null ? 0 : fact.real());
        return Arrays.stream(sums).reduce(0, Double::sum);
    }

    private static List<Fact> factsOf(int groups) {
        SplittableRandom random = new SplittableRandom(groups);
        return IntStream.range(0, ROWS)
                .mapToObj(id -> {
                    Integer key = random.nextInt(20) == 0 ? null : random.nextInt(groups) - 3;
                    return new Fact(
                            id,
                            key,
                            key == null ? null : key * 0x9E37_79B9_7F4A_7C15L,
                            key == null ? 0 : key % 3 * Long.MAX_VALUE,
                            key == null ? null : "k" + key % 11,
                            random.nextInt(10) == 0 ? null : Math.scalb(random.nextDouble(-1, 1), random.nextInt(40)),
                            random.nextInt(10) == 0 ? null : (long) random.nextInt(-900, 900) << 30,
                            random.nextInt(100));
                })
                .toList();
    }
}
