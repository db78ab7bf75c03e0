package io.colql.bench;

import static io.colql.Aggregate.avg;
import static io.colql.Aggregate.countDistinct;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.GroupQuery;
import io.colql.ReadQuery;
import io.colql.bench.Analytics.Question;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ten questions of the group-by task of H2O.ai's db-benchmark on 10M rows, and distinct counts. Both engines compute
 * every group, and hand over the 100 largest. DuckDB has enums for {@code id1} and {@code id2}.
 *
 * <p>The forms are {@code plain}, {@code nulls} (5%), {@code sorted}, {@code k2} and {@code k10} (for 100 in the number of
 * keys), {@code sparse} (random 64-bit numbers for keys) and {@code skewed} (keys by Zipf's law).
 */
final class GroupQuestions {
    record Fact(String id1, String id2, String id3, Long id4, Long id5, Long id6, Integer v1, Integer v2, Double v3) {}

    private static final int ROWS = 10_000_000;
    private static final List<String> FORMS = List.of("plain", "nulls", "sorted", "k2", "k10", "sparse", "skewed");

    private final SplittableRandom random = new SplittableRandom(1);
    private final String form;
    private final int few;
    private final int many;
    private final String[] names;
    private final ColTable<Fact> facts =
            ColTable.builder(Fact.class).scanThreads(Analytics.THREADS).build();

    private GroupQuestions(String form) {
        this.form = form;
        this.few = form.startsWith("k") ? Integer.parseInt(form.substring(1)) : 100;
        this.many = ROWS / few;
        this.names = IntStream.range(0, many)
                .mapToObj(id -> "id" + (1_000_000_000 + id))
                .toArray(String[]::new);
    }

    static List<Question> load(DuckDb duckDb, String form) {
        if (!FORMS.contains(form)) {
            throw new IllegalArgumentException("expected one of " + FORMS + ", got " + form);
        }
        GroupQuestions suite = new GroupQuestions(form);
        suite.fill(duckDb);
        return suite.questions();
    }

    private void fill(DuckDb duckDb) {
        facts.insertMany(() -> IntStream.range(0, ROWS).mapToObj(this::draw).iterator());
        String enums = DuckDb.enumOf(Arrays.asList(names).subList(0, few));
        String numbers = form.equals("sparse") ? "bigint" : "integer";
        duckDb.execute(
                "create table x (id1 %1$s, id2 %1$s, id3 varchar, id4 %2$s, id5 %2$s, id6 %2$s, v1 integer, v2 integer, v3 double)"
                        .formatted(enums, numbers));
        Iterator<Fact> rows = facts.query().iterator();
        duckDb.append("x", ROWS, (appender, unused) -> {
            Fact fact = rows.next();
            appender.append(fact.id1()).append(fact.id2()).append(fact.id3());
            for (Long id : Arrays.asList(fact.id4(), fact.id5(), fact.id6())) {
                if (form.equals("sparse")) {
                    appender.append(id);
                } else {
                    appender.append(id == null ? null : Integer.valueOf(id.intValue()));
                }
            }
            appender.append(fact.v1()).append(fact.v2()).append(fact.v3());
        });
    }

    private Fact draw(int row) {
        // Sorted rows rise through the values of the first three keys.
        boolean sorted = form.equals("sorted");
        long place = (long) row * few * few;
        return new Fact(
                orNull(names[sorted ? (int) (place / ROWS / few) : key(few)]),
                orNull(names[sorted ? (int) (place / ROWS % few) : key(few)]),
                orNull(names[
                        sorted ? (int) ((place % ROWS + random.nextInt(few * few)) * many / ROWS % many) : key(many)]),
                orNull(number(few)),
                orNull(number(few)),
                orNull(number(many)),
                orNull(random.nextInt(1, 6)),
                orNull(random.nextInt(1, 16)),
                orNull(random.nextInt(100_000_000) / 1e6));
    }

    private int key(int keys) {
        return form.equals("skewed") ? (int) Math.pow(keys + 1.0, random.nextDouble()) - 1 : random.nextInt(keys);
    }

    private long number(int keys) {
        return form.equals("sparse") ? new SplittableRandom(key(keys)).nextLong() : key(keys) + 1L;
    }

    private <V> @Nullable V orNull(V value) {
        return form.equals("nulls") && random.nextInt(20) == 0 ? null : value;
    }

    private List<Question> questions() {
        ReadQuery<Fact> twoLargest = facts.where(col(Fact::v3).isNotNull())
                .orderBy(col(Fact::v3).desc())
                .limitBy(2, col(Fact::id6));
        List<Question> questions = new ArrayList<>(List.of(
                largest("1", "id1", List.of(sum("v1")), "sum(v1)"),
                largest("2", "id1, id2", List.of(sum("v1")), "sum(v1)"),
                largest("3", "id3", List.of(sum("v1"), avg("v3")), "sum(v1), avg(v3)"),
                largest("4", "id4", List.of(avg("v1"), avg("v2"), avg("v3")), "avg(v1), avg(v2), avg(v3)"),
                largest("5", "id6", List.of(sum("v1"), sum("v2"), sum("v3")), "sum(v1), sum(v2), sum(v3)"),
                largest(
                        "6",
                        "id4, id5",
                        List.of(Aggregate.median("v3"), Aggregate.stddev("v3")),
                        "median(v3), stddev(v3)"),
                largest("7", "id3", List.of(Aggregate.<Fact>max("v1").minus(Aggregate.min("v2"))), "max(v1) - min(v2)"),
                new Question(
                        "8",
                        // A page has the total too, so it needs every group.
                        () -> twoLargest.limit(100).page().rows().stream()
                                .map(Fact::v3)
                                .toList(),
                        "select unnest(best) as v from (select max(v3, 2) as best from x where v3 is not null group by id6) order by v desc limit 100"),
                largest("9", "id2, id4", List.of(Aggregate.correlation("v1", "v2")), "corr(v1, v2)"),
                largest(
                        "10",
                        "id1, id2, id3, id4, id5, id6",
                        List.of(sum("v3"), Aggregate.count()),
                        "sum(v3), count(*)"),
                Analytics.ofGroups(
                        "all-of-3",
                        facts.query().groupBy("id3").orderBy(col("id3").asc()),
                        List.of(sum("v1"), avg("v3")),
                        "select id3, sum(v1), avg(v3) from x group by id3 order by id3")));
        for (String column : List.of("id6", "v3", "id3")) {
            String count = "count(distinct " + column + ")";
            questions.add(new Question(
                    "distinct-" + column,
                    () -> List.of((double) facts.query().countDistinct(column)),
                    "select " + count + " from x"));
            questions.add(largest("distinct-" + column + "-by", "id4", List.of(countDistinct(column)), count));
        }
        return questions;
    }

    /** The keys break ties. */
    private Question largest(String id, String keys, List<Aggregate<Fact, ?>> figures, String sql) {
        String[] columns = keys.split(", ", -1);
        GroupQuery<Fact> groups =
                facts.query().groupBy(columns).orderBy(figures.get(0).desc());
        for (String column : columns) {
            groups = groups.orderBy(col(column).asc());
        }
        return Analytics.ofGroups(
                id,
                groups.limit(100),
                figures,
                "select %1$s, %2$s from x group by %1$s order by %3$d desc, %1$s limit 100"
                        .formatted(keys, sql, columns.length + 1));
    }
}
