package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples of the page on relations, what they refuse, and the directions that they take. */
@Tag("edges")
class RelationTest {
    record Film(@PrimaryKey int id, String title) {}

    record Copy(@PrimaryKey int id, @EqualityIndex Integer filmId, int store, LocalDate bought) {}

    record Actor(@PrimaryKey int id, String name) {}

    record Role(int filmId, int actorId) {}

    record Parent(@PrimaryKey int id, String name) {}

    record Child(@PrimaryKey int id, int parent, long units, double weight) {}

    private static final LocalDate DAY = LocalDate.of(2024, 1, 1);

    private final ColTable<Film> films =
            tableOf(Film.class, new Film(1, "Alien"), new Film(2, "Brazil"), new Film(3, "Cube"));
    private final ColTable<Copy> inventory = tableOf(
            Copy.class,
            new Copy(1, 2, 1, DAY),
            new Copy(2, 2, 2, DAY.plusDays(5)),
            new Copy(3, 1, 2, DAY),
            new Copy(4, null, 1, DAY),
            new Copy(5, 9, 1, DAY));
    private final ColTable<Actor> actors = tableOf(Actor.class, new Actor(1, "Holm"), new Actor(2, "Weaver"));
    private final ColTable<Role> roles =
            tableOf(Role.class, new Role(1, 2), new Role(1, 1), new Role(2, 1), new Role(2, 7));
    private final Relation<Film, Copy> stock = related(col(Film::id), inventory, col(Copy::filmId));
    private final List<QueryInfo> reports = new ArrayList<>();

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static <T extends Record> ColTable<T> tableOf(Class<T> type, T... rows) {
        ColTable<T> table = ColTable.of(type);
        table.insertMany(List.of(rows));
        return table;
    }

    @Test
    void theExamplesOfThePage() {
        var copies = related(col(Film::id), inventory, col(Copy::filmId));

        var inStore = copies.where(col(Copy::store).eq(1));
        List<Film> inStock = films.where(inStore.exists()).list();
        List<Film> mostCopies = films.query().orderBy(copies.count().desc()).list();

        assertThat(inStock).extracting(Film::id).containsExactly(2);
        assertThat(mostCopies).extracting(Film::id).containsExactly(2, 1, 3);

        var cast = related(col(Film::id), roles, col(Role::filmId));
        var names = cast.values(lookup(col(Role::actorId), actors, col(Actor::name)));

        Map<String, Long> filmsByActor = films.query().countBy(names.elements());
        List<Film> withHolm = films.where(names.has("Holm")).list();

        assertThat(filmsByActor).isEqualTo(Map.of("Holm", 2L, "Weaver", 1L));
        assertThat(withHolm).extracting(Film::id).containsExactly(1, 2);

        record Page(int id, String title, Set<String> actors, List<Copy> newest) {}

        var newest = copies.orderBy(col(Copy::bought).desc()).limit(3).rows();
        List<Page> pages = films.query()
                .select(Page.class, names.as("actors"), newest.as("newest"))
                .list();

        List<Copy> all = inventory.query().list();
        assertThat(pages)
                .containsExactly(
                        new Page(1, "Alien", Set.of("Holm", "Weaver"), List.of(all.get(2))),
                        new Page(2, "Brazil", Set.of("Holm"), List.of(all.get(1), all.get(0))),
                        new Page(3, "Cube", Set.of(), List.of()));
    }

    @Test
    void aLargeSetThatManyRowsShareCountsForEachOfThem() {
        ColTable<Role> many = ColTable.of(Role.class);
        many.insertMany(IntStream.range(0, 3_000)
                .mapToObj(actor -> new Role(actor < 10 ? 2 : actor % 2, actor))
                .toList());
        var colleagues = related(col(Role::filmId), many, col(Role::filmId)).values(col(Role::actorId));

        assertThat(many.where(colleagues.has(11)).count()).isEqualTo(1_495);
        assertThat(many.where(colleagues.has(11).not()).count()).isEqualTo(1_505);
        assertThat(many.query().countBy(colleagues.elements()))
                .hasSize(3_000)
                .allSatisfy((actor, rows) -> assertThat(rows).isEqualTo(actor < 10 ? 10 : 1_495));
    }

    @Test
    void nestedRowsWhoseTextWouldFillTheHeapAreRefused() {
        actors.insert(new Actor(3, "x".repeat(4_000_000)));
        roles.insertMany(
                IntStream.range(0, 50_000).mapToObj(i -> new Role(3, 3)).toList());
        var names = related(col(Film::id), roles, col(Role::filmId))
                .rows(lookup(col(Role::actorId), actors, col(Actor::name)));

        assertRefused(
                ErrorCode.LIMIT_EXCEEDED, () -> films.query().select(names).list());
    }

