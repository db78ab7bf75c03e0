package io.colql.internal.snapshot;

import static io.colql.Columns.col;
import static io.colql.internal.snapshot.Samples.bytesOf;
import static io.colql.internal.snapshot.Samples.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.table.Invariants;
import io.colql.internal.util.Limits;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("edges")
class RoundTripTest {
    private static ColTable<Row> notes() {
        return ColTable.builder(Schema.builder().column("note", "string?").build())
                .build();
    }

    private static Row note(String text) {
        return Row.of(Map.of("note", text));
    }

    @Test
    void everyTypeComesBack() {
        ColTable<Row> table = Samples.everyType();

        ColTable<Row> copy = read(bytesOf(table));

        assertThat(copy.schema()).isEqualTo(table.schema());
        assertThat(copy.query().list()).isEqualTo(table.query().list());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 63, 64, 65, 4095, 4096, 4097})
    void aRestoredTableActsAsTheOriginalDoes(int rows) {
        ColTable<Row> table = Samples.random(rows, rows);
        ColTable<Row> copy = read(bytesOf(table));
        assertThat(copy.query().list()).isEqualTo(table.query().list());

        List<Row> more = Samples.random(130, 1).query().list();
        for (ColTable<Row> each : List.of(table, copy)) {
            each.insertMany(more);
            each.where(col("id").between(60, 70)).update(Map.of("bits4", -5, "bits8", 3, "text", "changed"));
        }

        Invariants.check(copy);
        assertThat(copy.query().list()).isEqualTo(table.query().list());
        for (Row probe : more.subList(0, 3)) {
            probe.forEach((column, value) -> {
                var condition =
                        value == null ? col(column).<Row>isNull() : col(column).<Row>gte(value);
                assertThat(copy.where(condition).count())
                        .as(column)
                        .isEqualTo(table.where(condition).count());
            });
        }
    }

    @Test
    void theBytesDependOnTheRowsAlone() {
        ColTable<Row> worn = Samples.random(9000, 3);
        worn.createSortedIndex("id");
        worn.where(col("id").between(100, 300)).delete();
        worn.where(col("id").in(List.of(0, 4096, 8999))).delete();
        worn.where(col("id").lt(50)).update(Map.of("bits1", 0, "text", "changed"));
        ColTable<Row> fresh = ColTable.builder(worn.schema()).build();
        fresh.insertMany(worn.query().list());

        byte[] snapshot = bytesOf(worn);

        assertThat(snapshot).isEqualTo(bytesOf(fresh));
        ColTable<Row> copy = read(snapshot);
        assertThat(copy.query().list()).isEqualTo(worn.query().list());
        assertThat(copy.diagnostics().indexes()).isEmpty();
    }

    @Test
    void deletedAndOverwrittenTextIsNotInTheFile() {
        ColTable<Row> table = notes();
        table.insertMany(List.of(note("kept"), note("deleted"), note("overwritten")));
        table.where(col("note").eq("deleted")).delete();
        table.where(col("note").eq("overwritten")).update(Map.of("note", "new"));

        assertThat(new String(bytesOf(table), ISO_8859_1))
                .contains("kept", "new")
                .doesNotContain("deleted", "overwritten");
    }

    @Test
    void writesMadeMeanwhileNeitherWaitNorShow() {
        ColTable<Row> table = Samples.random(5000, 4);
        byte[] before = bytesOf(table);
        ByteArrayOutputStream meddling = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int from, int length) {
                table.insert(table.query().first().orElseThrow());
                table.query().limit(100).delete();
                table.query().update(Map.of("text", "at " + size()));
                super.write(bytes, from, length);
            }
        };

        table.writeTo(meddling);

        assertThat(table.size()).isLessThan(5000);
        assertThat(meddling.toByteArray()).isEqualTo(before);
    }

    @Test
    void theLargestTextSpansPackets() {
        ColTable<Row> table = notes();
        table.insertMany(List.of(note("é".repeat(Limits.CELL_BYTES / 2)), note("after")));

        assertThat(read(bytesOf(table)).query().list().equals(table.query().list()))
                .isTrue();
    }

    @Test
    void anyNameSurvives() {
        Schema schema = Schema.builder()
                .column(" half \ud83c\n", ColumnType.dictionary("", " ", "\"", "a)?", "\udf75", "(,"))
                .build();

        assertThat(read(bytesOf(ColTable.builder(schema).build())).schema()).isEqualTo(schema);
    }

    @Test
    void readingStopsAtTheSnapshotsEndHoweverTheStreamDelivers() {
        ByteArrayOutputStream both = new ByteArrayOutputStream();
        Samples.random(5000, 5).writeTo(both);
        Samples.everyType().writeTo(both);
        InputStream trickle = new FilterInputStream(new ByteArrayInputStream(both.toByteArray())) {
            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                return super.read(into, from, Math.min(length, 7));
            }
        };

        assertThat(ColTable.read(trickle).size()).isEqualTo(5000);
        assertThat(ColTable.read(trickle).size()).isEqualTo(4);
    }
}
