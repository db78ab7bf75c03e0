package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.csv;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One small file, as people and their programs save it. */
class CsvVariantsTest {
    enum Status {
        NEW,
        IN_TRANSIT
    }

    record Order(
            int id,
            String customerName,
            @ColqlType("decimal(2)") BigDecimal amount,
            LocalDate due,
            LocalDateTime placedAt,
            boolean paid,
            String zip,
            Status status) {}

    private static final String CLEAN = """
            id,customer name,amount,due,placed at,paid,zip,status
            1,Zoë Müller,1234.5,2024-03-04,2024-03-04 10:15:00,true,01234,NEW
            2,"Lee, ""Ann"" €",-0.75,2024-04-25,2024-04-25 18:30:05,false,99501,IN_TRANSIT
            3,,1250000,2024-12-01,2024-12-01 00:00:00,true,10115,NEW
            """;

    private static final List<Order> ORDERS = List.of(
            order(1, "Zoë Müller", "1234.50", "2024-03-04T10:15:00", true, "01234", Status.NEW),
            order(2, "Lee, \"Ann\" €", "-0.75", "2024-04-25T18:30:05", false, "99501", Status.IN_TRANSIT),
            order(3, null, "1250000.00", "2024-12-01T00:00:00", true, "10115", Status.NEW));

    private static Order order(int id, String name, String amount, String at, boolean paid, String zip, Status status) {
        LocalDateTime time = LocalDateTime.parse(at);
        return new Order(id, name, new BigDecimal(amount), time.toLocalDate(), time, paid, zip, status);
    }

    static Stream<Named<Csv>> sameTable() throws IOException {
        String semicolons = separatedBy(";");
        return Stream.of(
                named("clean", csv(CLEAN)),
                named("gzip", csv(gzip(CLEAN.getBytes(UTF_8)))),
                named("byte-order mark", csv("\uFEFF" + CLEAN)),
                named("UTF-16LE", csv(("\uFEFF" + CLEAN).getBytes(UTF_16LE))),
                named("UTF-16BE", csv(("\uFEFF" + CLEAN).getBytes(UTF_16BE))),
                named("UTF-16LE without a mark", csv(CLEAN.getBytes(UTF_16LE)).charset(UTF_16LE)),
                named("a mark that overrules the charset", csv("\uFEFF" + CLEAN).charset(UTF_16LE)),
                named("CRLF", csv(CLEAN.replace("\n", "\r\n"))),
                named("CR", csv(CLEAN.replace("\n", "\r"))),
                named("CR CRLF", csv(CLEAN.replace("\n", "\r\r\n"))),
                named("no last line end", csv(CLEAN.strip())),
                named("blank rows", csv("\n" + CLEAN.replace("NEW\n", "NEW\n  \n,,,,,,,\n\n"))),
                named("semicolons", csv(semicolons)),
                named("tabs", csv(separatedBy("\t"))),
                named("bars", csv(separatedBy("|"))),
                named("spaces after separators", csv(separatedBy(", "))),
                named("tabs after separators", csv(separatedBy(",\t"))),
                named("tabs around separators", csv(separatedBy("\t|\t"))),
                named("spaces around separators", csv(separatedBy(" ; "))),
                named("separator at each line's end", csv(CLEAN.replace("\n", ",\n"))),
                named("separator at the header's end", csv(CLEAN.replace("status\n", "status,\n"))),
                named("separator at a row's end", csv(CLEAN.replace("NEW\n", "NEW,\n"))),
                named("sep= line", csv("sep=;\n" + semicolons)),
                named("title", csv("Orders\n" + CLEAN)),
                named("title with a comma", csv("Orders, 2024\n\n" + semicolons)),
                named("title with a quote", csv("\"Q1\" orders\n" + CLEAN)),
                named("padded title", csv("Orders,,,,,,,\n,,,,,,,\n" + CLEAN)),
                named("export notes", csv("# Exported: 2025-01-27\nSource:,shop\n" + CLEAN)),
                named("group names", csv("Who,,What,,,,,\n" + CLEAN)),
                named("decimal commas", csv(semicolons.replace('.', ','))),
                named("thousands commas", csv(amounts(CLEAN, "\"1,234.5\"", "-0.75", "\"1,250,000\""))),
                named("thousands points", csv(amounts(semicolons, "1.234,5", "-0,75", "1.250.000"))),
                named("thousands spaces", csv(amounts(semicolons, "1\u00A0234,5", "-0,75", "1\u202F250\u202F000"))),
                named("thousands apostrophes", csv(amounts(CLEAN, "1'234.5", "-.75", "1'250'000"))),
                named("exponents", csv(amounts(CLEAN, "1.2345E+03", "-7.5e-1", "1.25E6"))),
                named("negatives in brackets", csv(CLEAN.replace("-0.75", "(0.75)"))),
                named("minus behind", csv(CLEAN.replace("-0.75", "0.75-"))),
                named("every cell quoted", csv(everyCellQuoted())),
                named("typographic minus", csv(CLEAN.replace("-0.75", "\u22120.75"))),
                named("day first", csv(dates("$3/$2/$1"))),
                named("month first", csv(dates("$2/$3/$1"))),
                named("dots", csv(dates("$3.$2.$1"))),
                named("year first with slashes", csv(dates("$1/$2/$3"))),
                named("day and month name", csv(monthNames(dates("$3-<$2>-$1")))),
                named("month name and day", csv(monthNames(semicolons.replaceAll(DATE, "<$2> $3, $1")))),
                named("T before the time", csv(CLEAN.replaceAll(" (\\d\\d:)", "T$1"))),
                named("twelve-hour clock", csv(twelveHours())),
                named("TRUE and False", csv(CLEAN.replace("true", "TRUE").replace("false", "False"))),
                named("yes and no", csv(CLEAN.replace("true", "Yes").replace("false", "no"))));
    }