    @Test
    void aRowWithoutRelatedRowsHasTheValuesOfAnEmptyAggregate() {
        var store = col(Copy::store);
        var age = col(Copy::bought).until(col(Copy::bought), ChronoUnit.DAYS);
        Row row = films.where(col(Film::id).eq(3))
                .select(
                        stock.count(),
                        stock.sum(age),
                        stock.sum(store.times(0.5)),
                        stock.countDistinct(store),
                        stock.avg(store),
                        stock.min(col(Copy::bought)),
                        stock.aggregate(Aggregate.median(store)))
                .first()
                .orElseThrow();

        assertThat(row.values()).containsExactly(0L, 0L, 0.0, 0L, null, null, null);
        assertThat(films.where(stock.limit(0).exists()).count()).isZero();
    }

    @Test
    void aRelationOfAGroupsKeyIsAValueOfTheGroup() {
        var cast = related(col(Copy::filmId), roles, col(Role::filmId));

        assertThat(inventory
                        .query()
                        .groupBy(col(Copy::filmId))
                        .having(cast.exists())
                        .list())
                .extracting(group -> group.get(col(Copy::filmId)))
                .containsExactly(2, 1);
    }

    @Test
    void aWriteMayChooseItsRowsByARelation() {
        assertThat(films.where(stock.exists().not()).delete()).isEqualTo(1);
        assertThat(films.query().list()).extracting(Film::id).containsExactly(1, 2);
    }

