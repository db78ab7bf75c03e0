package io.colql;

import static io.colql.Aggregate.count;
import static io.colql.Aggregate.max;
import static io.colql.Aggregate.min;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.bucket;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.part;
import static io.colql.Columns.truncate;
import static io.colql.Columns.value;
import static io.colql.Columns.when;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the SQL oracle cannot tell of computed values: names, types, versions and refusals. It also holds the docs' examples. */
class ComputedTest {
    enum Country {
        DE,
        FR
    }

    record Merchant(@PrimaryKey String name, Country country, Set<String> tags, String parent) {}

    record Event(
            @PrimaryKey long id,
            String merchant,
            Instant at,
            @ColqlType("decimal(2)") BigDecimal amount,
            @ColqlType("decimal(2)") BigDecimal discount,
            int items,
            boolean approved) {}

    private static final Instant NOON = Instant.parse("2024-05-31T12:00:00Z");

    private final ColTable<Merchant> merchants = ColTable.of(Merchant.class);
    private final ColTable<Event> events = ColTable.of(Event.class);

    ComputedTest() {
        merchants.insert(new Merchant("ada", Country.DE, Set.of("food", "new"), null));
        merchants.insert(new Merchant("bob", Country.FR, Set.of("food"), "ada"));
        for (int id = 0; id < 12; id++) {
            String merchant = id < 6 ? "ada" : id < 11 ? "bob" : "gone";
            events.insert(new Event(
                    id,
                    merchant,
                    NOON.plusSeconds(10L * id),
                    BigDecimal.valueOf(10L * id),
                    new BigDecimal("0.10"),
                    id % 3,
                    id > 3));
        }
    }

    @Test
    void arithmetic() {
        var net = col(Event::amount).times(value(1).minus(col(Event::discount)));

        BigDecimal revenue = events.query().sum(net);
        List<Row> largest = events.where(net.gt(col(Event::items)))
                .orderBy(net.desc())
                .limit(10)
                .select(col(Event::id), net.as("net"))
                .list();

        assertThat(revenue).isEqualTo(new BigDecimal("594.0000"));
        assertThat(largest.get(0)).isEqualTo(Map.of("id", 11L, "net", new BigDecimal("99.0000")));
        var items = col(Event::items);
        assertThat(events.query()
                        .select(items.plus(1), items.times(0.5), items.minus(BigDecimal.ONE), items.dividedBy(2))
                        .schema()
                        .columns())
                .isEqualTo(Map.of(
                        "items + ?",
                        ColumnType.INT64,
                        "items * ?",
                        ColumnType.FLOAT64,
                        "items - ?",
                        ColumnType.decimal(0),
                        "items / ?",
                        ColumnType.FLOAT64.nullable()));
    }

    @Test
    void choices() {
        var size = when(col(Event::items).gt(10), "large")
                .when(col(Event::items).gt(3), "medium")
                .otherwise("small");
        Map<String, Long> bySize = events.query().countBy(size);
        BigDecimal approved = events.query()
                .sum(when(col(Event::approved).eq(true), col(Event::amount)).otherwise(0));

        assertThat(bySize.get("small"))
                .isEqualTo(events.where(col(Event::items).lte(3)).count());
        assertThat(approved)
                .isEqualTo(events.where(col(Event::approved).eq(true)).sum(col(Event::amount)));
    }

    @Test
    void times() {
        var due = col(Event::at).plus(col(Event::items), ChronoUnit.DAYS);
        var age = col(Event::at).until(Instant.parse("2025-01-01T00:00:00Z"));
        var weekday = part(col(Event::at), ChronoField.DAY_OF_WEEK, ZoneId.of("Europe/Berlin"));
        Optional<Duration> meanAge = events.where(weekday.gte(6)).avg(age);

        assertThat(events.query().min(due))
                .isEqualTo(events.query().stream()
                        .map(event -> event.at().plus(event.items(), ChronoUnit.DAYS))
                        .min(Instant::compareTo));
        assertThat(events.query().distinct(weekday)).containsExactly(5);
        assertThat(meanAge).isEmpty();
        assertThat(events.query().max(age)).contains(Duration.ofDays(214).plusHours(12));
    }

    @Test
    void updates() {
        BigDecimal before = events.where(col(Event::approved).eq(false)).sum(col(Event::amount));

        events.where(col(Event::approved).eq(false))
                .update(col(Event::amount).to(col(Event::amount).times(2).round(2)));

        assertThat(events.where(col(Event::approved).eq(false)).sum(col(Event::amount)))
                .isPositive()
                .isEqualTo(before.add(before));
    }

