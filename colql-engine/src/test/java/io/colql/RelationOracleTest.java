package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.SqlRelations.Check;
import io.colql.SqlRelations.Rows;
import io.colql.SqlRelations.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Asks random questions across four tables, of ColQL and of H2. Keys are null, dangling, repeated, text and of several
 * columns. One table is empty at first, and all are written to between the rounds, which leaves their indexes behind.
 */
@Tag("edges")
class RelationOracleTest {
    private static final List<Integer> SIZES = List.of(300, 1500, 40, 0);
    private static final int QUESTIONS = Integer.getInteger("colql.questions", 4);

    private final List<ColTable<Row>> tables = new ArrayList<>();
    private final Set<RelationPlan.Direction> directions = EnumSet.noneOf(RelationPlan.Direction.class);
    private Dice dice;
    private SqlTwin database;
    private SqlRelations random;
    private int nextId = 2000;

    @ParameterizedTest
    @CsvSource({"1, ''", "2, k t m f", "3, k+t n+k", "4, sorted:k sorted:t k"})
    void answersAreThoseOfSql(long seed, String indexes) throws SQLException {
        dice = new Dice(seed + Long.getLong("colql.seed", 0));
        try (SqlTwin twin = new SqlTwin("jdbc:h2:mem:")) {
            database = twin;
            SIZES.forEach(size -> tables.add(tableOf(size, indexes)));
            random = new SqlRelations(dice, tables);
            askAll(table -> table);

            // What a snapshot's queries read must not follow the writes, so H2 hears of those afterwards.
            Tables.Snapshot before = Tables.snapshot(tables);
            List<Runnable> held = new ArrayList<>();
            tables.forEach(table -> change(table, held::add));
            askAll(before::of);
            held.forEach(Runnable::run);
            askAll(table -> table);

            Tables.write(tables, write -> {
                tables.forEach(table -> change(write.of(table), Runnable::run));
                askAll(write::of);
            });
        }
        assertThat(directions).contains(RelationPlan.Direction.WHOLE, RelationPlan.Direction.REVERSE);
        assertThat(indexes.isEmpty() || directions.contains(RelationPlan.Direction.PROBE))
                .isTrue();
    }

    private ColTable<Row> tableOf(int size, String indexes) {
        String name = "t" + tables.size();
        ColTable.Builder<Row> builder = ColTable.builder(database.create(name, SqlRelations.COLUMNS))
                .name(name)
                .key("id")
                .scanThreads(3)
                .executor(Runnable::run)
                .onQuery(query -> query.relations().forEach(relation -> directions.add(relation.direction())));
        for (String index : indexes.isEmpty() ? new String[0] : indexes.split(" ", -1)) {
            builder = index.startsWith("sorted:")
                    ? builder.sortedIndex(index.substring(7))
                    : builder.equalityIndex(index);
        }
        ColTable<Row> table = builder.build();
        database.execute("alter table " + name + " add low varchar as lower(t)");
        Stream.of("id", "k", "t", "m", "f", "low")
                .forEach(column -> database.execute("create index on " + name + "(" + column + ")"));
        List<Row> rows = IntStream.range(0, size).mapToObj(this::rowOf).toList();
        table.insertMany(rows);
        table.rebuildIndexes();
        rows.forEach(row -> database.insert(name, row));
        return table;
    }

    private Row rowOf(int id) {
        return Row.of(Map.of("id", id))
                .with("k", orNull(dice.below(330) - 5))
                .with("t", orNull(dice.of("w", "w", "W") + dice.below(200)))
                .with("n", orNull(dice.below(12)))
                .with("m", orNull(BigDecimal.valueOf(50L * dice.below(600) - 200, 2)))
                .with("f", orNull(dice.percent(1) ? -0.0 : dice.below(300) / 4.0));
    }

    private Object orNull(Object value) {
        return dice.percent(10) ? null : value;
    }

