package io.colql.internal.snapshot;

import static io.colql.Columns.col;
import static io.colql.internal.snapshot.Samples.bytesOf;
import static io.colql.internal.snapshot.Samples.read;
import static io.colql.internal.snapshot.Samples.refusal;
import static io.colql.internal.snapshot.Samples.restored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.EqualityIndex;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Row;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Format 2 must open for ever, so its fixture is never written again. */
@Tag("edges")
class FormatTwoTest {
    private static final int FORMAT_AT = 8;

    @Test
    void theFileWithEveryAddedTypeHoldsItsValues() {
        byte[] file = Samples.fixture("format-2-types.colql");
        ColTable<Row> table = read(file);

        assertThat(table.schema().names()).containsExactlyElementsOf(Samples.FORMAT_2_VALUES.keySet());
        Samples.FORMAT_2_VALUES.forEach((type, values) -> {
            assertThat(table.schema().type(type)).hasToString(type + "?");
            assertThat(table.query().stream().<Object>map(row -> row.get(type)))
                    .as(type)
                    .containsExactly(values.get(0), values.get(1), values.get(2), null);
        });
        assertThat(bytesOf(Samples.formatTwoTypes())).isEqualTo(file);
    }

    @Test
    void filesWrittenFromTheDescriptionOpen() {
        byte[] numbers = Forgery.formatTwoColumn(1, "set(int16)")
                .values("087fffffffffffffff" + "088000000000000102")
                .u8(0)
                .longs(0, 0, 0)
                .sealed();
        byte[] time = Forgery.formatTwoColumn(1, "offset_datetime(6)")
                .u8(0)
                .longs(1, 1, 0)
                .u8(0)
                .longs(-3600, -3600, 0)
                .sealed();

        assertThat(read(numbers).query().list().get(0)).containsEntry("c", Set.of((short) -1, (short) 258));
        assertThat(read(time).query().list().get(0))
                .containsEntry("c", OffsetDateTime.parse("1969-12-31T23:00:00.000001-01:00"));
    }

    record Money(long cents, Currency currency) {}

    record Priced(@PrimaryKey String shop, @PrimaryKey int sku, Money price) {}

    private static ColTable<Priced> prices() {
        return ColTable.builder(Priced.class)
                .converter(Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance)
                .sortedIndex("lower(shop)+price.cents")
                .build();
    }

    @Test
    void keysEmbeddedRecordsAndConvertersComeBack() {
        ColTable<Priced> table = prices();
        table.insertMany(
                List.of(new Priced("a", 1, new Money(5, Currency.getInstance("EUR"))), new Priced("a", 2, null)));

        assertThat(bytesOf(table)[FORMAT_AT]).isEqualTo((byte) 2);
        assertThat(restored(prices(), bytesOf(table)).query().list())
                .isEqualTo(table.query().list());
    }

    @Test
    void rowsThatTheTableWouldRefuseAreNotRestored() {
        ColTable<Priced> table = prices();
        table.insert(new Priced("a", 1, new Money(5, Currency.getInstance("EUR"))));
        List<Priced> before = table.query().list();
        Row sound = table.query().asRows().list().get(0);

        assertThat(List.of(
                        refusal(ErrorCode.NULL_VALUE, () -> restoreRow(table, sound.with("price.cents", null))),
                        refusal(ErrorCode.TYPE_MISMATCH, () -> restoreRow(table, sound.with("price.currency", "?")))))
                .map(refused -> refused.column())
                .containsExactly("price.cents", "price.currency");
        assertThat(table.query().list()).isEqualTo(before);
    }

    private static void restoreRow(ColTable<?> table, Row row) {
        ColTable<Row> source = ColTable.builder(table.schema()).build();
        source.insert(row);
        restored(table, bytesOf(source));
    }

    enum Old {
        RED,
        GREEN
    }

    enum Grown {
        BLUE,
        GREEN,
        RED
    }

    record Saved(Set<Old> set, List<Old> list) {}

    record Later(@EqualityIndex Set<Grown> set, List<Grown> list, OffsetDateTime at, Set<String> tags) {}

    @Test
    void elementsFollowAnEnumThatGainedOrReorderedConstants() {
        ColTable<Saved> saved = ColTable.of(Saved.class);
        saved.insert(new Saved(Set.of(Old.RED, Old.GREEN), List.of(Old.GREEN, Old.RED, Old.GREEN)));
        saved.insert(new Saved(Set.of(Old.RED), null));

        ColTable<Later> later = restored(ColTable.of(Later.class), bytesOf(saved));

        assertThat(later.where(col(Later::set).has(Grown.GREEN)).list())
                .containsExactly(new Later(
                        Set.of(Grown.RED, Grown.GREEN), List.of(Grown.GREEN, Grown.RED, Grown.GREEN), null, null));
        assertThat(later.query().countBy(col(Later::set).elements()))
                .containsExactly(entry(Grown.RED, 2L), entry(Grown.GREEN, 1L));

        record Wider(Set<Grown> set, List<Old> list) {}
        assertThat(refusal(ErrorCode.SCHEMA_MISMATCH, () -> restored(saved, bytesOf(ColTable.of(Wider.class)))))
                .hasMessageContaining("BLUE");
    }

    @Test
    void anotherKindOfCollectionIsAMismatch() {
        record Swapped(List<Old> set, List<Old> list) {}
        record Texts(Set<String> set, List<Old> list) {}
        byte[] file = bytesOf(ColTable.of(Saved.class));

        refusal(ErrorCode.SCHEMA_MISMATCH, () -> restored(ColTable.of(Swapped.class), file));
        refusal(ErrorCode.SCHEMA_MISMATCH, () -> restored(ColTable.of(Texts.class), file));
    }

    record Event(int id, OffsetDateTime at, LocalTime opens, Duration took, List<Integer> parts) {}

    @Test
    void offsetsAndElementsStayWithTheirRowsAcrossBlocksAndDeletes() {
        OffsetDateTime start = OffsetDateTime.parse("2024-05-31T12:00Z");
        ColTable<Event> table = ColTable.of(Event.class);
        table.insertMany(IntStream.range(0, 9000)
                .mapToObj(id -> new Event(
                        id,
                        id % 7 == 0 ? null : start.withOffsetSameInstant(ZoneOffset.ofTotalSeconds(id % 5 * 16_200)),
                        LocalTime.ofSecondOfDay(id),
                        Duration.ofHours(-id),
                        List.of(id % 3000, id % 2)))
                .toList());
        table.where(col(Event::id).between(100, 200)).delete();
        ColTable<Event> fresh = ColTable.of(Event.class);
        fresh.insertMany(table.query());

        assertThat(restored(ColTable.of(Event.class), bytesOf(table)).query().list())
                .isEqualTo(table.query().list());
        assertThat(bytesOf(table)).isEqualTo(bytesOf(fresh));
    }
}
