package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static io.colql.source.Fixtures.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.UniqueIndex;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.SequenceInputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells into declared columns, and what a load does to its table. */
class CsvLoadTest {
    record Item(@UniqueIndex int id, String name) {
        Item {
            if (id < 0) {
                throw new IllegalArgumentException("negative id");
            }
        }
    }

    private static final Item OLD = new Item(0, "old");
    private static final String MANY =
            IntStream.rangeClosed(1, 10_000).mapToObj(i -> i + ",x\n").collect(Collectors.joining("", "id,name\n", ""));

    private final ColTable<Item> items =
            ColTable.builder(Item.class).name("items").build();

    @BeforeEach
    void insertOldRow() {
        items.insert(OLD);
    }

    @Test
    void appendsAndReplaces() {
        Csv file = csv("name,id\na,1\nb,2\n");
        assertThat(file.appendTo(items)).isEqualTo(2);
        assertThat(items.query().list()).containsExactly(OLD, new Item(1, "a"), new Item(2, "b"));
        assertThat(file.replaceRowsOf(items)).isEqualTo(2);
        assertThat(items.findBy("id", 0)).isEmpty();
        assertThat(items.findBy("id", 2)).contains(new Item(2, "b"));
    }

    @Test
    void everyMemberOfAGzipFileIsReadHoweverItsBytesArrive() throws IOException {
        byte[] first = gzip("id,name\n1,a\n");
        byte[] second = gzip("2,b\n");
        Csv parts = Csv.from(
                "parts",
                () -> new SequenceInputStream(new ByteArrayInputStream(first), new ByteArrayInputStream(second)));
        assertThat(parts.replaceRowsOf(items)).isEqualTo(2);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    @Test
    void declaredColumnsNameTheCellsOfAFileWithoutAHeader() {
        Schema reversed =
                Schema.builder().column("name", "string").column("id", "int32").build();
        csv("7,1\n").headerLine(0).columns(reversed).replaceRowsOf(items);
        assertThat(items.query().list()).containsExactly(new Item(1, "7"));
    }

    @Test
    void oneCellNeverFillsTwoColumns() {
        Schema twins = Schema.builder()
                .column("growth $", "int32")
                .column("growth #", "int32")
                .build();
        assertThatThrownBy(() -> csv("Growth %\n1\n").columns(twins).toTable())
                .hasMessageContainingAll("SCHEMA_MISMATCH", "growth $", "growth #");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name,,", "name"})
    void aHeaderThatLacksNamesIsNotTakenForATitle(String header) {
        assertThatThrownBy(() -> csv(header + "\nAnn,Paris,FR\nBob,Rome,IT\n").toTable())
                .hasMessageContainingAll("INVALID_SOURCE", "line 1", "headerLine");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $1.50        | 1.5
            -$1.50       | -1.5
            $-1.50       | -1.5
            $ (1.50)     | -1.5
            £1,234       | 1234
            R$ 1.234,50  | 1234.5
            1,50- EUR    | -1.5
            1 234,50 zł  | 1234.5
            kr. 12,50    | 12.5
            Rs.100       | 100
            $.50         | 0.5
            ₹1,23,456.50 | 123456.5
            １２３４．５   | 1234.5
            """)
    void aDeclaredNumberMayHaveACurrency(String cell, double value) {
        assertThat(column(csv("n;v\n1;" + cell).columnType("v", ColumnType.FLOAT64), "v"))
                .containsExactly(value);
    }

    @Test
    void aFloatIsRoundedOnce() {
        assertThat(column(csv("f\n7.038531E-26\n").columnType("f", ColumnType.FLOAT32), "f"))
                .containsExactly(7.038531E-26f);
    }

    @Test
    void aFailureOfTheStreamIsNamedWithoutItsMessage() {
        Csv remote = Csv.from("codes.csv", () -> {
            throw new IOException("403 for ?token=secret");
        });
        assertThatThrownBy(remote::toTable).hasMessage("IO_ERROR: cannot read codes.csv: IOException");
    }

    @Test
    void anExportToAPrintWriterThatFailsIsAFailure() {
        PrintWriter closed = new PrintWriter(Writer.nullWriter());
        closed.close();
        assertThatThrownBy(() -> Csv.write(items.query(), closed)).hasMessageStartingWith("IO_ERROR");
    }

    @Test
    void aSourceIsImmutableAndReadsAnew(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("codes.v2.csv"), "code\nNA\n");
        Csv plain = Csv.from(path);
        assertThat(column(plain.nullValues("NA"), "code")).containsOnlyNulls();
        assertThat(column(plain, "code")).containsExactly("NA");
        Files.writeString(path, "code\n1\n");
        assertThat(column(plain, "code")).containsExactly(1);
        assertThat(plain.toTable().name()).isEqualTo("codes");
        assertRefused(Csv.from(folder.resolve("absent.csv"))::toTable, ErrorCode.IO_ERROR, "absent.csv");
    }

    @Test
    void textNullAndEmptyStayApart() {
        Csv file = csv("\uFEFFtext,n\nNA,1\n\"\",2\n,NA\n\"NA\",\n\" a \",\" 5 \"\n b ,\"\"\n");
        assertThat(column(file, "text")).containsExactly("NA", "", null, "NA", " a ", "b");
        assertThat(column(file.nullValues("NA"), "text")).containsExactly(null, "", null, "NA", " a ", "b");
        assertThat(column(file.nullValues("NA"), "n")).containsExactly(1, 2, null, null, 5, null);
    }

    @Test
    void aNumberCanStandForNull() {
        assertThat(column(csv("n\n-999\n-99\n").nullValues("-999"), "n")).containsExactly(null, -99);
        assertThat(csv("day\n0\n2024-01-01\n").nullValues("0").schema()).isEqualTo(schema("day date?"));
    }

    @Test
    void shortTextsKeepTheirColumnAndEveryCharacter() {
        List<Object> texts = new ArrayList<>(List.of("a", "\0a", "á", "abcdefg", "abcdefgh", "bbcdefgh"));
        IntStream.range(0, 40_000).forEach(i -> texts.add("k" + i % 20_000));
        String file = texts.stream().map(text -> "a," + text).collect(Collectors.joining("\n", "same,text\n", ""));
        ColTable<Row> table = csv(file).toTable();
        assertThat(column(table, "text")).isEqualTo(texts);
        assertThat(table.query().countDistinct("same")).isEqualTo(1);
    }

    @Test
    void quotesMeanNothingInARowThatQuotesItsNumbers() {
        Csv file = csv("text,n\n\"NA\",\"1\"\n\"\",\"2\"\n").nullValues("NA");
        assertThat(column(file, "text")).containsExactly(null, null);
        assertThat(column(file.columnType("text", ColumnType.STRING), "text")).containsExactly("NA", "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int32           | 1          | 12x                 | TYPE_MISMATCH  | 12x
            int32           | 1          | 1.5                 | TYPE_MISMATCH  | 1.5
            uint8           | 1          | 256                 | OUT_OF_RANGE   | 256
            int64           | 1          | 9223372036854775808 | OUT_OF_RANGE   | 9223372036854775808
            int32           | 1          | ''                  | NULL_VALUE     | null
            float64         | 1          | NaN                 | TYPE_MISMATCH  | nullValues
            float64         | 1          | 1e999               | OUT_OF_RANGE   | 1e999
            float64         | 1.5        | 2,5                 | INVALID_SOURCE | decimalSeparator
            float64         | $1.50      | €2.50               | INVALID_SOURCE | another currency
            decimal(2)      | 1 USD      | 2 CAD               | INVALID_SOURCE | another currency
            float64         | 1          | ABC 2               | TYPE_MISMATCH  | ABC 2
            float64         | 1          | $2 €                | TYPE_MISMATCH  | $2 €
            boolean         | y          | maybe               | TYPE_MISMATCH  | maybe
            dictionary(A,B) | a          | A-                  | UNKNOWN_VALUE  | A-
            date            | 2024-01-01 | 2023-02-29          | TYPE_MISMATCH  | 2023-02-29
            date            | 2024-01-01 | 2024-01-01 10:00    | TYPE_MISMATCH  | 10:00
            date            | 2024-01-01 | 3/4/24              | TYPE_MISMATCH  | four-digit
            date            | 13/1/2024  | 1/13/2024           | INVALID_SOURCE | dateOrder
            datetime        | 2024-01-01 | 9999-01-01          | OUT_OF_RANGE   | 9999
            uuid?           | ''         | 1-1-1-1-1           | TYPE_MISMATCH  | 1-1-1-1-1
            """)
    void aBadCellIsRefusedWithItsPlace(String type, String good, String bad, ErrorCode code, String shown) {
        Csv file = csv("n;v\n1;" + good + "\n\n2;" + bad + "\n").columns(schema("n int32", "v " + type));
        ColqlException refusal = assertRefused(file::toTable, code, "test.csv, line 4: ", shown);
        assertThat(refusal.column()).isEqualTo("v");
        assertThat(refusal.table()).isEqualTo("test");
    }

    @Test
    void aFaultFoundWhileLookingAheadNamesItsOwnLine() {
        Csv file = csv("n,day\n1,03/04/2024\n2\n").columns(schema("day date"));
        assertThat(assertRefused(file::toTable, ErrorCode.INVALID_SOURCE, "line 3"))
                .hasMessageNotContaining("line 2");
    }

    @Test
    void timesWithoutAnOffsetNeedAZone() {
        Instant instant = Instant.parse("2024-07-01T10:00:00Z");
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        Csv offsets =
                csv("at\n2024-07-01T10:00Z\n2024-07-01 12:00:00+02\n2024-07-01 04:30:00 -0530\n2024-07-01 10:00 UTC");
        assertThat(column(offsets, "at")).hasSize(4).containsOnly(instant);

        Csv local = csv("at\n2024-07-01 12:00\n").columns(schema("at timestamp"));
        assertRefused(local::toTable, ErrorCode.INVALID_SOURCE, "line 2", "set zone");
        assertThat(column(local.zone(berlin), "at")).containsExactly(instant);
        assertThat(column(offsets.columns(schema("at datetime")).zone(berlin), "at"))
                .containsOnly(LocalDateTime.parse("2024-07-01T12:00"));

        Csv twice = csv("at\n2024-10-27 02:30\n").columns(schema("at timestamp"));
        assertRefused(twice.zone(berlin)::toTable, ErrorCode.INVALID_SOURCE, "came twice");
    }

    @Test
    void anExactNameBeatsALooseOne() {
        ColTable<Row> table = csv("valid_from,validFrom\n1,2\n")
                .columns(schema("validFrom int32", "valid_from int32"))
                .toTable();
        assertThat(column(table, "validFrom")).containsExactly(2);
        assertRefused(csv("a_b,A B\n1,2\n").columns(schema("ab int32"))::toTable, ErrorCode.SCHEMA_MISMATCH, "twice");
        assertThat(column(csv("GRO\u0308SSE\n1\n").columns(schema("größe int32")), "größe"))
                .containsExactly(1);
    }

    @Test
    void aMissingColumnIsRefusedUnlessAllowed() {
        Csv file = csv("id,nmae\n1,a\n");
        assertRefused(() -> file.appendTo(items), ErrorCode.SCHEMA_MISMATCH, "'name'", "nmae", "allowMissingColumns");
        file.allowMissingColumns().replaceRowsOf(items);
        assertThat(items.query().list()).containsExactly(new Item(1, null));
        assertRefused(() -> csv("name\na\n").allowMissingColumns().appendTo(items), ErrorCode.SCHEMA_MISMATCH, "'id'");
    }

    @Test
    void reportsProgressWhileReadersSeeTheOldRows() {
        List<Long> reports = new ArrayList<>();
        csv(MANY)
                .onProgress(rows -> {
                    reports.add(rows);
                    assertThat(items.query().list()).containsExactly(OLD);
                })
                .replaceRowsOf(items);
        assertThat(reports).isSorted().hasSizeGreaterThan(1).endsWith(10_000L);
    }

    @Test
    void tooFewRowsKeepTheOld() {
        assertKeepsOldRow(csv("id,name\n1,a\n").minRows(2), ErrorCode.INVALID_SOURCE, "minRows");
        assertThat(csv("id,name\n1,a\n").minRows(1).replaceRowsOf(items)).isEqualTo(1);
    }

    @Test
    void aLateBadRowKeepsTheOld() {
        assertKeepsOldRow(csv(MANY + "x,y\n"), ErrorCode.TYPE_MISMATCH, "line 10002");
        assertKeepsOldRow(csv(MANY + "7,again\n"), ErrorCode.DUPLICATE_KEY, "7");
    }

    @Test
    void aFailingDiskKeepsTheOld() {
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("disk gone");
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return read();
            }
        };
        byte[] start = MANY.getBytes(UTF_8);
        Csv file = Csv.from("disk.csv", () -> new SequenceInputStream(new ByteArrayInputStream(start), failing));
        assertKeepsOldRow(file, ErrorCode.IO_ERROR, "cannot read disk.csv");
    }

