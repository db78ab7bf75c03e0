package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.internal.table.Invariants;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table with indexes in every state, and one without, get the same writes and must give the same answers. */
@Tag("edges")
class SearchUnderWritesTest {
    record Item(@PrimaryKey int id, String name, @Nullable String note, int price) {}

    private static final NumberColumn<Item, Integer, Long> ID = col(Item::id);
    private static final NumberColumn<Item, Integer, Long> PRICE = col(Item::price);
    private static final TextColumn<Item> NAME = col(Item::name);

    private final Set<ScanType> seen = EnumSet.noneOf(ScanType.class);
    private Random random = new Random(0);
    private int nextId;

    private String words(int most) {
        return IntStream.range(0, 1 + random.nextInt(most))
                .mapToObj(i -> random.ints(1 + random.nextInt(random.nextInt(4) == 0 ? 10 : 3), 0, 4)
                        .mapToObj(letter -> "aAéb".substring(letter, letter + 1))
                        .collect(Collectors.joining()))
                .collect(Collectors.joining(" "));
    }

    private Item item(int id) {
        return new Item(id, words(3), random.nextInt(4) == 0 ? null : words(6), random.nextInt(50));
    }

    private List<Item> items(int count) {
        return Stream.generate(() -> item(nextId++)).limit(count).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theSameRowsComeInTheSameOrder(int seed) {
        random = new Random(seed);
        ManualExecutor executor = new ManualExecutor();
        ColTable<Item> indexed = ColTable.builder(Item.class)
                .searchIndex("name", "note")
                .sortedIndex("price", "name collate fr")
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .executor(executor)
                .clock(new ManualClock())
                .build();
        ColTable<Item> plain = ColTable.builder(Item.class).build();
        List<Item> first = items(200);
        indexed.replaceAll(first);
        plain.replaceAll(first);
        compare(indexed, plain);
        for (int step = 0; step < 120; step++) {
            TableView<Item> indexedBefore = indexed.snapshot();
            TableView<Item> plainBefore = plain.snapshot();
            Consumer<MutableTable<Item>> write = randomWrite(step);
            if (step % 7 == 3) {
                rollBack(indexed, plain, write);
            } else {
                write.accept(indexed);
                write.accept(plain);
            }
            compare(indexed, plain);
            compare(indexedBefore, plainBefore);
            for (int tasks = step % 20 < 12 ? 0 : random.nextInt(12); tasks > 0 && executor.runNext(); tasks--) {
                Invariants.check(indexed);
            }
        }
        assertThat(seen).containsExactlyInAnyOrder(ScanType.values());
    }

    private Consumer<MutableTable<Item>> randomWrite(int step) {
        int id = nextId - 1 - random.nextInt(random.nextBoolean() ? 3 : 150);
        Item changed = item(id);
        if (step % 40 == 25) {
            return table -> table.where(PRICE.lt(30)).delete();
        }
        if (step % 40 == 30) {
            List<Item> many = items(280);
            return table -> table.insertMany(many);
        }
        List<Item> few = items(1 + random.nextInt(2));
        return switch (random.nextInt(5)) {
            case 0 -> table -> table.insertMany(few);
            case 1 -> table -> table.where(ID.eq(id)).delete();
            case 2 -> table -> table.where(ID.between(id - 3, id)).update(NAME.to(changed.name()));
            default -> table -> table.upsert(changed);
        };
    }

    /** What a search learns inside a write that fails must not outlive it. */
    private void rollBack(ColTable<Item> indexed, ColTable<Item> plain, Consumer<MutableTable<Item>> write) {
        assertThatThrownBy(() -> indexed.write(one -> plain.write(other -> {
                    write.accept(one);
                    write.accept(other);
                    compare(one, other);
                    throw new UnsupportedOperationException();
                })))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    private void compare(TableView<Item> indexed, TableView<Item> plain) {
        String text = words(2);
        Search<Item> exact = search(text, NAME, col(Item::note));
        Search<Item> hit = random.nextBoolean() ? exact : exact.withTypos();
        Condition<Item> condition = switch (random.nextInt(5)) {
            case 0 -> hit.matches().and(PRICE.gte(random.nextInt(50)));
            case 1 -> hit.matches().or(ID.eq(nextId - 1));
            case 2 -> hit.matches().not();
            default -> hit.matches();
        };
        List<Sort<Item>> orders = List.of(
                hit.rank().asc(),
                PRICE.desc(),
                NAME.asc().collate(Locale.FRENCH),
                NAME.desc().collate(Locale.FRENCH));
        Sort<Item> order = orders.get(random.nextInt(orders.size()));
        int limit = random.nextBoolean() ? 5 : 1000;
        Function<TableView<Item>, List<Object>> answers = table -> List.of(
                table.where(condition).orderBy(order).limit(limit).page(),
                table.where(condition).countBy(PRICE),
                table.where(hit.matches()).select(ID, hit.rank()).list());
        seen.add(indexed.where(hit.matches()).explain().scanType());
        assertThat(answers.apply(indexed)).as("%s by %s", text, order).isEqualTo(answers.apply(plain));
    }
}
