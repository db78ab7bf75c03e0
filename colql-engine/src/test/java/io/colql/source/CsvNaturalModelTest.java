package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static io.colql.source.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Row;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Collections, embedded records, offsets, times of day and durations, into and out of files. */
class CsvNaturalModelTest {
    record Money(@ColqlType("decimal(2)") BigDecimal amount, Currency currency) {}

    record Item(
            @PrimaryKey String sku,
            Money price,
            Set<DayOfWeek> days,
            List<Long> numbers,
            Set<UUID> ids,
            OffsetDateTime updated,
            LocalTime opens,
            Duration lasts) {}

    private static ColTable<Item> items() {
        return ColTable.builder(Item.class)
                .converter(Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance)
                .build();
    }

    /** Returns a file whose column {@code v} has one cell. */
    private static Csv cell(String type, String text) {
        return csv("id,v\n1,\"" + text.replace("\"", "\"\"") + "\"\n").columns(schema("v " + type));
    }

    private static String export(ColTable<?> table) {
        StringWriter out = new StringWriter();
        Csv.write(table.query(), out);
        return out.toString();
    }

    @Test
    void anExportLoadsBackEqual() {
        ColTable<Item> items = items();
        items.insertMany(List.of(
                new Item(
                        "a",
                        new Money(new BigDecimal("-1.50"), Currency.getInstance("EUR")),
                        Set.of(DayOfWeek.MONDAY, DayOfWeek.FRIDAY),
                        List.of(-1L, 234L, -1L, Long.MIN_VALUE),
                        Set.of(new UUID(1, 2)),
                        OffsetDateTime.parse("2024-05-31T12:00:00.000000001+05:45"),
                        LocalTime.MAX,
                        Duration.ofNanos(-1)),
                new Item(
                        "b",
                        null,
                        Set.of(),
                        List.of(),
                        Set.of(),
                        OffsetDateTime.parse("1880-01-01T00:00+00:53:28"),
                        LocalTime.MIDNIGHT,
                        Duration.ofNanos(Long.MAX_VALUE)),
                new Item("c", null, null, null, null, null, null, null)));
        ColTable<Item> copy = items();

        csv(export(items)).appendTo(copy);

        assertThat(copy.query().list()).isEqualTo(items.query().list());
    }

