package io.colql;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.colql.internal.table.Invariants;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs random writes and reads on indexed records with embedded records, collections and a converter, against a twin of
 * flat {@link Row}s without those indexes, which is the kind of table that {@link OracleTest} holds to H2.
 */
@Tag("edges")
class RecordOracleTest {
    enum Colour {
        RED,
        GREEN,
        BLUE
    }

    record Id(int shop, String sku) {}

    record Code(String text) {}

    record Hours(LocalTime opens, Duration lasts) {}

    record Offer(@ColqlType("decimal(2)?") BigDecimal amount, Hours hours, Set<Colour> colours) {}

    @ColqlTable(
            value = "items",
            equalityIndexes = {"offer.colours", "links", "code+offer.hours.opens"},
            sortedIndexes = {"id.shop+offer.amount", "offer.hours", "code+lower(name)", "updated"})
    record Item(
            @PrimaryKey Id id,
            @SortedIndex(ignoreCase = true) String name,
            Code code,
            Offer offer,
            List<UUID> links,
            OffsetDateTime updated) {}

    private static final int KEY_COLUMNS = 2;
    private static final List<List<Integer>> INDEXED =
            List.of(List.of(0, 1), List.of(0, 4), List.of(5, 6), List.of(3, 2), List.of(3, 5), List.of(2), List.of(9));

    private final ManualExecutor executor = new ManualExecutor();
    private final ManualClock clock = new ManualClock();
    private final List<RandomColumn> columns = new ArrayList<>();
    private Dice dice;

    static LongStream seeds() {
        Long seed = Long.getLong("colql.seed");
        return seed != null ? LongStream.of(seed) : LongStream.range(0, Long.getLong("colql.seeds", 3));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void recordsAgreeWithRows(long seed) {
        dice = new Dice(seed);
        ColTable<Item> items = ColTable.builder(Item.class)
                .converter(Code.class, ColumnType.STRING, Code::text, Code::new)
                .indexing(IndexingPolicy.defaults()
                        .withMode(seed % 3 == 2 ? IndexingPolicy.Mode.SYNC : IndexingPolicy.Mode.BACKGROUND))
                .executor(executor, dice.of(1, 3))
                .clock(clock)
                .build();
        Schema.Builder schema = Schema.builder();
        items.schema().columns().forEach((name, type) -> {
            ColumnType plain = ColumnType.parse(type.toString().replace("?", ""));
            int nullPercent = columns.size() < KEY_COLUMNS ? 0 : dice.of(3, 30, 70);
            columns.add(
                    columns.isEmpty() ? RandomColumn.keyPart(name, plain, dice) : columnOf(name, plain, nullPercent));
            schema.column(name, plain.nullable());
        });
        ColTable<Row> twin =
                ColTable.builder(schema.build()).key("id.shop", "id.sku").build();

        for (int round = 0; round < 60; round++) {
            switch (twin.size() < 100 ? -1 : dice.below(12)) {
                case -1 -> upsert(items, twin, 400);
                case 0, 1 -> inTransactions(items, twin, /* abort= */ false);
                case 2 ->
                    assertThatIllegalStateException().isThrownBy(() -> inTransactions(items, twin, /* abort= */ true));
                case 3 -> {
                    ByteArrayOutputStream file = new ByteArrayOutputStream();
                    dice.<ColTable<?>>of(items, twin).writeTo(file);
                    items.restore(new ByteArrayInputStream(file.toByteArray()));
                }
                default -> write(items, twin);
            }
            for (int read = 0; read < 8; read++) {
                read(items, twin);
                clock.advance(Duration.ofSeconds(1));
                dice.times(dice.of(0, 1, 2, 10, 100), executor::runNext);
            }
        }

        assertThat(items.query().list()).isEqualTo(itemsOf(twin.query().list()));
        Invariants.check(items);
        assertThat(items.diagnostics().indexes())
                .allSatisfy(index -> assertThat(index.failureCount()).isZero())
                .filteredOn(index -> index.useCount() > 0)
                .hasSizeGreaterThan(5);
    }

    private RandomColumn columnOf(String name, ColumnType type, int nullPercent) {
        return nullPercent == 0
                ? RandomColumn.unique(name, type, dice)
                : RandomColumn.of(name, type, nullPercent, dice);
    }

    private void inTransactions(ColTable<Item> items, ColTable<Row> twin, boolean abort) {
        items.write(itemsTransaction -> twin.write(twinTransaction -> {
            for (int i = dice.of(1, 2, 4); i > 0; i--) {
                write(itemsTransaction, twinTransaction);
                executor.runNext();
                read(itemsTransaction, twinTransaction);
            }
            if (abort) {
                throw new IllegalStateException("abort");
            }
        }));
    }

    private void write(MutableTable<Item> items, MutableTable<Row> twin) {
        RandomSelection rows = RandomSelection.of(columns, dice);
        Query<Item> selected = (Query<Item>) rows.on(items, this::rowOf);
        Row fresh = row();
        Item item = itemOf(fresh);
        Consumer<Long> twinAgrees = count ->
                assertThat(count).as(rows.sql()).isEqualTo(rows.on(twin).count());
        switch (dice.below(7)) {
            case 0 -> {
                twinAgrees.accept(selected.delete());
                rows.writable(twin).delete();
            }
            case 1 -> {
                twinAgrees.accept(selected.update(
                        col(Item::offer).to(item.offer()), col(Item::code).to(item.code())));
                rows.writable(twin).update(cells(fresh, "offer\\..*|code"));
            }
            case 2 -> {
                twinAgrees.accept(selected.update(
                        old -> new Item(old.id(), item.name(), old.code(), old.offer(), item.links(), item.updated())));
                rows.writable(twin).update(cells(fresh, "name|links|updated"));
            }
            case 3 -> {
                Map<String, Object> cell = cells(fresh, dice.among(columns.subList(KEY_COLUMNS, columns.size())).name);
                twinAgrees.accept(selected.update(cell));
                rows.writable(twin).update(cell);
            }
            case 4 ->
                assertThat(items.deleteByKey(item.id()))
                        .isEqualTo(twin.deleteByKey(item.id().shop(), item.id().sku()));
            default -> upsert(items, twin, dice.of(1, 1, 3, 70));
        }
    }

    private void upsert(MutableTable<Item> items, MutableTable<Row> twin, int count) {
        List<Row> rows = dice.times(count, this::row);
        items.upsertMany(itemsOf(rows));
        twin.upsertMany(rows);
    }

    private void read(TableView<Item> items, TableView<Row> twin) {
        RandomSelection rows = switch (dice.below(4)) {
            case 0 -> RandomSelection.of(columns, dice);
            case 1 -> RandomSelection.comparing(columns.get(dice.of(7, 8)), dice);
            default ->
                RandomSelection.along(
                        dice.among(INDEXED).stream().map(columns::get).toList(), dice);
        };
        ReadQuery<Item> query = rows.on(items, this::rowOf);
        List<Item> expected = itemsOf(rows.on(twin).list());

        assertThat(query.list()).as(rows.sql()).isEqualTo(expected);
        if (!expected.isEmpty()) {
            int at = dice.below(expected.size());
            assertThat(items.findByKey(expected.get(at).id())).contains(expected.get(at));
            if (!rows.hasWindow()) {
                assertThat(query.after(expected.get(at)).limit(9).list())
                        .as("after %s in %s", expected.get(at), rows.sql())
                        .isEqualTo(expected.stream().skip(at + 1L).limit(9).toList());
            }
        }
    }

    /** Every third row has a SKU that was there before. */
    private Row row() {
        Map<String, Object> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(column.name, column.next()));
        return dice.percent(33) ? Row.of(values).with("id.sku", columns.get(1).earlier()) : Row.of(values);
    }

