package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.table.Invariants;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random reads of a table with every shape of index, against a plain list, while writes and rebuilds go on. */
@Tag("edges")
class CompositeIndexTest {
    enum Size {
        S,
        M,
        L
    }

    record Item(
            @PrimaryKey int shop, @PrimaryKey String sku, String name, Size size, Double price, List<String> tags) {}

    private record Check(Condition<Item> condition, Predicate<Item> same) {}

    private record Order(Sort<Item> sort, Comparator<Item> same) {}

    private static final String[] WORDS = {
        "", "a", "A", "ab", "kettle ", "Kettle", "\0", "ΣΊΣ", "σίς", "İ", "\uD83D\uDE00", "a long common start "
    };
    private static final String[] SORTED = {
        "name", "lower(name)", "size+price", "shop+lower(name)+price", "lower(name)+size", "price+sku", "size"
    };

    private final ManualExecutor executor = new ManualExecutor();
    private final Map<List<Object>, Item> model = new LinkedHashMap<>();
    private SplittableRandom random;
    private ColTable<Item> table;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void indexesChangeNoResult(int seed) {
        random = new SplittableRandom(seed);
        table = ColTable.builder(Item.class)
                .sortedIndex(SORTED)
                .equalityIndex("tags", "name+size")
                .executor(executor)
                .clock(new ManualClock())
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .build();
        upsert(900);
        for (int step = 0; step < 120; step++) {
            write();
            for (int task = random.nextInt(4) == 0 ? 500 : random.nextInt(8); task > 0 && executor.runNext(); ) {
                task--;
            }
            for (int read = 0; read < 6; read++) {
                read();
            }
            if (step % 20 == 0) {
                Invariants.check(table);
            }
        }

        assertThat(table.diagnostics().indexes()).allMatch(index -> index.useCount() > 0 && index.failureCount() == 0);
        assertThat(table.diagnostics().scans().values()).allMatch(count -> count > 0);
    }

    private void write() {
        switch (random.nextInt(12)) {
            case 0 -> upsert(150);
            case 1 -> {
                Check doomed = check();
                table.where(doomed.condition()).limit(90).delete();
                model.values()
                        .removeAll(model.values().stream()
                                .filter(doomed.same())
                                .limit(90)
                                .toList());
            }
            case 2, 3, 4, 5 -> upsert(3);
            default -> {}
        }
    }

    private void upsert(int rows) {
        List<Item> items = Stream.generate(() -> new Item(
                        random.nextInt(4),
                        "k" + random.nextInt(400),
                        orNull(text()),
                        orNull(size()),
                        orNull(price()),
                        orNull(Stream.generate(this::word)
                                .limit(random.nextInt(4))
                                .map(word -> word + random.nextInt(6))
                                .toList())))
                .limit(rows)
                .toList();
        table.upsertMany(items);
        items.forEach(item -> model.put(List.of(item.shop(), item.sku()), item));
    }

    private void read() {
        List<Check> checks =
                Stream.generate(this::check).limit(random.nextInt(4)).toList();
        List<Order> orders =
                Stream.generate(this::order).limit(random.nextInt(3)).toList();
        Query<Item> query = table.where(
                        Condition.allOf(checks.stream().map(Check::condition).toList()))
                .orderBy(orders.stream().map(Order::sort).toList());
        List<Item> expected = model.values().stream()
                .filter(item -> checks.stream().allMatch(check -> check.same().test(item)))
                .sorted(orders.stream()
                        .map(Order::same)
                        .reduce(Comparator.comparingInt(item -> 0), Comparator::thenComparing))
                .toList();
        String plan = orders.stream().map(Order::sort).toList() + " " + query.explain();

        assertThat(query.list()).as(plan).isEqualTo(expected);
        assertThat(query.limit(7).page())
                .as(plan)
                .isEqualTo(new ResultPage<>(expected.stream().limit(7).toList(), expected.size()));
        Map<String, Long> facets = expected.stream()
                .filter(item -> item.tags() != null)
                .flatMap(item -> item.tags().stream().distinct())
                .collect(Collectors.groupingBy(tag -> tag, LinkedHashMap::new, Collectors.counting()));
        assertThat(List.<Object>copyOf(query.countBy(col(Item::tags).elements()).entrySet()))
                .as(plan)
                .isEqualTo(facets.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .toList());
        if (!expected.isEmpty()) {
            int at = random.nextInt(expected.size());
            assertThat(query.after(expected.get(at)).limit(9).list())
                    .as(plan)
                    .isEqualTo(expected.stream().skip(at + 1L).limit(9).toList());
        }
    }

    @Test
    void anEmptyRangeOfTextHidesNoRowOfAnotherFromAnOrderedRead() {
        ColTable<Row> letters = Fixtures.tableOf("string", "a", "b", "c", "d", "e");
        letters.createSortedIndex("v");
        letters.rebuildIndexes();
        ReadQuery<Row> last = letters.where(col("v").<Row>between("a", "d").or(col("v").between("z", "b")))
                .orderBy(col("v").desc())
                .limit(1);

        assertThat(last.explain().reasonCode()).isEqualTo(ReasonCode.INDEX_ORDER);
        assertThat(Fixtures.cells(last)).containsExactly("d");
    }

