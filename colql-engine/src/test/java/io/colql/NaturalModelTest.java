package io.colql;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys of several columns, embedded records, collections and converters, on rows few enough to check by eye. */
class NaturalModelTest {
    record Money(@ColqlType("decimal(2)") BigDecimal amount, Currency currency) {}

    @ColqlTable(value = "products", sortedIndexes = "category+price.amount")
    record Product(
            @PrimaryKey String shop,
            @PrimaryKey String sku,
            @SortedIndex(ignoreCase = true) String name,
            String category,
            Money price,
            @EqualityIndex Set<String> tags,
            OffsetDateTime updated) {}

    private static final Currency EUR = Currency.getInstance("EUR");
    private static final OffsetDateTime NOON = OffsetDateTime.parse("2024-05-31T12:00:00.000000001+05:45");
    private static final Product KETTLE =
            new Product("berlin", "A-1", "Kettle", "kitchen", euros("19.99"), Set.of("sale", "new"), NOON);
    private static final Product KETCHUP = new Product(
            "berlin",
            "A-2",
            "ketchup",
            "food",
            euros("2.50"),
            Set.of("sale"),
            NOON.withOffsetSameInstant(ZoneOffset.ofHours(-3)));
    private static final Product PAN = new Product("paris", "A-1", "Pan", "kitchen", null, Set.of(), NOON.plusNanos(1));
    private static final Product BLANK = new Product("paris", "B", null, null, euros("0.00"), null, null);

    private final ColTable<Product> products = builder().build();

    private static ColTable.Builder<Product> builder() {
        return ColTable.builder(Product.class)
                .converter(Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance);
    }

    private static Money euros(String amount) {
        return new Money(new BigDecimal(amount), EUR);
    }

    @BeforeEach
    void fill() {
        products.replaceAll(List.of(KETTLE, KETCHUP, PAN, BLANK));
    }

    @Test
    void rowsComeBackAsTheyWentIn() {
        assertThat(products.query().list()).containsExactly(KETTLE, KETCHUP, PAN, BLANK);
        assertThat(products.schema())
                .hasToString(
                        "(shop string?, sku string?, name string?, category string?, price.amount decimal(2)?, price.currency string?, tags set(string)?, updated offset_datetime?)");
        assertThat(products.key()).containsExactly("shop", "sku");
        assertThat(products.diagnostics().indexes())
                .extracting(IndexDiagnostics::name)
                .containsExactly(
                        "unique:shop+sku", "equality:tags", "sorted:lower(name)", "sorted:category+price.amount");
    }

    @Test
    void theKeyFindsUpdatesUpsertsAndDeletesWhateverOtherUniqueIndexesThereAre() {
        products.createUniqueIndex("name");
        Product moved = new Product("berlin", "A-1", "Kettle 2", null, null, null, null);

        products.upsert(moved);

        assertThat(products.findByKey("berlin", "A-1")).contains(moved);
        assertThat(products.findBy("shop+sku", List.of("paris", "B"))).contains(BLANK);
        assertThat(products.findByKey("paris", "A-2")).isEmpty();
        assertThat(products.updateByKey(
                        List.of("paris", "A-1"), col(Product::price).to(euros("7.00"))))
                .isEqualTo(1);
        assertThat(products.findByKey("paris", "A-1").orElseThrow().price()).isEqualTo(euros("7.00"));
        assertThat(products.deleteByKey("berlin", "A-2")).isEqualTo(1);
        assertThat(products.size()).isEqualTo(3);
    }

    @Test
    void anEmbeddedRecordCanBeTheKey() {
        record Id(int order, short line) {}
        record Line(@PrimaryKey Id id, LocalTime at, Duration took) {}
        ColTable<Line> lines = ColTable.of(Line.class);
        Line line = new Line(new Id(1, (short) 2), LocalTime.MAX, Duration.ofNanos(-1));
        lines.upsert(line);

        assertThat(lines.findByKey(line.id()))
                .isEqualTo(lines.findByKey(1, 2))
                .isEqualTo(lines.findBy(col(Line::id), line.id()))
                .contains(line);
        assertRefused(ErrorCode.NULL_VALUE, () -> lines.insert(new Line(null, null, null)))
                .hasMessageContaining("'id.order'");
    }