    @Test
    void anInterruptKeepsTheOldAndStaysSet() {
        Csv file = csv(MANY).onProgress(rows -> Thread.currentThread().interrupt());
        try {
            assertKeepsOldRow(file, ErrorCode.IO_ERROR, "interrupted");
            assertRefused(file::schema, ErrorCode.IO_ERROR, "interrupted");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(csv(MANY).appendTo(items)).isEqualTo(10_000);
    }

    @Test
    void theRecordsOwnExceptionPassesThrough() {
        assertThatThrownBy(() -> csv("id,name\n1,a\n-1,b\n").appendTo(items))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessage("negative id");
        assertThat(items.query().list()).containsExactly(OLD);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,name/1,a/x,b", "id,name/1", "other/1", "", "PK\3\4"})
    void everyStreamIsClosed(String lines) {
        AtomicInteger open = new AtomicInteger();
        Csv file = Csv.from("test.csv", () -> {
            open.incrementAndGet();
            return new ByteArrayInputStream(lines.replace('/', '\n').getBytes(UTF_8)) {
                @Override
                public void close() {
                    open.decrementAndGet();
                }
            };
        });
        assertThatThrownBy(() -> file.appendTo(items)).isInstanceOf(ColqlException.class);
        assertThat(open).hasValue(0);
    }

    private void assertKeepsOldRow(Csv file, ErrorCode code, String inMessage) {
        assertRefused(() -> file.appendTo(items), code, inMessage);
        assertRefused(() -> file.replaceRowsOf(items), code, inMessage);
        assertThat(items.query().list()).containsExactly(OLD);
    }
}