    @Test
    void buckets() {
        var minute = bucket(col(Event::at), Duration.ofMinutes(1));
        var month = truncate(col(Event::at), ChronoUnit.MONTHS, ZoneId.of("Europe/Berlin"));
        Map<BigDecimal, Long> histogram = events.query().countBy(bucket(col(Event::amount), 50));

        assertThat(events.query().distinct(minute)).containsExactly(NOON, NOON.plusSeconds(60));
        assertThat(events.query().distinct(month)).containsExactly(Instant.parse("2024-04-30T22:00:00Z"));
        assertThat(histogram).containsEntry(new BigDecimal("100.00"), 2L).hasSize(3);
        assertThat(events.query().max(bucket(col(Event::discount), 0.003))).contains(new BigDecimal("0.099"));
    }

    @Test
    void groupsAsRecords() {
        record Alert(String merchant, Instant minute, double p95, long declined) {}

        var minute = bucket(col(Event::at), Duration.ofMinutes(1));
        var p95 = Aggregate.percentile(col(Event::amount), 0.95).as("p95");
        var declined = Aggregate.<Event>count().where(col(Event::approved).eq(false));

        List<Alert> alerts = events.query()
                .groupBy(col(Event::merchant), minute.as("minute"))
                .aggregate(p95, declined.as("declined"))
                .having(declined.gt(3))
                .list(Alert.class);
        Group<Event> totals = events.query().aggregate(p95, declined);

        assertThat(alerts).containsExactly(new Alert("ada", NOON, 47.5, 4));
        assertThat(totals.get(declined)).isEqualTo(4);
        assertThat(totals.get("p95")).isEqualTo(totals.get(p95).orElseThrow()).isEqualTo(104.5);

        GroupQuery<Event> unnamed =
                events.query().groupBy(col(Event::merchant), minute).aggregate(p95, declined);
        assertThat(unnamed.having(col("p95").lt(50)).list(Alert.class)).isEqualTo(alerts);
        assertThat(unnamed.orderBy(minute.as("other").desc()).list().get(0).get(minute))
                .isEqualTo(NOON.plusSeconds(60));
        record Size(int count, String merchant) {}
        assertThat(unnamed.limit(1).list(Size.class)).containsExactly(new Size(6, "ada"));
        record Typo(String merchnat) {}
        assertRefused(ErrorCode.INVALID_COLUMN, () -> unnamed.list(Typo.class)).hasMessageContaining("merchnat");
        assertRefused(
                ErrorCode.NULL_VALUE,
                () -> events.query()
                        .groupBy(col(Event::merchant), minute)
                        .aggregate(p95.where(col(Event::id).lt(0)), declined)
                        .list(Alert.class));
    }

    @Test
    void aggregatesCombine() {
        var range = max(col(Event::amount)).minus(min(col(Event::amount)));
        var declined = Aggregate.<Event>count().where(col(Event::approved).eq(false));
        var percent = declined.times(100).dividedBy(count());

        Group<Event> ada = events.query()
                .groupBy("merchant")
                .aggregate(range, percent)
                .having(declined.lt(count()))
                .list()
                .get(0);
        assertThat(ada.get(range)).contains(new BigDecimal("50.00"));
        assertThat(ada.get(percent)).hasValue(400.0 / 6);
        Group<Event> none = events.where(col(Event::id).lt(0)).aggregate(range, percent);
        assertThat(none.get(range)).isEmpty();
        assertThat(none.get(percent)).isEmpty();
        assertThat(none.key()).isEmpty();
    }

    @Test
    void lookups() {
        var country = lookup(col(Event::merchant), merchants, col(Merchant::country));

        long french = events.where(country.eq(Country.FR)).count();
        Map<Country, Long> byCountry = events.query().countBy(country);

        assertThat(french).isEqualTo(5);
        assertThat(byCountry).containsEntry(Country.DE, 6L).containsEntry(null, 1L);
        var tags = lookup(col(Event::merchant), merchants, col(Merchant::tags));
        assertThat(events.query().countBy(tags.elements())).isEqualTo(Map.of("food", 11L, "new", 6L));
        assertThat(events.query()
                        .groupBy(tags.elements().as("tag"), country)
                        .aggregate(sum(col(Event::items).times(2)))
                        .list())
                .map(Group::count)
                .containsExactly(6L, 6L, 5L);
        assertThat(events.query().groupBy("merchant").having(country.isNull()).list())
                .map(group -> group.get("merchant"))
                .containsExactly("gone");
        assertThat(events.where(tags.has("new")).delete()).isEqualTo(6);
    }