    private void change(MutableTable<Row> table, Consumer<Runnable> inDatabase) {
        String name = table.name();
        int gone = dice.below(300);
        int moved = dice.below(300);
        List<Row> added = dice.times(5, () -> rowOf(nextId++));
        table.where(col("id").between(gone, gone + 9)).delete();
        table.where(col("id").between(moved, moved + 3)).update(col("k").to(7));
        table.insertMany(added);
        inDatabase.accept(() -> {
            database.execute("delete from %s where id between %d and %d".formatted(name, gone, gone + 9));
            database.execute("update %s set k = 7 where id between %d and %d".formatted(name, moved, moved + 3));
            added.forEach(row -> database.insert(name, row));
        });
    }

    private void askAll(Function<ColTable<Row>, TableView<Row>> view) {
        for (int question = 0; question < QUESTIONS; question++) {
            TableView<Row> table = view.apply(tables.get(dice.of(0, 0, 0, 1, 2, 3)));
            askForRows(table);
            askForGroups(table);
            askForNestedRows(table);
        }
    }

    private void askForRows(TableView<Row> table) {
        Check check = random.check("x", 2);
        Value order = random.number("x", dice.below(2));
        Value shown =
                dice.percent(30) ? random.mean("x") : dice.percent(30) ? random.text("x", 2) : random.number("x", 2);
        int limit = dice.of(3, 3, 50);
        ResultPage<Row> page = table.where(check.condition())
                .orderBy(order.column().desc())
                .limit(limit)
                .select(col("id"), shown.column().as("shown"))
                .page();
        String from = " from " + table.name() + " x where " + check.sql();
        database.assertSame(
                page.rows().stream().map(Row::values),
                "select id, %s from (select *, %s o %s order by o desc nulls last, id limit %d) x order by o desc nulls last, id"
                        .formatted(shown.sql(), order.sql(), from, limit));
        database.assertSame(Stream.of(List.of(page.total())), "select count(*)" + from);
    }

    private void askForGroups(TableView<Row> table) {
        Check check = random.check("x", 1);
        Value key = dice.percent(30) ? random.text("x", 1) : random.number("x", 1);
        Value added = random.number("x", 1);
        database.assertSame(
                table
                        .where(check.condition())
                        .groupBy(key.column().as("key"))
                        .aggregate(Aggregate.sum(added.column()).as("total"))
                        .list()
                        .stream()
                        .map(group -> Arrays.asList(group.get("key"), group.count(), group.get("total"))),
                "select g, count(*), coalesce(sum(a), 0) from (select id, %s g, %s a from %s x where %s) group by g order by min(id)"
                        .formatted(key.sql(), added.sql(), table.name(), check.sql()));
    }

    private void askForNestedRows(TableView<Row> table) {
        Rows rows = random.rows("x", 2);
        int first = dice.below(300);
        int last = first + dice.of(0, 2, 30);
        Relation<Object, Row> top = rows.relation().orderBy(col("n").desc()).limit(2);
        Results<Row> found = table.where(col("id").between(first, last))
                .select(
                        col("id"),
                        rows.relation().values(col("t")).as("set"),
                        top.rows(col("id")).as("top"),
                        top.sum(col("id")).as("sum"));
        String there = rows.row();
        for (Row row : found.list()) {
            String from =
                    rows.sql().replaceFirst("from", "from " + table.name() + " x,") + " and x.id = " + row.get("id");
            List<Integer> ids = ((List<?>) row.get("top"))
                    .stream().map(nested -> ((Row) nested).getInt("id")).toList();
            database.assertSame(
                    ((Set<?>) row.get("set")).stream().map(List::of),
                    "select distinct %1$s.t %2$s and %1$s.t is not null order by 1".formatted(there, from));
            database.assertSame(
                    ids.stream().map(List::of),
                    "select %1$s.id %2$s order by %1$s.n desc nulls last, 1 limit 2".formatted(there, from));
            assertThat(row.getLong("sum"))
                    .isEqualTo(ids.stream().mapToLong(id -> id).sum());
        }
    }
}