    @Test
    void anyListOfTextLoadsBackEqualAndStartsNoFormula() {
        List<String> pieces = List.of(
                "a", " ", ",", ";", "|", "\t", "\n", "\r", "\"", "'", "\\", "[", "]", "{", "=", "-", "@", "null", "😀");
        Random random = new Random(1);
        ColTable<Row> table = ColTable.builder(schema("v list(string)")).build();
        for (int row = 0; row < 2000; row++) {
            List<String> elements = new ArrayList<>();
            for (int count = random.nextInt(4); count > 0; count--) {
                elements.add(random.ints(random.nextInt(4), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining()));
            }
            table.insert(Row.of(Map.of("v", elements)));
        }
        String file = export(table);

        assertThat(column(csv(file).columns(table.schema()), "v")).isEqualTo(column(table, "v"));
        assertThat(file.split("[;|\t\r\n]")).noneMatch(cell -> cell.matches("[ \"]*[-=+@].*"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            list(string) => sale, new in                  => [sale, new in]
            list(string) => sale,\u00A0new                => [sale, new]
            list(string) => sale;new;                     => [sale, new]
            list(string) => Comedy|Children's             => [Comedy, Children's]
            list(string) => "a;b", 5" nails               => [a;b, 5" nails]
            list(string) => ['a', "it's"]                 => [a, it's]
            list(string) => ["caf\\u00e9", "null"]        => [café, null]
            list(string) => [a, b]                        => [a, b]
            list(string) => {"a \\"b",[c]}                => [a "b, [c]]
            list(string) => [draft] a                     => [[draft] a]
            list(string) => ` `                           => []
            list(string)? => ` `                          => null
            list(int32) => 7                              => [7]
            set(int32) => 3; -1; 3                        => [-1, 3]
            set(dictionary(IN_STOCK,NEW)) => new, in stock => [IN_STOCK, NEW]
            time => 7:05                                  => 07:05
            time => 18:30:05,25                           => 18:30:05.250
            time => 12:00:01 AM                           => 00:00:01
            time => 6:30\u202Fpm                          => 18:30
            time => 6pm                                   => 18:00
            duration => 1:30:00                           => PT1H30M
            duration => -37:30:55.5                       => PT-37H-30M-55.5S
            duration => -0:00:00.5                        => PT-0.5S
            duration => 0 days 01:30:00                   => PT1H30M
            duration => -1 day, 23:00:00                  => PT-1H
            duration => 1h30m                             => PT1H30M
            duration => -1 Hour and 30 min                => PT-1H-30M
            duration => 1.5 days                          => PT36H
            duration => 250 ms                            => PT0.25S
            duration => P1DT2M                            => PT24H2M
            offset_datetime => 2024-05-31 14:30:00 +0545  => 2024-05-31T14:30+05:45
            offset_datetime => 5/31/2024 2:30 PM UTC      => 2024-05-31T14:30Z
            """)
    void cellsLoadAsPeopleWriteThem(String type, String text, String value) {
        assertThat(String.valueOf(column(cell(type, text), "v").get(0))).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            list(string) => Smith, John; Doe, Jane => TYPE_MISMATCH => one kind of separator
            list(string) => a,,b                   => TYPE_MISMATCH => in quotes if it is empty
            list(string) => [[1,2],[3]]            => TYPE_MISMATCH => no list or object
            list(string) => {"k": 1}               => TYPE_MISMATCH => a separator after
            list(string) => ["a]                   => TYPE_MISMATCH => to be closed
            list(string) => ["a\\x"]               => TYPE_MISMATCH => escapes
            list(string) => ['a', None]            => NULL_VALUE => no null element
            list(int8) => 1, 300                   => OUT_OF_RANGE => 300
            set(dictionary(A)) => B                => UNKNOWN_VALUE => B
            time => 24:00                          => TYPE_MISMATCH => a time of day
            time => 18                             => TYPE_MISMATCH => a time of day
            time => 0.75                           => TYPE_MISMATCH => a time of day
            time => 18:30+02:00                    => TYPE_MISMATCH => a time of day
            duration => 1:30                       => INVALID_SOURCE => hours and minutes, or minutes and seconds
            duration => 0.0625                     => INVALID_SOURCE => no unit
            duration => P1M                        => INVALID_SOURCE => no fixed length
            duration => 2 months                   => INVALID_SOURCE => no fixed length
            duration => 1,500 ms                   => TYPE_MISMATCH => a duration such as
            duration => 0.5 ns                     => OUT_OF_RANGE => whole nanoseconds
            duration => 999999999 days 00:00:00    => OUT_OF_RANGE => 292 years
            offset_datetime => 2024-05-31 14:30    => INVALID_SOURCE => set zone
            """)
    void anUnclearCellIsRefusedWithItsCause(String type, String text, ErrorCode code, String cause) {
        assertRefused(cell(type, text)::toTable, code, "line 2", "'v'", cause);
    }

    @Test
    void aListMayHaveALineForEachElement() {
        for (String text : List.of("a\r\nb\n", "a,\nb", "\"a\"\n\"b\"")) {
            assertThat(column(cell("list(string)", text), "v")).containsExactly(List.of("a", "b"));
        }
    }

    @Test
    void aZoneGivesTheOffsetThatACellLacks() {
        Csv file = csv("id,v\n1,2024-01-01 12:00\n2,2024-07-01 12:00\n3,2024-07-01 12:00-03\n")
                .columns(schema("v offset_datetime"))
                .zone(ZoneId.of("Europe/Berlin"));

        assertThat(column(file, "v"))
                .map(String::valueOf)
                .containsExactly("2024-01-01T12:00+01:00", "2024-07-01T12:00+02:00", "2024-07-01T12:00-03:00");
    }

    @Test
    void headersFillAnEmbeddedRecordAndAKeyRefusesABlank() {
        String rows = "SKU;Price amount;price_currency\na;1,50;EUR\n";
        ColTable<Item> items = items();

        csv(rows).allowMissingColumns().appendTo(items);

        assertThat(items.findByKey("a").orElseThrow().price())
                .isEqualTo(new Money(new BigDecimal("1.50"), Currency.getInstance("EUR")));
        assertRefused(
                () -> csv(rows + ";2,00;EUR\nc;3,00;EUR\n")
                        .allowMissingColumns()
                        .replaceRowsOf(items),
                ErrorCode.NULL_VALUE,
                "'sku'",
                "line 3");
    }

    @Test
    void theTotalOfATimesheetIsNoRow() {
        String rows = "task,v\nplan,12:30:00\nbuild,20:15:30\ntest,0:45:00\n";
        Csv sheet = csv(rows + "Total,33:30:30\n").columns(schema("task string", "v duration"));

        assertRefused(sheet::toTable, ErrorCode.INVALID_SOURCE, "line 5", "skipTotalsAndNotes");
        assertThat(column(sheet.skipTotalsAndNotes(true), "task")).containsExactly("plan", "build", "test");
        assertThat(column(csv("stop,v\na,08:00:00\nb,09:15:00\nc,17:15:00\n"), "v"))
                .hasSize(3);
    }

    @Test
    void noneOfThemIsInferred() {
        assertThat(csv("a,b,c\n18:30,PT1H,[1]\n").schema()).isEqualTo(schema("a string?", "b string?", "c string?"));
    }
}
