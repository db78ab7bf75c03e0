package io.colql.internal.snapshot;

import static io.colql.internal.snapshot.Samples.bytesOf;
import static io.colql.internal.snapshot.Samples.fixture;
import static io.colql.internal.snapshot.Samples.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every release must open the committed files, so never write them anew. */
@Tag("edges")
class FormatOneTest {
    private static final int[] WIDTHS = {1, 2, 4, 8, 16, 32, 64};

    /** Two blocks. The first is all null in the wider columns, and the second adds values to the text column. */
    static ColTable<Row> lanes() {
        Schema.Builder schema = Schema.builder().column("text", "string");
        IntStream.of(WIDTHS).forEach(width -> schema.column("bits" + width, width <= 2 ? "int64" : "int64?"));
        ColTable<Row> table = ColTable.builder(schema.build()).build();
        table.insertMany(
                IntStream.range(0, 4200).mapToObj(FormatOneTest::lanesRow).toList());
        return table;
    }

    private static Row lanesRow(int row) {
        Map<String, Object> cells = new HashMap<>();
        cells.put("text", "t" + (row < 4096 ? row % 2 : row % 5));
        for (int width : WIDTHS) {
            if (width <= 2 || (row >= 4096 && row % 10 != 0)) {
                cells.put("bits" + width, ((row * 0x9E3779B97F4A7C15L) >>> -width) - 3);
            }
        }
        return Row.of(cells);
    }

    @Test
    void theFileWithEveryTypeHoldsItsValues() {
        ColTable<Row> table = read(fixture("format-1-types.colql"));

        assertThat(table.schema().names()).containsExactlyElementsOf(Samples.VALUES.keySet());
        List<Row> rows = table.query().list();
        Samples.VALUES.forEach((type, values) -> {
            assertThat(table.schema().type(type)).hasToString(type + "?");
            assertThat(rows.stream().<Object>map(row -> row.get(type)))
                    .as(type)
                    .containsExactly(values.get(0), values.get(1), values.get(2), null);
        });
    }

    @Test
    void theFileWithEveryLaneWidthHoldsItsValues() {
        assertThat(read(fixture("format-1-lanes.colql")).query().list())
                .isEqualTo(lanes().query().list());
    }

    @Test
    void theWriterAddsOnlyAPositionWhateverThePageSize() {
        assertThat(Forgery.withoutPosition(bytesOf(Samples.everyType())))
                .isEqualTo(Forgery.unseal(fixture("format-1-types.colql")));
        assertThat(Forgery.withoutPosition(bytesOf(lanes())))
                .isEqualTo(Forgery.unseal(fixture("format-1-lanes.colql")));
    }

    @Test
    void aFileWrittenFromTheDescriptionOpens() {
        // Lanes of 2 bits above -1: rows 0 and 2 are in the first word, rows 1 and 3 in the second; row 2 is null.
        byte[] file = Forgery.column(4, "int8?")
                .u8(1)
                .longs(0b0100, -1, 2, 0b01_11, 0b10_00)
                .sealed();

        assertThat(read(file).query().stream().<Object>map(row -> row.get("c")))
                .containsExactly((byte) 2, (byte) -1, null, (byte) 1);
    }

    @Test
    void soDoesOneWithAStepWhichIsHowTheWriterPutsIt() {
        long[] lanes = new long[128];
        lanes[0] = 0b01_11;
        lanes[1] = 0b10_00;
        byte[] file = Forgery.column(4096, "int32")
                .u8(2)
                .longs(-5, 89_995, 30_000)
                .longs(lanes)
                .sealed();

        ColTable<Row> table = read(file);

        assertThat(table.query().limit(5).stream().<Object>map(row -> row.get("c")))
                .containsExactly(89_995, -5, 29_995, 59_995, -5);
        assertThat(Forgery.withoutPosition(bytesOf(table))).isEqualTo(Forgery.unseal(file));
    }

    @Test
    void packetsMayEndAnywhere() {
        byte[] file = fixture("format-1-types.colql");

        for (int packetLength : new int[] {1, 3, 13, 1001}) {
            assertThat(bytesOf(read(Forgery.seal(Forgery.unseal(file), 1, packetLength))))
                    .isEqualTo(bytesOf(Samples.everyType()));
        }
    }
}
