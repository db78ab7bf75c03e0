package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.ibm.icu.text.Collator;
import io.colql.internal.table.Invariants;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("edges")
class CollateTest {
    enum Kind {
        ZINC,
        IRON,
        COPPER
    }

    record Item(
            @PrimaryKey int id,
            @SortedIndex(collate = "fr") @Nullable String name,
            Kind kind) {}

    private static final TextColumn<Item> NAME = col(Item::name);

    private static ColTable<Item> items(List<@Nullable String> names) {
        ColTable<Item> items = ColTable.builder(Item.class).build();
        items.replaceAll(IntStream.range(0, names.size())
                .mapToObj(id -> new Item(id, names.get(id), Kind.values()[id % 3]))
                .toList());
        return items;
    }

    @ParameterizedTest
    @CsvSource({
        "fr,eau Éclair étui Fondue Zinc",
        "de,Apfel Äpfel Ast Maße Mast Zange",
        "sv,Apa Zebra Ångest Äpple Öl",
        "tr,cam çam ılık Irmak iğne İzmir",
        "el,αβγό Άλφα βήτα Ωμέγα",
        "zh,啊 壶 水 中",
        "en-u-kn,a2 a10"
    })
    void textComesInTheOrderOfItsLanguage(String tag, String ordered) {
        List<String> expected = List.of(ordered.split(" "));
        ColTable<Item> items =
                items(expected.stream().sorted(Comparator.reverseOrder()).toList());

        assertThat(items.query()
                        .orderBy(NAME.asc().collate(Locale.forLanguageTag(tag)))
                        .list())
                .extracting(Item::name)
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"en-u-ks-bogus", "en-u-kn-maybe", "en-u-kr-xyzw", "en-u-vt-0041", "ja-u-kh"})
    void anExtensionThatIcuRejectsIsRefusedBeforeAnyRowIsRead(String tag) {
        ColTable<Item> items = items(List.of());

        Refusals.assertRefused(
                ErrorCode.INVALID_ARGUMENT,
                () -> items.query().orderBy(NAME.asc().collate(Locale.forLanguageTag(tag))));
        Refusals.assertRefused(ErrorCode.INVALID_INDEX, () -> items.createSortedIndex("name collate " + tag));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sortsWindowsAndKeysetsAgreeWithIcuWithOrWithoutAnIndex(boolean ignoreCase) {
        Random random = new Random(3);
        List<String> letters = List.of("e", "E", "é", "e\u0301", "z", "œ", " ", "a long shared beginning");
        ColTable<Item> items = items(IntStream.range(0, 700)
                .<@Nullable String>mapToObj(id -> id % 50 == 0
                        ? null
                        : random.ints(random.nextInt(5), 0, letters.size())
                                .mapToObj(letters::get)
                                .collect(Collectors.joining()))
                .toList());
        items.createSortedIndex("lower(name) collate fr");
        Collator icu = Collator.getInstance(Locale.FRENCH);
        icu.setStrength(ignoreCase ? Collator.SECONDARY : Collator.TERTIARY);
        String index = (ignoreCase ? "lower(name)" : "name") + " collate fr";
        for (boolean indexed : List.of(true, false)) {
            for (boolean descending : List.of(false, true)) {
                Sort<Item> sort = (descending ? NAME.desc() : NAME.asc()).collate(Locale.FRENCH);
                Query<Item> query = items.query().orderBy(ignoreCase ? sort.ignoreCase() : sort);
                Comparator<String> byIcu = descending ? (a, b) -> icu.compare(b, a) : icu::compare;
                List<Item> expected = items.query().stream()
                        .sorted(Comparator.comparing(Item::name, Comparator.nullsLast(byIcu)))
                        .toList();

                assertThat(query.limit(5).explain().selectedIndex()).isEqualTo(indexed ? "sorted:" + index : null);
                assertThat(query.list()).isEqualTo(expected);
                for (int at = 0; at < expected.size() - 6; at += 33) {
                    assertThat(query.after(expected.get(at)).limit(5).list())
                            .isEqualTo(expected.subList(at + 1, at + 6));
                }
            }
            assertThat(items.where(NAME.eq("é")).list())
                    .isNotEmpty()
                    .isEqualTo(items.query()
                            .filter(item -> "é".equals(item.name()))
                            .list());
            assertThat(items.where(NAME.gt("z")).count())
                    .isEqualTo(items.query()
                            .filter(item -> item.name() != null && item.name().compareTo("z") > 0)
                            .count());
            Invariants.check(items);
            items.dropSortedIndex(index);
        }
    }

    @Test
    void aLatePageStartsWhereItsRowIsInTheIndex() {
        ColTable<Item> items =
                items(IntStream.range(1000, 3000).mapToObj(id -> "é" + id).toList());
        Query<Item> page = items.query()
                .orderBy(NAME.asc().collate(Locale.FRENCH))
                .after(items.findBy(col(Item::id), 1990).orElseThrow());

        assertThat(page.limit(5).explain().candidateRows()).isEqualTo(10);
    }

    @Test
    void enumsAndGroupsGoByTheirNames() {
        ColTable<Item> items = items(IntStream.range(0, 300)
                .mapToObj(id -> id % 2 == 0 ? "Zinc" : "Éclair")
                .toList());
        Query<Item> byKind = items.query().orderBy(col(Item::kind).asc().collate(Locale.ENGLISH));
        List<Item> all = byKind.list();

        assertThat(all.stream().map(Item::kind).distinct()).containsExactly(Kind.COPPER, Kind.IRON, Kind.ZINC);
        assertThat(byKind.limit(3).list()).isEqualTo(all.subList(0, 3));
        assertThat(byKind.after(all.get(150)).list()).isEqualTo(all.subList(151, 300));
        assertThat(items.query()
                        .groupBy(NAME)
                        .orderBy(NAME.asc().collate(Locale.FRENCH))
                        .list())
                .extracting(group -> group.get(NAME))
                .containsExactly("Éclair", "Zinc");
    }

    @Test
    void onlyTextHasAnAlphabet() {
        ColTable<Item> items = items(List.of());
        assertThatThrownBy(() -> items.query().orderBy(col(Item::id).asc().collate(Locale.FRENCH)))
                .hasMessageContaining("collate");
        assertThatThrownBy(() -> items.createSortedIndex("id collate fr")).hasMessageContaining("on a string");
        assertThatThrownBy(() -> items.createIndex("name collate fr")).hasMessageContaining("only a sorted index");
        assertThatThrownBy(() -> items.createSortedIndex("name collate français"))
                .hasMessageContaining("language tag");
    }
}