    private static final String DATE = "(\\d{4})-(\\d\\d)-(\\d\\d)";

    @ParameterizedTest
    @MethodSource("sameTable")
    void fillsARecordTable(Csv file) {
        assertThat(orders(file)).isEqualTo(ORDERS);
    }

    @ParameterizedTest
    @MethodSource("sameTable")
    void infersTheSameTable(Csv file) {
        assertThat(file.schema()).isEqualTo(csv(CLEAN).schema());
        assertThat(file.toTable().query().list())
                .isEqualTo(csv(CLEAN).toTable().query().list());
    }

    static Stream<Named<Csv>> sameRecords() {
        return Stream.of(
                named("header in capitals", csv(CLEAN.replace("customer name", "CUSTOMER_NAME "))),
                named("an unknown column", csv(CLEAN.replace("\n", ",extra\n"))),
                named("a full row above the header", csv("a,b,c,d,e,f,g,h\n" + CLEAN)),
                named("enum in words", csv(CLEAN.replace("IN_TRANSIT", "In transit"))),
                named("dollars", csv(amounts(CLEAN, "\"$1,234.50\"", "($0.75)", "$1250000"))),
                named("euros", csv(amounts(separatedBy(";"), "1.234,50 €", "-0,75\u00A0€", "1.250.000€"))),
                named("currency codes", csv(amounts(CLEAN, "CHF 1'234.50", "CHF -0.75", "1250000"))),
                named("1 and 0", csv(CLEAN.replace("true", "1").replace("false", "0"))),
                named("whole numbers with a point", csv(CLEAN.replace("\n1,", "\n1.0,"))),
                named("padded numbers", csv(CLEAN.replace("\n1,", "\n001,"))),
                named("dates without marks", csv(dates("$1$2$3"))),
                named("dates at midnight", csv(CLEAN.replace(",2024-03-04,", ",2024-03-04 00:00,"))));
    }

    @ParameterizedTest
    @MethodSource("sameRecords")
    void declaredColumnsAcceptMore(Csv file) {
        assertThat(orders(file)).isEqualTo(ORDERS);
    }

    @Test
    void rowsThatAreNoDataAreRefusedByLine() {
        Csv totals = csv(CLEAN + "Total,,1251233.75,,,,,\n");
        assertRefused(() -> orders(totals), ErrorCode.INVALID_SOURCE, "line 5", "totals");
        assertThat(orders(totals.skipTotalsAndNotes(true))).isEqualTo(ORDERS);
        assertRefused(totals::toTable, ErrorCode.INVALID_SOURCE, "line 5", "totals");
        assertRefused(csv("```csv\n" + CLEAN + "```\n")::toTable, ErrorCode.INVALID_SOURCE, "line 6", "a note");
    }

    private static List<Order> orders(Csv file) {
        ColTable<Order> table = ColTable.of(Order.class);
        file.appendTo(table);
        return table.query().list();
    }

    private static String separatedBy(String separator) {
        return CLEAN.replaceAll(",(?! )", separator);
    }

    private static String everyCellQuoted() {
        return separatedBy("\";\"")
                .replaceAll("(?m)^.+$", "\"$0\"")
                .replace("\"\"Lee", "\"Lee")
                .replace("€\"\"", "€\"");
    }

    private static String amounts(String file, String first, String second, String third) {
        return file.replace("1234.5", first).replace("-0.75", second).replace("1250000", third);
    }

    private static String dates(String replacement) {
        return CLEAN.replaceAll(DATE, replacement);
    }

    private static String monthNames(String file) {
        return file.replace("<03>", "Mar").replace("<04>", "APRIL").replace("<12>", "dec");
    }

    private static String twelveHours() {
        return CLEAN.replace("10:15:00", "10:15 AM")
                .replace("18:30:05", "6:30:05 pm")
                .replace("00:00:00", "12:00AM");
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