    @Test
    void aPageGoesOnBehindARowThatWasDeleted() {
        table = ColTable.builder(Item.class).sortedIndex("size").build();
        List<Item> items = IntStream.range(0, 30)
                .mapToObj(i -> new Item(i * 7 % 30, "k", null, Size.M, null, null))
                .toList();
        table.insertMany(items);

        table.deleteByKey(items.get(9).shop(), "k");

        assertThat(table.query().orderBy("size").after(items.get(9)).list()).isEqualTo(items.subList(10, 30));
        assertThat(table.query()
                        .orderBy(col("shop").desc(), col("sku").asc())
                        .after(Map.of("shop", 2, "sku", "k"))
                        .list())
                .extracting(Item::shop)
                .containsExactly(1, 0);
    }

    private Check check() {
        String text = text();
        String tag = word() + random.nextInt(6);
        List<String> tags = List.of(tag, word() + random.nextInt(6));
        Size size = size();
        double price = price();
        int shop = random.nextInt(4);
        return switch (random.nextInt(18)) {
            case 0 -> onName(col(Item::name).eq(text), text::equals);
            case 1 -> onName(col(Item::name).in(List.of(text, "a", "A")), List.of(text, "a", "A")::contains);
            case 2 -> onName(col(Item::name).startsWith(text), name -> name.startsWith(text));
            case 3 ->
                onName(
                        col(Item::name).startsWithIgnoreCase(text),
                        name -> fold(name).startsWith(fold(text)));
            case 4 ->
                onName(col(Item::name).eqIgnoreCase(text), name -> fold(name).equals(fold(text)));
            case 5 -> onName(col(Item::name).gt(text), name -> byCodePoint(name, text) > 0);
            case 6 -> new Check(col(Item::name).isNull(), item -> item.name() == null);
            case 7, 8 -> new Check(col(Item::size).eq(size), item -> item.size() == size);
            case 9 ->
                new Check(
                        col(Item::price).between(price, price + 2),
                        item -> item.price() != null && item.price() >= price && item.price() <= price + 2);
            case 10 -> new Check(col(Item::price).eq(price), item -> item.price() != null && item.price() == price);
            case 11 -> new Check(col(Item::shop).in(List.of(shop, 2)), item -> item.shop() == shop || item.shop() == 2);
            case 12 ->
                new Check(
                        col(Item::shop).eq(shop).and(col(Item::sku).in(List.of("k1", "k2"))),
                        item -> item.shop() == shop && List.of("k1", "k2").contains(item.sku()));
            case 13 -> onTags(col(Item::tags).has(tag), held -> held.contains(tag));
            case 14 -> onTags(col(Item::tags).hasAny(tags), held -> !Collections.disjoint(held, tags));
            case 15 ->
                random.nextBoolean()
                        ? onTags(col(Item::tags).hasAll(tags), held -> held.containsAll(tags))
                        : onTags(col(Item::tags).isEmpty(), List::isEmpty);
            case 16 -> new Check(col(Item::shop).eq(shop), item -> item.shop() == shop);
            default -> {
                Check one = check();
                Check other = check();
                yield new Check(
                        one.condition().or(other.condition()), one.same().or(other.same()));
            }
        };
    }

    private static Check onName(Condition<Item> condition, Predicate<String> same) {
        return new Check(condition, item -> item.name() != null && same.test(item.name()));
    }

    private static Check onTags(Condition<Item> condition, Predicate<List<String>> same) {
        return new Check(condition, item -> item.tags() != null && same.test(item.tags()));
    }

    private Order order() {
        return switch (random.nextInt(5)) {
            case 0 -> order(col(Item::name), Item::name, CompositeIndexTest::byCodePoint);
            case 1 -> {
                Order order = order(col(Item::name), Item::name, (a, b) -> byCodePoint(fold(a), fold(b)));
                yield new Order(order.sort().ignoreCase(), order.same());
            }
            case 2 -> order(col(Item::size), Item::size, Comparator.naturalOrder());
            case 3 -> order(col(Item::sku), Item::sku, Comparator.naturalOrder());
            default -> order(col(Item::price), Item::price, Comparator.comparingDouble(price -> price + 0.0));
        };
    }

    private <V> Order order(Column<Item, V> column, Function<Item, V> value, Comparator<V> ascending) {
        boolean descending = random.nextBoolean();
        Sort<Item> sort = descending ? column.desc() : column.asc();
        Comparator<V> values = descending ? ascending.reversed() : ascending;
        return random.nextInt(4) == 0
                ? new Order(sort.nullsFirst(), Comparator.comparing(value, Comparator.nullsFirst(values)))
                : new Order(sort, Comparator.comparing(value, Comparator.nullsLast(values)));
    }

    private static int byCodePoint(String left, String right) {
        return Arrays.compare(left.codePoints().toArray(), right.codePoints().toArray());
    }

    private static String fold(String text) {
        return text.codePoints()
                .map(Character::toUpperCase)
                .map(Character::toLowerCase)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private String word() {
        return WORDS[random.nextInt(WORDS.length)];
    }

    private String text() {
        return Stream.generate(this::word).limit(1L + random.nextInt(3)).collect(Collectors.joining());
    }

    private Size size() {
        return Size.values()[random.nextInt(3)];
    }

    private double price() {
        return random.nextInt(-20, 20) / (random.nextBoolean() ? 2.0 : -2.0);
    }

    private <V> V orNull(V value) {
        return random.nextInt(12) == 0 ? null : value;
    }
}
