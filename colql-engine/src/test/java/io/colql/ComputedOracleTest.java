package io.colql;

import static io.colql.Columns.col;

import io.colql.SqlValues.Check;
import io.colql.SqlValues.Total;
import io.colql.SqlValues.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Asks random questions with computed values of a table and of H2. The rows have nulls, negative numbers, missing keys,
 * and times on both sides of 1970 and around changes of the clocks.
 */
@Tag("edges")
class ComputedOracleTest {
    private static final int ROWS = 500;
    private static final int QUESTIONS = 25;

    private SplittableRandom random;
    private SqlTwin database;
    private SqlValues values;
    private ColTable<Row> sales;

    @ParameterizedTest
    @CsvSource({"5, Europe/Berlin", "2, America/New_York", "3, Australia/Adelaide", "4, Europe/London"})
    void answersAreThoseOfSql(long seed, ZoneId zone) throws SQLException {
        random = new SplittableRandom(seed + Long.getLong("colql.seed", 0));
        try (SqlTwin twin = new SqlTwin("jdbc:h2:mem:;TIME ZONE=" + zone)) {
            database = twin;
            fill(zone);
            for (int question = 0; question < QUESTIONS; question++) {
                askForRows();
                askForFirstRowsOfGroups();
                askForGroups();
                askForTotals();
            }
        }
    }

    private void fill(ZoneId zone) {
        ColTable<Row> towns = tableOf(
                "towns",
                "name string, region string?, people int32?",
                9,
                id -> Arrays.asList("t" + id, orNull("t" + id % 3), orNull(random.nextInt(100))));
        ColTable<Row> shops = tableOf(
                "shops",
                "code int64, town string?, rent decimal(1)?, opened date?",
                40,
                id -> Arrays.asList(2L * id - 9, orNull("t" + random.nextInt(11)), orNull(decimal(1)), orNull(date())));
        sales = tableOf(
                "sales",
                "id int32, shop int16?, units int32?, price decimal(2)?, rate decimal(3), weight float64?, home string?, "
                        + "sold date?, due date, paid timestamp?, note string?",
                ROWS,
                id -> Arrays.asList(
                        id,
                        orNull(random.nextInt(-12, 75)),
                        orNull(random.nextInt(-9, 30)),
                        orNull(decimal(2)),
                        decimal(3),
                        orNull(random.nextInt(-400, 400) / 4.0),
                        orNull("t" + random.nextInt(5)),
                        orNull(date()),
                        date(),
                        orNull(instant(zone)),
                        orNull(note())));
        sales.createSortedIndex("units");
        sales.where(col("id").between(100, 130)).delete();
        shops.deleteByKey(11);
        database.execute("""
                delete from sales where id between 100 and 130;
                delete from shops where code = 11;
                create table joined as select * from sales left join shops on shop = code left join towns on town = name
                """);
        values = new SqlValues(random, shops, towns, zone);
    }

    private Object orNull(Object value) {
        return random.nextInt(8) == 0 ? null : value;
    }

    private BigDecimal decimal(int scale) {
        return BigDecimal.valueOf(random.nextInt(-5000, 5000), scale);
    }

    private String note() {
        return random.ints(random.nextInt(7), 0, 6)
                .mapToObj(letter -> "abéÉT1".substring(letter, letter + 1))
                .collect(Collectors.joining());
    }

    private LocalDate date() {
        return LocalDate.ofEpochDay(random.nextInt(-500, 500));
    }

    private Instant instant(ZoneId zone) {
        Instant around = Instant.parse(random.nextBoolean() ? "1967-01-01T00:00:00Z" : "2023-01-01T00:00:00Z")
                .plus(Duration.ofDays(random.nextInt(700)));
        return zone.getRules()
                .nextTransition(around)
                .getInstant()
                .plusMillis(random.nextLong(-100_000_000, 100_000_000));
    }

    /** Makes a table here and there, whose first column is its key. */
    private ColTable<Row> tableOf(String name, String columns, int size, IntFunction<List<?>> cells) {
        Schema schema = database.create(name, columns);
        ColTable<Row> table = ColTable.builder(schema)
                .name(name)
                .key(schema.names().get(0))
                .scanThreads(3)
                .build();
        for (int id = 0; id < size; id++) {
            List<?> values = cells.apply(id);
            Row row = Row.of(Map.of());
            for (int i = 0; i < values.size(); i++) {
                row = row.with(schema.names().get(i), values.get(i));
            }
            table.insert(row);
            database.insert(name, row);
        }
        return table;
    }

    private void askForRows() {
        Check check = values.check(2);
        Value order = values.any();
        Value shown = values.any();
        int limit = random.nextBoolean() ? 7 : ROWS;

        database.assertSame(
                sales
                        .where(check.condition())
                        .orderBy(order.column().desc())
                        .limit(limit)
                        .select(col("id"), shown.column().as("shown"))
                        .stream()
                        .map(Row::values),
                "select id, %s from joined where %s order by %s desc nulls last, id limit %d"
                        .formatted(shown.sql(), check.sql(), order.sql(), limit));
    }

    private void askForFirstRowsOfGroups() {
        Check check = values.check(0);
        Value order = values.any();
        Value key = values.any();
        int rows = random.nextInt(1, 4);

        database.assertSame(
                sales
                        .where(check.condition())
                        .orderBy(order.column().asc().nullsFirst())
                        .limitBy(rows, key.column())
                        .select("id")
                        .stream()
                        .map(Row::values),
                """
                select id from (select id, o, row_number() over (partition by k order by o nulls first, id) place
                from (select id, %s o, %s k from joined where %s)) where place <= %d order by o nulls first, id
                """.formatted(order.sql(), key.sql(), check.sql(), rows));
    }

    private void askForGroups() {
        Check check = values.check(0);
        Value first = values.any();
        Value second = random.nextBoolean() ? values.any() : new Value(col("home"), "home", false);
        Total shown = values.total();
        Total tested = values.exactTotal();
        Total order = values.exactTotal();
        int limit = random.nextBoolean() ? 3 : ROWS;

        database.assertSame(
                sales
                        .where(check.condition())
                        .groupBy(first.column().as("a"), second.column().as("b"))
                        .aggregate(shown.aggregate().as("shown"))
                        .having(tested.aggregate().gte(1))
                        .orderBy(order.aggregate().desc())
                        .limit(limit)
                        .list()
                        .stream()
                        .map(group -> Arrays.asList(group.get("a"), group.get("b"), group.count(), group.get("shown"))),
                """
                select a, b, n, shown from (select a, b, count(*) n, %s shown, %s tested, %s o, min(id) first
                from (select *, %s a, %s b from joined where %s) group by a, b)
                where tested + 0 >= 1 order by o desc nulls last, first limit %d
                """.formatted(shown.sql(), tested.sql(), order.sql(), first.sql(), second.sql(), check.sql(), limit));
    }

    private void askForTotals() {
        Check check = values.check(1);
        Total a = values.total();
        Total b = values.total();
        Group<Row> totals = sales.where(check.condition())
                .aggregate(a.aggregate().as("a"), b.aggregate().as("b"));

        database.assertSame(
                Stream.of(Arrays.asList(totals.count(), totals.get("a"), totals.get("b"))),
                "select count(*), %s, %s from joined where %s".formatted(a.sql(), b.sql(), check.sql()));
    }
}