    @Test
    void aQueryReadsOneVersionOfTheOtherTable() {
        var country = lookup(col(Event::merchant), merchants, col(Merchant::country));
        var before = lookup(col(Event::merchant), merchants.snapshot(), col(Merchant::country));
        Query<Event> meddling = events.where(country.isNotNull())
                .filter(event -> merchants.query().delete() >= 0);

        assertThat(meddling.countBy(country)).isEqualTo(Map.of(Country.DE, 6L, Country.FR, 5L));
        assertThat(meddling.count()).isZero();
        assertThat(events.where(before.isNotNull()).count()).isEqualTo(11);
    }

    @Test
    void aTransactionLooksUpItsOwnRows() {
        merchants.write(transaction -> {
            transaction.updateByKey("ada", col(Merchant::country).to(Country.FR));

            assertThat(transaction.query().max(lookup(col(Merchant::parent), transaction, col(Merchant::country))))
                    .contains(Country.FR);
            assertThat(transaction.query().max(lookup(col(Merchant::parent), merchants, col(Merchant::country))))
                    .contains(Country.DE);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int8            | 7                    | decimal(2)      | 7.00                 | true
            decimal(2)      | 7.50                 | int64           | 7                    | false
            decimal(2)      | 7.00                 | int64           | 7                    | true
            float64         | -0.0                 | float64         | 0                    | true
            dictionary(a,b) | b                    | string          | b                    | true
            string          | b                    | dictionary(b,c) | b                    | true
            dictionary(a,b) | a                    | dictionary(b,c) | b                    | false
            timestamp       | 1969-05-31T14:30:00Z | timestamp(6)    | 1969-05-31T14:30:00Z | true
            """)
    void keysAndColumnsAreEqualByValue(String type, String value, String otherType, String otherValue, boolean equal) {
        ColTable<Row> table = ColTable.builder(Schema.builder()
                        .column("v", ColumnType.parse(type))
                        .column("w", ColumnType.parse(otherType))
                        .build())
                .key("w")
                .build();
        table.insert(Row.of(Map.of(
                "v",
                ColumnType.parse(type).parseValue(value),
                "w",
                ColumnType.parse(otherType).parseValue(otherValue))));

        assertThat(table.where(lookup(col("v"), table, col("w")).isNotNull()).exists())
                .isEqualTo(equal);
        assertThat(table.where(col("v").eq(col("w"))).exists()).isEqualTo(equal);
        assertThat(table.where(col("v").between(col("w"), col("w")).not()).exists())
                .isEqualTo(!equal);
    }

    @Test
    void theFirstRowsOfEachGroup() {
        List<Event> latest = events.query()
                .orderBy(col(Event::at).desc())
                .limitBy(1, col(Event::merchant))
                .list();

        assertThat(latest).map(Event::id).containsExactly(11L, 10L, 5L);
        Query<Event> two = events.query().orderBy(col(Event::at).desc()).limitBy(2, "merchant");
        assertThat(two.sum(col(Event::id))).isEqualTo(11 + 10 + 9 + 5 + 4);
        assertThat(two.offset(1).limit(2).page())
                .isEqualTo(new ResultPage<>(two.list().subList(1, 3), 5));
        assertThat(two.bottom(1, "id")).map(Event::id).containsExactly(4L);
        assertThat(events.query()
                        .filter(Event::approved)
                        .limitBy(1, "merchant", "approved")
                        .list())
                .map(Event::id)
                .containsExactly(4L, 6L, 11L);
        assertThat(events.query().limitBy(0, "merchant").exists()).isFalse();
        assertRefused(ErrorCode.INVALID_QUERY, () -> two.where(col("id").gt(1)));
        assertRefused(ErrorCode.INVALID_QUERY, () -> two.orderBy("id"));
        assertRefused(ErrorCode.INVALID_QUERY, () -> two.after(latest.get(0)));
        assertRefused(ErrorCode.INVALID_QUERY, () -> events.query().limit(1).limitBy(1, "id"));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> events.query().limitBy(-1, "id"));
        assertThat(two.delete()).isEqualTo(5);
        assertThat(events.query().max("id")).contains(8L);
    }

    @Test
    void pagingByPosition() {
        Query<Event> newest = events.query().orderBy(col(Event::at).desc());

        List<Event> first = newest.limit(5).list();
        List<Event> second = newest.after(first.get(4)).limit(5).list();

        assertThat(second).isEqualTo(newest.offset(5).limit(5).list());
        assertRefused(ErrorCode.INVALID_QUERY, () -> newest.after(first.get(4)).after(second.get(4)));
    }

    @Test
    void aPlanShowsFormulasWithoutTheirNumbers() {
        var huge = col(Event::id).plus(4711).times(Long.MAX_VALUE);
        QueryPlan plan = events.where(huge.gt(col(Event::items)))
                .groupBy(lookup(col(Event::merchant), merchants, col(Merchant::country)))
                .having(Aggregate.percentile("amount", 0.4711)
                        .where(col("discount").lt(4711))
                        .gt(4711))
                .explain();

        assertThat(plan.predicates()).containsExactly("(id + ?) * ? gt items");
        assertThat(plan.computed())
                .containsExactly(
                        "(id + ?) * ?",
                        "lookup(merchant, merchant, country)",
                        "percentile(amount, ?) where discount lt ?");
        assertThat(plan.columnsRead()).containsExactly("id", "merchant", "amount", "discount", "items");
        assertThat(plan.toString()).contains("computes:").doesNotContain("4711");
    }

    @Test
    void valuesThatWereBuiltTheSameWayAreEqual() {
        Function<Integer, List<Object>> build = n -> List.of(
                col(Event::items).plus(n).as("more"),
                bucket(col("items"), n).desc(),
                lookup(col("items").times(n), events, col("id")),
                col("items").gt(n).or(col("id").lt(col("items"))).not(),
                sum("items").where(col("id").gt(n)).dividedBy(count()));

        for (int i = 0; i < build.apply(1).size(); i++) {
            assertThat(build.apply(1).get(i))
                    .isEqualTo(build.apply(1).get(i))
                    .hasSameHashCodeAs(build.apply(1).get(i))
                    .isNotEqualTo(build.apply(2).get(i));
        }
    }

    @Test
    void mistakesAreRefusedWithACode() {
        Query<Event> all = events.query();
        NamedColumn items = col("items");

        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.orderBy(col("merchant").plus(1)));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.where(col(Event::at).gt(col(Event::items))));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.groupBy(bucket(items, Duration.ofHours(1))));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.groupBy(bucket(items, 0.5)));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.aggregate(Aggregate.median("at")));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.select(lookup(items, merchants, col("country"))));
        assertRefused(
                ErrorCode.UNIQUE_INDEX_REQUIRED, () -> all.select(lookup(items, Fixtures.tableOf("int32"), col("v"))));
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, () -> all.select(lookup(List.of(items, items), events, items)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> bucket(items, 0));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> bucket(col("at"), Duration.ofSeconds(-1)));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Aggregate.percentile(items, 95));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> Aggregate.percentile(items, Double.NaN));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> items.times(Double.NaN));
        assertRefused(ErrorCode.OUT_OF_RANGE, () -> all.sum(items.times(new BigDecimal("1E+999999999"))));
        assertRefused(ErrorCode.OVERFLOW, () -> all.sum(col("amount").times(new BigDecimal("1E-17"))));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.where(count().gt(1)));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.groupBy("merchant").having(items.gt(1)));
        assertRefused(
                ErrorCode.INVALID_QUERY, () -> all.groupBy("merchant").limit(1).having(count().gt(1)));
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.select(items.plus(1), items.plus(2)));
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> all.aggregate(count().as("n"), sum(items).as("n")));
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> all.where(lookup(items, events.snapshot(), items).eq(1)).watch(changes -> {}));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> events.createSortedIndex(items.plus(col("id"))));
        assertRefused(
                ErrorCode.INVALID_COLUMN,
                () -> all.groupBy(bucket(items, 2)).list().get(0).get(bucket(items, 3)));
    }

    @Test
    void operationsNestUpToTheLimit() {
        NamedColumn deepest = Stream.iterate(col("items"), less -> less.plus(1))
                .skip(256)
                .findFirst()
                .orElseThrow();

        assertThat(events.where(deepest.gt(257))
                        .orderBy(deepest)
                        .select(deepest.as("v"))
                        .list())
                .containsOnly(Row.of(Map.of("v", 258L)))
                .hasSize(4);
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> deepest.plus(1));
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> Stream.iterate(col("items"), half -> half.plus(half))
                        .skip(60)
                        .findFirst()
                        .orElseThrow());
    }
}