    @Test
    void mistakesAreRefusedWithACode() {
        record Counted(int id, long copies) {}
        record Listed(List<Film> copies) {}
        Query<Film> all = films.query();

        assertRefused(
                ErrorCode.TYPE_MISMATCH,
                () -> films.where(
                        related(col(Film::title), inventory, col(Copy::filmId)).exists()));
        assertRefused(
                ErrorCode.INVALID_COLUMN,
                () -> films.where(related(col("id"), inventory, col("film")).exists()));
        assertRefused(
                ErrorCode.INVALID_ARGUMENT,
                () -> related(List.of(col("id"), col("title")), inventory, List.of(col("id"))));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> related(List.of(), inventory, List.of()));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> stock.limit(-1));
        assertRefused(
                ErrorCode.INVALID_QUERY,
                () -> stock.limit(1).where(col(Copy::store).eq(1)));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.select(stock.values(col(Copy::bought))));
        var stores = stock.values(col(Copy::store));
        assertRefused(
                        ErrorCode.TYPE_MISMATCH,
                        () -> all.where(related(stores, films, stores).exists()))
                .hasMessageContaining("one value for each row");
        assertRefused(ErrorCode.INVALID_QUERY, () -> all.orderBy(stock.rows().asc()));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> all.select(stock.rows()).schema());
        assertRefused(
                ErrorCode.TYPE_MISMATCH,
                () -> all.select(Listed.class, stock.rows().as("copies")));
        assertRefused(ErrorCode.INVALID_COLUMN, () -> all.select(Counted.class, stock.count()))
                .hasMessageContaining("as");
        assertRefused(
                ErrorCode.INVALID_COLUMN,
                () -> all.select(Counted.class, col(Film::title).as("id").as("name")));
        assertRefused(
                ErrorCode.INVALID_ARGUMENT,
                () -> Tables.snapshot(films).of(films).where(stock.exists()).count());
    }

    @Test
    void relationsNestSixteenDeep() {
        Relation<Film, Film> self = related(col(Film::id), films, col(Film::id));
        Condition<Film> nested = col(Film::id).gt(1);
        for (int depth = 0; depth < 16; depth++) {
            nested = self.where(nested).exists();
        }
        Condition<Film> deepest = nested;

        assertThat(films.where(deepest).count()).isEqualTo(2);
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> self.where(deepest).exists());
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> self.aggregate(Aggregate.<Film>count().where(deepest)));
    }

    private ColTable<Parent> parents() {
        ColTable<Parent> parents = ColTable.builder(Parent.class)
                .scanThreads(3)
                .onQuery(reports::add)
                .build();
        parents.insertMany(IntStream.range(0, 3000)
                .mapToObj(id -> new Parent(id, "p" + id))
                .toList());
        return parents;
    }

    private ColTable<Child> children(boolean indexed) {
        ColTable<Child> children = ColTable.builder(Child.class)
                .scanThreads(3)
                .onQuery(reports::add)
                .build();
        SplittableRandom random = new SplittableRandom(1);
        children.insertMany(IntStream.range(0, 30_000)
                .mapToObj(id -> new Child(id, id * 7 % 3000, 1, Math.pow(10, random.nextDouble(-9, 9))))
                .toList());
        if (indexed) {
            children.createIndex(col(Child::parent));
            children.rebuildIndexes();
        }
        return children;
    }

    /** Returns how a query's one relation is read, on which its explanation and its report must agree. */
    private String directionOf(Results<?> query) {
        RelationPlan foreseen = query.explain().relations().get(0);
        assertThat(query.list()).isNotEmpty();
        assertThat(reports.get(reports.size() - 1).relations()).containsExactly(foreseen);
        return foreseen.direction() + " " + foreseen.index() + " " + foreseen.missingIndex();
    }

    @ParameterizedTest
    @CsvSource({
        "true, PROBE equality:parent null, WHOLE null null, REVERSE equality:parent null",
        "false, WHOLE null parent, WHOLE null parent, REVERSE null parent"
    })
    void theDirectionFollowsTheCounts(boolean indexed, String ofOne, String ofAll, String ofLookup) {
        ColTable<Parent> parents = parents();
        ColTable<Child> children = children(indexed);
        var count = related(col(Parent::id), children, col(Child::parent)).count();
        var name = lookup(col(Child::parent), parents, col(Parent::name));

        assertThat(directionOf(parents.where(col(Parent::id).eq(5)).select(count)))
                .isEqualTo(ofOne);
        assertThat(directionOf(parents.where(count.eq(10)))).isEqualTo(ofAll);
        assertThat(directionOf(children.where(name.eq("p17")))).isEqualTo(ofLookup);
        assertThat(children.where(name.eq("p17")).explain().toString())
                .contains("relation:")
                .doesNotContain("p17");
        // The console's advice goes by this count: the one parent and the look-up, but not the pass over all.
        assertThat(children.diagnostics().columns().get(1).unindexedEqualityScans())
                .isEqualTo(indexed ? 0 : 2);
    }

    @Test
    void aRelationAsksForTheIndexThatItWouldProbe() {
        ColTable<Child> children = children(true);
        children.query().update(col(Child::parent).map(parent -> parent + 1));
        Results<Row> one = parents()
                .where(col(Parent::id).eq(5))
                .select(related(col(Parent::id), children, col(Child::parent)).count());

        assertThat(directionOf(one)).startsWith("WHOLE");
        assertThat(directionOf(one)).startsWith("PROBE");
    }

    @Test
    void rowsThatShareAKeyGetTheSameFirstOfItsManyRows() {
        ColTable<Child> children = children(false);
        var heaviest = related(col(Child::units), children, col(Child::units))
                .orderBy(col(Child::weight).desc())
                .limit(2)
                .rows();

        assertThat(children.query().select(heaviest.as("top")).stream()
                        .map(row -> row.get("top"))
                        .distinct()
                        .toList())
                .containsExactly(children.query().top(2, col(Child::weight)));
    }

    @Test
    void aConditionAtTheEndOfALongChainOfLookupsFindsItsRows() {
        ColTable<Parent> parents = parents();
        NumberColumn<Parent, Integer, Long> id = col(Parent::id);
        for (int link = 0; link < 250; link++) {
            id = lookup(id, parents, col(Parent::id));
        }

        assertThat(parents.where(id.eq(7)).list()).containsExactly(new Parent(7, "p7"));
    }

    @Test
    void aFloatingSumIsTheSameInEveryDirection() {
        ColTable<Parent> parents = parents();
        var weight =
                related(col(Parent::id), children(true), col(Child::parent)).sum(col(Child::weight));
        List<Row> all = parents.query().select(weight).list();

        for (int id = 0; id < 100; id++) {
            assertThat(parents.where(col(Parent::id).eq(id)).select(weight).list())
                    .containsExactly(all.get(id));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOverflowFailsOnlyTheRowsThatNeedIt(boolean indexed) {
        ColTable<Parent> parents = parents();
        ColTable<Child> children = children(indexed);
        children.where(col(Child::parent).eq(7)).update(col(Child::units).to(Long.MAX_VALUE));
        var own = related(col(Parent::id), children, col(Child::parent));
        var doubled = col(Child::units).times(2);
        Query<Parent> others = parents.where(col(Parent::id).ne(7));

        for (var value : List.of(
                own.sum(col(Child::units)),
                own.max(doubled),
                own.where(doubled.gt(0)).count())) {
            assertThat(others.where(value.gt(0)).select(value).list()).hasSize(2999);
            assertRefused(ErrorCode.OVERFLOW, () -> parents.where(value.gt(0)).count());
            assertRefused(
                    ErrorCode.OVERFLOW,
                    () -> parents.where(col(Parent::id).eq(7)).select(value).list());
            assertRefused(ErrorCode.OVERFLOW, () -> parents.query().max(value));
        }
        assertThat(others.where(own.where(doubled.gt(0)).exists()).count()).isEqualTo(2999);
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> parents.where(own.where(doubled.gt(0)).exists()).count());
        assertThat(others.select(own.rows(doubled)).list()).hasSize(2999);
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> parents.query().select(own.rows(doubled)).list());
        // A key that overflows might be anyone's.
        assertRefused(
                ErrorCode.OVERFLOW,
                () -> others.where(related(col(Parent::id), children, doubled).exists())
                        .count());
    }
}
