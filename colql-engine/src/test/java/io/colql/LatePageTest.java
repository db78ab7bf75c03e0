package io.colql;

import static io.colql.Columns.col;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A page deep among ties is the right one in every direction, and an index finds it without passing over the earlier rows. */
@Tag("edges")
class LatePageTest {
    record Ticket(@PrimaryKey int id, Integer state, String team, Double score) {}

    private static final int PAGE = 5;

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<QueryInfo> reads = new ArrayList<>();
    private final List<Ticket> rows = IntStream.range(0, 3_000)
            .mapToObj(i -> new Ticket(
                    i * 7 % 3_000,
                    orNull(random.nextInt(3)),
                    orNull("t" + random.nextInt(2)),
                    orNull(-0.0 * random.nextInt(-1, 2))))
            .toList();

    private <V> V orNull(V value) {
        return random.nextInt(5) == 0 ? null : value;
    }

    @ParameterizedTest
    @ValueSource(strings = {"state", "team", "score", "state+id", "team+score", "state+team+id"})
    void aLatePageCostsNoMoreThanAnEarlyOne(String key) {
        ColTable<Ticket> plain = ColTable.of(Ticket.class);
        ColTable<Ticket> indexed = ColTable.builder(Ticket.class)
                .sortedIndex(key)
                .onQuery(reads::add)
                .build();
        plain.insertMany(rows);
        indexed.insertMany(rows);
        indexed.rebuildIndexes();

        for (int round = 0; round < 40; round++) {
            List<Sort<Object>> order = new ArrayList<>();
            for (String column : key.split("\\+", -1)) {
                Sort<Object> sort =
                        random.nextBoolean() ? col(column).asc() : col(column).desc();
                order.add(random.nextBoolean() ? sort : sort.nullsFirst());
            }
            List<Ticket> all = plain.query().orderBy(order).list();
            int at = random.nextInt(all.size() - PAGE);

            for (ColTable<Ticket> table : List.of(plain, indexed)) {
                assertThat(table.query()
                                .orderBy(order)
                                .after(all.get(at))
                                .limit(PAGE)
                                .list())
                        .as("%s", order)
                        .isEqualTo(all.subList(at + 1, at + 1 + PAGE));
            }
            assertThat(reads.get(reads.size() - 1).rowsScanned())
                    .as("%s", order)
                    .isLessThan(3 * PAGE);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 40, 3_000})
    void tiesThatAnIndexLeavesOpenAreBrokenByTheLaterKeys(int states) {
        ColTable<Ticket> table =
                ColTable.builder(Ticket.class).sortedIndex("state").build();
        rows.forEach(row -> table.insert(new Ticket(row.id(), random.nextInt(states), row.team(), row.score())));
        table.rebuildIndexes();
        Query<Ticket> order = table.query()
                .orderBy(col("state").desc(), col("team").asc(), col("id").desc());
        List<Ticket> all = table.query().list().stream()
                .sorted(comparing(Ticket::state, reverseOrder())
                        .thenComparing(Ticket::team, nullsLast(naturalOrder()))
                        .thenComparing(Ticket::id, reverseOrder()))
                .toList();

        for (int at = 0; at + PAGE < all.size(); at += 97) {
            assertThat(order.after(all.get(at)).limit(PAGE).list()).isEqualTo(all.subList(at + 1, at + 1 + PAGE));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"team", "state", "state+id"})
    void theExtremesBehindARowIgnoreItsPlaceInTheirOwnOrder(String index) {
        ColTable<Ticket> table =
                ColTable.builder(Ticket.class).sortedIndex(index).build();
        table.insertMany(rows);
        table.rebuildIndexes();
        Comparator<Ticket> byState = comparing(Ticket::state);

        for (Sort<Object> sort :
                List.of(col("id").asc(), col("id").desc(), col("score").asc())) {
            List<Ticket> all = table.query().orderBy(sort).list();
            int at = random.nextInt(all.size() / 2);
            Query<Ticket> behind = table.query().orderBy(sort).after(all.get(at));
            List<Ticket> rest =
                    all.stream().skip(at + 1).filter(row -> row.state() != null).toList();

            assertThat(behind.top(PAGE, "state"))
                    .isEqualTo(
                            rest.stream().sorted(byState.reversed()).limit(PAGE).toList());
            assertThat(behind.bottom(PAGE, "state"))
                    .isEqualTo(rest.stream().sorted(byState).limit(PAGE).toList());
        }
    }
}