    @Test
    void theDesignsQueriesUseTheirIndexes() {
        Query<Product> typeAhead = products.where(col(Product::name).startsWithIgnoreCase("KET"))
                .orderBy(col(Product::name).asc().ignoreCase())
                .limit(10);
        Query<Product> byPrice = products.where(col(Product::category).eq("kitchen"))
                .orderBy(col(Product::price, Money::amount).desc());
        Query<Product> tagged = products.where(col(Product::tags).hasAll(List.of("sale", "new")));

        assertThat(typeAhead.list()).containsExactly(KETCHUP, KETTLE);
        assertThat(byPrice.list()).containsExactly(KETTLE, PAN);
        assertThat(tagged.list()).containsExactly(KETTLE);
        assertThat(Stream.of(typeAhead, byPrice, tagged)
                        .map(query -> query.explain().selectedIndex()))
                .containsExactly("sorted:lower(name)", "sorted:category+price.amount", "equality:tags");
        assertThat(products.where(col(Product::price).isNull()).list()).containsExactly(PAN);
    }

    @Test
    void elementsAreCountedAndGroupedOnceForEachRow() {
        var elements = col(Product::tags).elements();
        var cheapest = Aggregate.min(col(Product::price, Money::amount));

        assertThat(products.query().countBy(elements)).containsExactly(entry("sale", 2L), entry("new", 1L));
        assertThat(products.query().countDistinct(elements)).isEqualTo(2);
        assertThat(products.query()
                        .groupBy(elements, col(Product::shop))
                        .aggregate(cheapest)
                        .orderBy(elements.desc())
                        .list())
                .map(group -> group.get(elements) + " " + group.count() + " "
                        + group.get(cheapest).orElseThrow())
                .containsExactly("sale 2 2.50", "new 1 19.99");
        assertRefused(ErrorCode.INVALID_QUERY, () -> products.where(elements.eq("sale")));
        assertRefused(ErrorCode.TYPE_MISMATCH, () -> products.query().orderBy("tags"));
    }

    @Test
    void aTimeKeepsItsOffsetAndComparesAsAnInstant() {
        assertThat(products.where(col(Product::updated).eq(NOON)).list()).containsExactly(KETTLE, KETCHUP);
        assertThat(products.query().max(col(Product::updated))).contains(PAN.updated());

        products.updateByKey(List.of("berlin", "A-1"), col(Product::updated).to(KETCHUP.updated()));

        assertThat(products.query().first().orElseThrow().updated()).isEqualTo(KETCHUP.updated());
    }

    @Test
    void aTypedColumnGivesTheComponentAndANamedOneTheStoredValue() {
        var currency = col(Product::price, Money::currency);
        record Summary(String sku, Money price) {}

        assertThat(products.where(currency.eq(EUR)).count())
                .isEqualTo(products.where(col("price.currency").eq("EUR")).count())
                .isEqualTo(3);
        assertThat(products.query().distinct(currency)).containsExactly(EUR, null);
        assertThat(products.query().max(currency)).contains(EUR);
        assertThat(products.query().groupBy("price.currency").list().get(0).get(currency))
                .isEqualTo(EUR);
        assertThat(products.query().select("price").first().orElseThrow())
                .containsExactly(entry("price.amount", new BigDecimal("19.99")), entry("price.currency", "EUR"));
        assertThat(products.query().select(Summary.class).first()).contains(new Summary("A-1", KETTLE.price()));
    }

    @Test
    void aSnapshotHoldsAllOfIt() {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        products.writeTo(file);
        ColTable<Product> restored = builder().build();

        restored.restore(new ByteArrayInputStream(file.toByteArray()));

        assertThat(restored.query().list()).isEqualTo(products.query().list());
        assertThat(ColTable.read(new ByteArrayInputStream(file.toByteArray()))
                        .query()
                        .list())
                .isEqualTo(products.query().asRows().list());
    }