    private static Map<String, Object> cells(Row row, String names) {
        Map<String, Object> cells = new LinkedHashMap<>(row);
        cells.keySet().removeIf(name -> !name.matches(names));
        return cells;
    }

    private static List<Item> itemsOf(List<Row> rows) {
        return rows.stream().map(RecordOracleTest::itemOf).toList();
    }

    @SuppressWarnings("unchecked")
    private static Item itemOf(Row row) {
        Hours hours = new Hours((LocalTime) row.get("offer.hours.opens"), (Duration) row.get("offer.hours.lasts"));
        Set<String> colours = (Set<String>) row.get("offer.colours");
        Offer offer = new Offer(
                (BigDecimal) row.get("offer.amount"),
                hours.equals(new Hours(null, null)) ? null : hours,
                colours == null ? null : colours.stream().map(Colour::valueOf).collect(Collectors.toSet()));
        return new Item(
                new Id((Integer) row.get("id.shop"), (String) row.get("id.sku")),
                (String) row.get("name"),
                row.isNull("code") ? null : new Code((String) row.get("code")),
                offer.equals(new Offer(null, null, null)) ? null : offer,
                (List<UUID>) row.get("links"),
                (OffsetDateTime) row.get("updated"));
    }

    /** Tells which cells are null, which is all that a callback asks. */
    private Row rowOf(Item item) {
        Offer offer = item.offer() == null ? new Offer(null, null, null) : item.offer();
        Hours hours = offer.hours() == null ? new Hours(null, null) : offer.hours();
        List<Object> cells = Arrays.asList(
                item.id().shop(),
                item.id().sku(),
                item.name(),
                item.code(),
                offer.amount(),
                hours.opens(),
                hours.lasts(),
                offer.colours(),
                item.links(),
                item.updated());
        Map<String, Object> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(column.name, cells.get(values.size())));
        return Row.of(values);
    }
}
