package io.colql.internal.view;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Aggregate;
import io.colql.Change;
import io.colql.ColTable;
import io.colql.CollectionColumn;
import io.colql.ColqlException;
import io.colql.Column;
import io.colql.ColumnRef;
import io.colql.Columns;
import io.colql.ErrorCode;
import io.colql.GroupQuery;
import io.colql.NamedColumn;
import io.colql.Query;
import io.colql.Relation;
import io.colql.Results;
import io.colql.Row;
import io.colql.internal.storage.Layout;
import io.colql.internal.view.Shop.Buyer;
import io.colql.internal.view.Shop.Sale;
import io.colql.testing.ManualExecutor;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After each random write, every view equals its query run anew, and each watch's changes add up to its query's rows. */
@Tag("edges")
class RandomViewsTest {
    private static final int SEEDS = Integer.getInteger("colql.views.seeds", 6);

    private Random random = new Random(0);
    private Shop shop = new Shop(random);
    private final List<Runnable> checks = new ArrayList<>();
    private final List<ColTable<?>> views = new ArrayList<>();
    private final ManualExecutor listeners = new ManualExecutor();

    static IntStream seeds() {
        return IntStream.range(0, SEEDS);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void viewsAndWatchesEqualTheirQueries(int seed) {
        random = new Random(seed);
        shop = new Shop(random);
        Map<Integer, Long> unexplained = new HashMap<>();
        for (int step = 0; step < 80; step++) {
            if (step % 30 == 0) {
                addQueries();
            }
            boolean hadOverflow = mayOverflow();
            long reloads = shop.reloads;
            long[] before = recomputations();
            shop.write();
            if (!hadOverflow && !mayOverflow() && reloads == shop.reloads && Layout.PAGE_ROWS > Shop.SALES) {
                long[] after = recomputations();
                Arrays.setAll(after, view -> unexplained.merge(view, after[view] - before[view], Long::sum));
            }
            listeners.runAll();
            checks.forEach(Runnable::run);
        }
        // A fault in following a change would hide behind running the whole query.
        assertThat(unexplained.values()).allMatch(count -> count == 0);
    }

    private boolean mayOverflow() {
        return shop.sales.where(col("amount").gt(100)).exists();
    }

    private long[] recomputations() {
        return views.stream()
                .mapToLong(view -> view.diagnostics().view().recomputations())
                .toArray();
    }

    private void addQueries() {
        ColTable<Row> groups =
                grouped(sales(), pick(saleKeys(), 1 + random.nextInt(2)), pick(aggregates(), 1 + random.nextInt(3)));
        grouped(groups.query(), List.of(col("count").as("size")), List.of(Aggregate.countDistinct("k0")));
        selected(
                groups.where(col("count").gt(1)),
                groups.key().stream().map(Columns::col).toList(),
                List.of(col("count")));
        watched(groups.where(col("count").lt(5)));

        ColTable<Row> byBuyer = grouped(sales(), List.of(col("buyer")), List.of(Aggregate.sum("price")));
        selected(
                buyers(),
                List.of(col("id")),
                List.of(lookup(col("id"), byBuyer, col("a0")), lookup(col("friend"), byBuyer, col("count"))));
        selected(
                sales(),
                List.of(col("id")),
                pick(saleKeys().subList(1, saleKeys().size()), 2));
        selected(buyers(), List.of(col("id")), pick(buyerValues(), 2));
        grouped(buyers(), pick(buyerValues(), 1), List.of(Aggregate.max("id")));

        watched(sales().where(col("buyer").eq(random.nextInt(8))));
        watched(sales().where(col("note").in(List.of("note 1", "note 2")))
                .orderBy("price")
                .limit(3));
        watched(sales().orderBy(col("amount").desc()).offset(random.nextInt(3)).limit(5));
        watched(sales().orderBy(ofBuyer("name").asc()).limitBy(2, "kind").limit(4));
        watched(buyers().where(col("active").eq(true)).limit(4));
    }

    private <E> List<E> pick(List<E> all, int count) {
        List<E> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }

    private NamedColumn ofBuyer(String column) {
        return lookup(col("buyer"), shop.buyers, col(column));
    }

    private Relation<Buyer, Sale> bought() {
        return related(col(Buyer::id), shop.sales, col(Sale::buyer));
    }

    private Query<Sale> sales() {
        return switch (random.nextInt(9)) {
            case 5 ->
                shop.sales.where(Columns.<Sale>search("1", col(Sale::note), ofBuyer("name"))
                        .matches());
            case 6 ->
                shop.sales.where(Columns.when(ofBuyer("active").eq(true), col("price"))
                        .otherwise(col("price").negate())
                        .gt(1));
            case 0 -> shop.sales.where(col("amount").gt(5));
            case 1 -> shop.sales.where(ofBuyer("active").eq(true));
            case 2 -> shop.sales.where(ofBuyer("region").isNull().or(col("kind").eq(Shop.Kind.FILM)));
            case 3 -> shop.sales.where(col("amount").times(2).lt(50));
            case 4 ->
                shop.sales.where(
                        lookup(col(Sale::buyer), shop.buyers, bought().count()).gt(6L));
            default -> shop.sales.query();
        };
    }

    private Query<Buyer> buyers() {
        return switch (random.nextInt(5)) {
            case 0 -> shop.buyers.where(bought().where(col("amount").gt(25)).exists());
            case 1 ->
                shop.buyers.where(
                        bought().where(col("note").eq("note 1")).exists().not());
            case 2 ->
                shop.buyers.where(
                        lookup(col("friend"), shop.buyers, col("active")).eq(true));
            default -> shop.buyers.query();
        };
    }

    private List<ColumnRef<? super Sale, ?>> saleKeys() {
        return List.of(
                col(Sale::tags).elements(),
                col("buyer"),
                col("kind"),
                col("note"),
                col("weight"),
                col("tags"),
                col(Sale::note).upper(),
                Columns.bucket(col("price"), 1),
                Columns.truncate(col("at"), ChronoUnit.MINUTES),
                ofBuyer("active"),
                ofBuyer("name"),
                lookup(ofBuyer("region"), shop.regions, col("name")),
                lookup(col("buyer"), shop.buyers, lookup(col("region"), shop.regions, col("tax"))),
                lookup(col("amount").plus(1), shop.buyers, col("name")));
    }

    private List<ColumnRef<? super Buyer, ?>> buyerValues() {
        return List.of(
                bought().count(),
                bought().sum(col("amount")),
                bought().where(col("kind").eq(Shop.Kind.BOOK)).max(col("price")),
                bought().values(col(Sale::kind)),
                bought().orderBy(col("price").desc()).limit(2).sum(col("weight")),
                related(col(Buyer::region), shop.buyers, col(Buyer::region)).countDistinct(col("name")),
                lookup(col("region"), shop.regions, col("name")));
    }

    private List<Aggregate<Sale, ?>> aggregates() {
        return List.of(
                Aggregate.sum("amount"),
                Aggregate.sum("price"),
                Aggregate.sum("weight"),
                Aggregate.avg("amount"),
                Aggregate.avg("weight"),
                Aggregate.min("amount"),
                Aggregate.max("at"),
                Aggregate.max("weight"),
                Aggregate.min("note"),
                Aggregate.countDistinct("note"),
                Aggregate.countDistinct("amount"),
                Aggregate.median("price"),
                Aggregate.<Sale>stddev("weight"),
                Aggregate.<Sale>count().where(ofBuyer("active").eq(true)),
                Aggregate.<Sale>max("price").where(col("kind").eq(Shop.Kind.GAME)),
                Aggregate.<Sale>sum("price").dividedBy(Aggregate.count()),
                Aggregate.sum(lookup(ofBuyer("region"), shop.regions, col("tax"))));
    }

    @SuppressWarnings("unchecked")
    private static <T> ColumnRef<T, ?>[] named(String prefix, List<? extends ColumnRef<? super T, ?>> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i) instanceof NamedColumn column
                        ? column.as(prefix + i)
                        : columns.get(i) instanceof CollectionColumn<?, ?, ?> set
                                ? set.as(prefix + i)
                                : ((Column<?, ?>) columns.get(i)).as(prefix + i))
                .toArray(ColumnRef[]::new);
    }

    private <T> ColTable<Row> grouped(
            Query<T> rows, List<? extends ColumnRef<? super T, ?>> keys, List<Aggregate<T, ?>> aggregates) {
        GroupQuery<T> all = rows.groupBy(RandomViewsTest.<T>named("k", keys))
                .aggregate(IntStream.range(0, aggregates.size())
                        .mapToObj(i -> aggregates.get(i).as("a" + i))
                        .toList());
        GroupQuery<T> query =
                random.nextInt(3) == 0 ? all.having(Aggregate.<T>count().gt(random.nextInt(4))) : all;
        ColTable<Row> view = query.materialize();
        List<String> names = view.schema().names();
        expect(
                view,
                () -> query.list().stream()
                        .map(group -> valuesOf(names, name -> name.equals("count") ? group.count() : group.get(name)))
                        .toList());
        return view;
    }

    private <T> void selected(
            Query<T> rows,
            List<? extends ColumnRef<? super T, ?>> key,
            List<? extends ColumnRef<? super T, ?>> values) {
        Results<Row> query = rows.select(RandomViewsTest.<T>named(
                "c",
                Stream.<ColumnRef<? super T, ?>>concat(key.stream(), values.stream())
                        .toList()));
        expect(query.materialize(), () -> valuesOf(query));
    }

    private static List<List<?>> valuesOf(Results<Row> query) {
        return query.list().stream()
                .<List<?>>map(row -> valuesOf(query.schema().names(), row::get))
                .toList();
    }

    /** A standard deviation's last bits depend on the ids of its rows, which compaction changes. */
    private static List<?> valuesOf(List<String> names, Function<String, @Nullable Object> row) {
        return names.stream()
                .map(row)
                .map(value -> value instanceof Double number ? (Object) number.floatValue() : value)
                .toList();
    }

    private void expect(ColTable<Row> view, Supplier<List<? extends List<?>>> query) {
        views.add(view);
        checks.add(() -> assertThat(outcomeOf(() -> valuesOf(view.query())))
                .as("%s", view.schema())
                .isEqualTo(outcomeOf(query)));
    }

    /** Returns how often each row comes, or the code of the failure. */
    private static Object outcomeOf(Supplier<? extends Collection<?>> rows) {
        try {
            return rows.get().stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
        } catch (ColqlException failure) {
            assertThat(failure.code()).as("%s", failure).isEqualTo(ErrorCode.OVERFLOW);
            return failure.code();
        }
    }

    private <T> void watched(Query<T> query) {
        List<T> replayed = new ArrayList<>();
        List<RuntimeException> failures = new ArrayList<>();
        List<T> unknown = new ArrayList<>();
        query.watch(listeners, changes -> {
            failures.clear();
            changes.failure().ifPresent(failures::add);
            if (changes.isReset()) {
                replayed.clear();
            }
            if (failures.isEmpty()) {
                changes.stream()
                        .map(Change::before)
                        .filter(row -> row != null && !replayed.remove(row))
                        .forEach(unknown::add);
                changes.stream().map(Change::after).filter(Objects::nonNull).forEach(replayed::add);
            }
        });
        checks.add(() -> {
            assertThat(unknown).isEmpty();
            assertThat(failures.isEmpty() ? outcomeOf(() -> replayed) : ((ColqlException) failures.get(0)).code())
                    .isEqualTo(outcomeOf(query::list));
        });
    }
}
