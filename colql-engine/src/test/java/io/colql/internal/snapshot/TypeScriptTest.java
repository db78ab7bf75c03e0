package io.colql.internal.snapshot;

import static io.colql.internal.snapshot.Samples.invalid;
import static io.colql.internal.snapshot.Samples.read;
import static io.colql.internal.snapshot.Samples.refusal;
import static io.colql.internal.snapshot.Samples.restored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import io.colql.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class TypeScriptTest {
    /** Two rows, with room for three. */
    private static final String HEADER = """
            {'version':1,'rowCount':2,'capacity':3,'columns':[
            {'name':'paid','kind':'boolean','byteLength':1,'byteOffset':545},
            {'name':'id','kind':'numeric','type':'uint32','byteLength':12,'alignment':4,'byteOffset':512},
            {'name':'delta','kind':'numeric','type':'int16','byteLength':6,'byteOffset':524},
            {'name':'price','kind':'numeric','type':'float32','byteLength':12,'byteOffset':530},
            {'name':'status','kind':'dictionary','values':['NEW','P\\u0041ID'],'byteLength':3,'byteOffset':542}]}""";

    private static final String DATA =
            "ffffffff0200000099999999" + "ffff2c019999" + "3333333f000020c10000c07f" + "010099" + "fd";

    enum Status {
        PAID,
        HELD,
        NEW
    }

    record Order(
            long id,
            double delta,
            @ColqlType("decimal(2)") BigDecimal price,
            Status status,
            Boolean paid,
            String note) {}

    record TooNarrow(long id, byte delta, float price, String status, boolean paid) {}

    public static byte[] sample() {
        return Forgery.typeScript(HEADER, 512, DATA);
    }

    @ParameterizedTest
    @CsvSource({"empty,0", "small,21", "wide-dictionary-after-deletes,226"})
    void recordedFilesGiveTheirRows(String name, int count) throws IOException {
        String testdata = System.getProperty("colql.testdata", "");
        assumeFalse(testdata.isBlank(), "needs -Dcolql.testdata");
        Path folder = Path.of(testdata, "reference", "snapshots");
        List<String> lines = Files.readAllLines(folder.resolve(name + ".rows.jsonl"));
        ObjectMapper mapper = new ObjectMapper();

        List<Row> rows = read(Files.readAllBytes(folder.resolve(name + ".colql")))
                .query()
                .list();

        assertThat(rows).hasSize(count).hasSameSizeAs(lines);
        for (int index = 0; index < count; index++) {
            JsonNode expected = mapper.readTree(lines.get(index));
            assertThat(rows.get(index)).hasSize(expected.size()).allSatisfy((column, value) -> {
                if (value instanceof Number number) {
                    assertThat(number.doubleValue())
                            .isEqualTo(expected.get(column).doubleValue());
                } else {
                    assertThat(value).hasToString(expected.get(column).asText());
                }
            });
        }
    }

    @Test
    void readKeepsTheTypesAndIgnoresSpareCapacity() {
        ColTable<Row> table = read(sample());

        assertThat(table.schema())
                .hasToString("(paid boolean, id uint32, delta int16, price float32, status dictionary(NEW,PAID))");
        assertThat(table.query().list())
                .extracting(row -> List.copyOf(row.values()))
                .containsExactly(
                        List.of(true, 4_294_967_295L, (short) -1, 0.7f, "PAID"),
                        List.of(false, 2L, (short) 300, -10f, "NEW"));
    }

    @Test
    void restoreConvertsAsAnInsertWould() {
        assertThat(restored(ColTable.of(Order.class), sample()).query().list())
                .containsExactly(
                        new Order(4_294_967_295L, -1, new BigDecimal("0.70"), Status.PAID, true, null),
                        new Order(2, 300, new BigDecimal("-10.00"), Status.NEW, false, null));
    }

    @Test
    void aValueThatDoesNotFitNamesItsColumnAndRow() {
        ColTable<TooNarrow> table = ColTable.of(TooNarrow.class);

        ColqlException failure = refusal(ErrorCode.SCHEMA_MISMATCH, () -> restored(table, sample()));

        assertThat(failure).hasMessageContaining("column 'delta': cannot hold row 2 of the snapshot: expected int8");
        assertThat(table.size()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"255,fe", "256,ff00", "65535,feff", "65536,ffff0000"})
    void codesWidenWithTheDictionary(int values, String lastCode) {
        String names = IntStream.range(0, values).mapToObj(i -> "'" + i + "'").collect(Collectors.joining(","));
        String column = "'kind':'dictionary','values':[" + names + "],'byteLength':" + lastCode.length() / 2;

        assertThat(read(oneColumn(1, column, lastCode)).query().list())
                .containsExactly(Row.of(Map.of("c", Integer.toString(values - 1))));
    }

    @Test
    void rowsRunOnFromChunkToChunk() {
        byte[] bits = new byte[1025];
        new Random(1).nextBytes(bits);
        byte[] file = oneColumn(
                8200, "'kind':'boolean','byteLength':1025", HexFormat.of().formatHex(bits));

        assertThat(read(file).query().stream().<Object>map(row -> row.get("c")).toList())
                .isEqualTo(IntStream.range(0, 8200)
                        .mapToObj(BitSet.valueOf(bits)::get)
                        .toList());
    }

    private static byte[] oneColumn(int rows, String column, String data) {
        int offset = column.length() + 200;
        String header = "{'version':1,'rowCount':" + rows + ",'capacity':" + rows + ",'columns':[{'name':'c'," + column
                + ",'byteOffset':" + offset + "}]}";
        return Forgery.typeScript(header, offset, data);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'version':1      | 'version':2              | from a newer release
            'version':1      | 'indexes':[],'version':1 | has indexes
            'rowCount':2     | 'rowCount':4             | from 0 to 3 for rowCount
            'rowCount':2     | 'rowCount':1.5           | for rowCount
            'rowCount':2     | 'rowCount':-1            | for rowCount
            'rowCount':2     | 'rowCount':'2'           | for rowCount
            'capacity':3     | 'capacity':1e400         | for capacity
            'capacity':3     | 'capacity':4             | expected a byteLength of 16, got 12
            'byteOffset':524 | 'byteOffset':523         | overlap
            'byteOffset':512 | 'byteOffset':12          | overlap
            'byteOffset':545 | 'byteOffset':9e15        | truncated
            'name':'id'      | 'name':'paid'            | declared twice
            'name':'id'      | 'name':null              | a column's name
            'boolean'        | 'string'                 | unknown kind
            'int16'          | 'int64'                  | unknown numeric type
            'NEW'            | 'PAID'                   | twice
            'NEW'            | 7                        | text for a dictionary's value
            3333333f         | 0000807f                 | not finite
            010099           | 010299                   | past the end of its dictionary
            """)
    void aForgeryIsRefused(String sound, String forged, String cause) {
        assertThat(invalid(Forgery.typeScript(HEADER.replace(sound, forged), 512, DATA.replace(sound, forged))))
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "{} {}",
                "{'a':1,}",
                "[1,]",
                "[,1]",
                "[1 2]",
                "{'a':1,'a':1}",
                "{a:1}",
                "[01]",
                "[1.]",
                "[+1]",
                "[NaN]",
                "['\\x']",
                "['\\u12']",
                "['\\u+123']",
                "['\n']",
                "['a",
                "[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]"
            })
    void onlyStrictJsonIsAHeader(String header) {
        assertThat(invalid(Forgery.typeScript(header, 0, ""))).hasMessageContaining("its header is not JSON");
    }

    @Test
    void everyShorterFileIsReportedAsTruncated() {
        byte[] file = sample();
        for (int length = 0; length < file.length; length++) {
            assertThat(invalid(Arrays.copyOf(file, length))).hasMessageContaining("truncated");
        }
    }

    @Test
    void aForgedLengthAllocatesLittle() {
        byte[] longHeader = sample();
        Packets.littleEndian(longHeader).putInt(8, 16 << 20);
        byte[] hugeHeader = sample();
        Packets.littleEndian(hugeHeader).putInt(8, -1);
        byte[] manyRows = oneColumn(1_000_000_000, "'kind':'numeric','type':'float64','byteLength':8e9", "00");

        for (byte[] file : List.of(longHeader, hugeHeader, manyRows)) {
            assertThat(Samples.allocatedBy(() -> invalid(file))).isLessThan(1 << 20);
        }
    }
}