    @Test
    void eachMistakeNamesItsPlaceAndChangesNothing() {
        Set<String> withNull = new HashSet<>(Arrays.asList("a", null));

        assertRefused(ErrorCode.NULL_VALUE, () -> products.upsert(new Product("x", null, "", "", null, null, null)))
                .hasMessageContaining("'sku'");
        assertRefused(
                        ErrorCode.NULL_VALUE,
                        () -> products.query().update(col("shop").to(null)))
                .hasMessageContaining("'shop'");
        assertRefused(
                        ErrorCode.NULL_VALUE,
                        () -> products.query().update(col(Product::tags).to(withNull)))
                .hasMessageContaining("'tags'");
        assertRefused(
                        ErrorCode.NULL_VALUE,
                        () -> products.query().update(col("price.amount").to(null)))
                .hasMessageContaining("'price.amount'");
        assertRefused(
                        ErrorCode.NULL_VALUE,
                        () -> products.insert(new Product("x", "y", "", "", new Money(null, null), null, null)))
                .hasMessageContaining("every component of price");
        assertRefused(
                        ErrorCode.TYPE_MISMATCH,
                        () -> products.where(col("sku").eq("B"))
                                .update(col("price.currency").to("??")))
                .hasMessageContaining("'price.currency'")
                .hasCauseInstanceOf(IllegalArgumentException.class);
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> products.insert(PAN))
                .hasMessageContaining("'shop+sku'")
                .hasMessageContaining("\"paris\", \"A-1\"");
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> products.findByKey("berlin"));
        assertRefused(
                        ErrorCode.INVALID_COLUMN,
                        () -> products.where(col("price.amout").eq(1)))
                .hasMessageContaining("price.amount");
        assertRefused(ErrorCode.INVALID_COLUMN, () -> products.createIndex("shop+nope"))
                .hasMessageContaining("'nope'");
        assertRefused(ErrorCode.INVALID_INDEX, () -> products.createSortedIndex("tags"));
        assertRefused(ErrorCode.INVALID_INDEX, () -> products.createIndex("lower(name)"));
        assertRefused(ErrorCode.INVALID_INDEX, () -> products.dropUniqueIndex("shop+sku"));
        assertThat(products.query().list()).containsExactly(KETTLE, KETCHUP, PAN, BLANK);
    }

    record Node(int id, Edge next) {}

    record Edge(Node to) {}

    @Test
    void aRecordThatContainsItselfOrLacksAConverterIsRefused() {
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Node.class))
                .hasMessageContaining("table 'node', column 'next.to'");
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Product.class))
                .hasMessageContaining("'price.currency'")
                .hasMessageContaining("converter");
    }

    @Test
    void aColumnsOwnNameWinsAndTwoNamesStayTwoIndexes() {
        Schema schema = Schema.builder()
                .column("a", "int32")
                .column("b", "int32")
                .column("a+b", "int32")
                .build();
        ColTable<Row> table = ColTable.builder(schema)
                .uniqueIndex("a", "b")
                .sortedIndex("a+b", "b + a+b")
                .build();
        table.insert(Row.of(Map.of("a", 1, "b", 1, "a+b", 2)));
        table.rebuildIndexes();

        assertThat(table.where(col("a+b").gt(1)).explain().selectedIndex()).isEqualTo("sorted:a+b");
        assertThat(table.diagnostics().indexes()).hasSize(4);
        assertRefused(ErrorCode.DUPLICATE_KEY, () -> table.insert(Row.of(Map.of("a", 1, "b", 2, "a+b", 3))))
                .hasMessageContaining("is written a+b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            list(string) | a, b,a          | [a, b, a]
            set(string)  | ["b","a,c"]     | [a,c, b]
            set(int32)   | {3,-1,3}        | [-1, 3]
            list(int64)  | []              | []
            time         | 07:30           | 07:30
            duration     | PT1H30M         | PT1H30M
            """)
    void newTypesParseTheirText(String type, String text, String value) {
        assertThat(ColumnType.parse(type)).hasToString(type);
        assertThat(ColumnType.parse(type).parseValue(text)).hasToString(value);
    }

    @Test
    void keysAndPositionsHaveLimits() {
        Schema.Builder wide = Schema.builder();
        IntStream.range(0, 17).forEach(column -> wide.column("c" + column, "int8"));
        ColTable.Builder<Row> builder = ColTable.builder(wide.build());

        assertRefused(
                ErrorCode.LIMIT_EXCEEDED, () -> builder.key(wide.build().names().toArray(String[]::new)));
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> products.query()
                        .orderBy(Collections.nCopies(65, col(Product::name).asc()))
                        .after(PAN));
    }

    @Test
    void aConvertedValueIsStoredEvenIfItWasChangedInPlaceButOnlyIfItReadsBack() {
        record Inner(StringBuilder text) {}
        record Note(@PrimaryKey int id, Inner inner) {}
        ColTable<Note> notes = ColTable.builder(Note.class)
                .converter(
                        StringBuilder.class,
                        ColumnType.STRING,
                        StringBuilder::toString,
                        text -> new StringBuilder(text.substring(0, 1)).append(text.substring(1)))
                .build();
        notes.insert(new Note(1, new Inner(new StringBuilder("a"))));

        notes.updateByKey(1, note -> {
            note.inner().text().append('b');
            return note;
        });

        assertRefused(ErrorCode.TYPE_MISMATCH, () -> notes.insert(new Note(2, new Inner(new StringBuilder()))));
        assertThat(notes.query().distinct("inner.text")).containsExactly("ab");
        assertRefused(
                ErrorCode.INVALID_ARGUMENT,
                () -> builder()
                        .converter(
                                Long.class, ColumnType.STRING, String::valueOf, (String text) -> Long.valueOf(text)));
    }
}
