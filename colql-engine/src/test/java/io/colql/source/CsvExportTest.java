package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static io.colql.source.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import io.colql.Results;
import io.colql.Row;
import io.colql.Schema;
import java.io.PipedWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvExportTest {
    record Everything(
            long id,
            Float small,
            Double large,
            @ColqlType("decimal(9)?") BigDecimal exact,
            Boolean flag,
            DayOfWeek day,
            String text,
            LocalDate date,
            LocalDateTime local,
            Instant instant,
            UUID uuid) {}

    @Test
    void everyTypeComesBackAsItWent() {
        ColTable<Everything> table = ColTable.of(Everything.class);
        table.insert(new Everything(
                Long.MIN_VALUE,
                0.7f,
                -1.234e-200,
                new BigDecimal("0.000000001"),
                true,
                DayOfWeek.MONDAY,
                "a,\"b\"\r\n😀",
                LocalDate.of(2024, 2, 29),
                LocalDateTime.parse("2024-01-01T10:00"),
                Instant.parse("2024-01-01T10:00:00.123456789Z"),
                new UUID(1, 2)));
        for (String text : new String[] {null, "", " padded ", "a;b"}) {
            table.insert(new Everything(1, null, 1.234, null, null, null, text, null, null, null, null));
        }
        ColTable<Everything> copy = ColTable.of(Everything.class);
        csv(export(table.query())).appendTo(copy);
        assertThat(copy.query().list()).isEqualTo(table.query().list());
    }

    @Test
    void writesTheQuerysColumnsAndWindow() {
        ColTable<Row> table = csv("a,b,c\n1,-2.5,x\n2,,y\n3,1,z\n").toTable();
        assertThat(export(table.query().limit(2).select("c", "b"))).isEqualTo("c,b\r\nx,-2.5\r\ny,\r\n");
        assertThat(Csv.write(table.query(), new StringWriter())).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", "\tx", "\rx", "  =1", "\uFF1D1"})
    void formulasStayText(String formula) {
        ColTable<Row> table = ColTable.builder(schema("=name string")).build();
        table.insertMany(List.of(Row.of(Map.of("=name", formula)), Row.of(Map.of("=name", "a=b"))));
        assertThat(column(csv(export(table.query())), "'=name")).containsExactly("'" + formula, "a=b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a;=1+1;b", "a\n=1+1", "\n=1", "a\r\n@x", "a\t+1", "a|-1", "a; =1", "a;\"=1\"", ";;=1;=2"})
    void noFormulaStartsUnderAnotherSeparator(String text) {
        ColTable<Row> table = ColTable.builder(schema("n int32", "text string")).build();
        table.insert(Row.of(Map.of("n", 1, "text", text)));
        String file = export(table.query());
        assertThat(file.split("[;|\t\r\n]")).noneMatch(cell -> cell.matches("[ \"]*[-=+@].*"));
        assertThat(column(csv(file), "text").get(0).toString().replace("'", "")).isEqualTo(text);
    }

    @Test
    void aRowOfNullsComesBack() {
        assertComesBack(schema("a int32?"), 1, null, 3, null);
        assertComesBack(schema("a string?"), null, "x", null, "", "\\N", null);
        assertComesBack(schema("a string?", "b date?"), "x", null, "");
        assertComesBack(schema("a string?", "b string?"), "x", null, "", "\\N");
        assertComesBack(schema("a dictionary(x,y)?"), "x", null, "y");
    }

    private static void assertComesBack(Schema schema, Object... firstColumn) {
        ColTable<Row> table = ColTable.builder(schema).build();
        for (Object value : firstColumn) {
            Map<String, Object> row = new HashMap<>();
            schema.names().forEach(name -> row.put(name, name.equals("a") ? value : null));
            table.insert(Row.of(row));
        }
        Csv file = csv(export(table.query()));
        assertThat(file.columns(schema).toTable().query().list())
                .isEqualTo(table.query().list());
        assertThat(column(file, "a")).containsExactly(firstColumn);
    }

    @Test
    void aFailingWriterIsReported() {
        assertRefused(() -> Csv.write(csv("a\n1\n").toTable().query(), new PipedWriter()), ErrorCode.IO_ERROR);
    }

    private static String export(Results<?> rows) {
        StringWriter out = new StringWriter();
        Csv.write(rows, out);
        return out.toString();
    }
}
