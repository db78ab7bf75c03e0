package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static io.colql.source.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvInferenceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int32        | 0                                    | -2147483648
            int64        | 1                                    | 2147483648
            int64        | -9223372036854775808                 | 9223372036854775807
            string       | 1                                    | 9223372036854775808
            string       | 12                                   | 007
            string       | 369                                  | 04G
            string       | 369                                  | 12E3
            string       | +4930123456                          | +12125550100
            string       | 192.168.100.200                      | 172.116.100.101
            string       | 612 345 678                          | 699 100 200
            string       | 1.                                   | 2.
            string       | 1.2.3                                | 1.2.10
            string       | (1)                                  | 2
            int32        | +5                                   | -3
            float64      | 1                                    | 2.5
            float64      | 1e+05                                | 3
            float64      | 0.30000000000000004                  | 1e-300
            decimal(1)   | 9007199254740993                     | 0.5
            decimal(9)   | 123456789.123456789                  | 1
            string       | 0.1234567890123456789012             | 1
            string       | 1.5                                  | 1e999
            string       | 1.5                                  | NaN
            string       | $1.50                                | $2
            string       | 1.5                                  | 2,5
            boolean      | TRUE                                 | true
            boolean      | Y                                    | n
            string       | NO                                   | NO
            string       | F                                    | N
            date         | 2024-02-29                           | 0001-01-01
            string       | 2024-02-29                           | 2023-02-29
            string       | 13/01/2024                           | 01/13/2024
            string       | 1/2/24                               | 13/2/24
            datetime     | 2024-01-01                           | 2024-01-01 10:00:00.123456789
            datetime(6)  | 2024-01-01 10:00                     | 9999-12-31 23:59:59.999999
            string       | 2024-01-01 10:00:00.123456789        | 9999-12-31 00:00
            timestamp    | 2024-01-01T10:00Z                    | 2024-01-01 10:00:00+05:30
            string       | 2024-01-01T10:00Z                    | 2024-01-01T10:00
            string       | 2024-01-01 10:00:00                  | 2024-01-01 24:00:00
            string       | 2024-01-01T10:00:00Z                 | 2024-02-30T10:00:00Z
            uuid         | 123e4567-e89b-12d3-a456-426614174000 |
            string       |                                      |
            """)
    void picksTheFirstTypeThatLosesNothing(String type, String first, String second) {
        Csv file = csv("n;value\n1;" + (first == null ? "" : first) + "\n2;" + (second == null ? "" : second));
        assertThat(file.schema().type("value")).hasToString(type + "?");
        assertThat(column(file, "value")).hasSize(2);
        if (type.equals("string")) {
            assertThat(column(file, "value")).containsExactly(first, second);
        }
    }

    @Test
    void looksAtEveryRow() {
        assertThat(column(csv("code\n" + "12\n".repeat(30_000) + "04G\n"), "code"))
                .startsWith("12")
                .endsWith("04G");
    }

    @Test
    void numbersComeBackExactly() {
        assertThat(column(csv("n\n123456789.123456789\n-1\n"), "n"))
                .containsExactly(new BigDecimal("123456789.123456789"), new BigDecimal("-1.000000000"));
        Random random = new Random(1);
        var doubles = random.doubles(3000)
                .map(d -> random.nextBoolean() ? Math.rint(d * 1e6) / 1e4 : Math.scalb(d, random.nextInt(400) - 200))
                .boxed()
                .toList();
        String file = doubles.stream().map(String::valueOf).collect(Collectors.joining("\n", "n\n", ""));
        assertThat(column(csv(file), "n")).isEqualTo(doubles);
    }

    @Test
    void quotedDigitsAreTextOnlyWhereOtherNumbersAreBare() {
        assertThat(csv("code,n\n\"369\",1\n").schema()).isEqualTo(schema("code string?", "n int32?"));
        assertThat(csv("code,n\n\"369\",\"1\"\n").schema()).isEqualTo(schema("code int32?", "n int32?"));
    }

    @Test
    void aQuotedPairIsAListWhereOtherNumbersHavePoints() {
        assertThat(column(csv("ids,price\n\"1,2\",2.5\n"), "ids")).containsExactly("1,2");
        assertThat(column(csv("price,n\n\"1,2\",2\n"), "price")).containsExactly(1.2);
    }

    @Test
    void anAmbiguousDateNeedsTheSettingOrAnotherCell() {
        LocalDate april = LocalDate.of(2024, 4, 3);
        LocalDate march = LocalDate.of(2024, 3, 4);
        Csv file = csv("n,day\n1,05/05/2024\n2,03/04/2024\n");
        for (Csv source : new Csv[] {file, file.columns(schema("day date"))}) {
            assertRefused(source::toTable, ErrorCode.INVALID_SOURCE, "line 3", "'day'", "03/04/2024", "dateOrder");
            assertThat(column(source.dateOrder(DateOrder.DAY_FIRST), "day")).endsWith(april);
            assertThat(column(source.dateOrder(DateOrder.MONTH_FIRST), "day")).endsWith(march);
        }
        Csv later = csv("day\n" + "03/04/2024\n".repeat(10_000) + "03/13/2024\n");
        assertThat(column(later, "day")).startsWith(march);
        assertThat(column(later.columns(schema("day date")), "day")).startsWith(march);
        assertThat(column(csv("day,other\n03/04/2024,25/04/2024\n"), "day")).containsExactly(april);
        assertThat(column(csv("day\n03.04.2024\n"), "day")).containsExactly(april);
        assertRefused(csv("a,b,c\n3/4/2024,25/4/2024,4/25/2024\n")::toTable, ErrorCode.INVALID_SOURCE, "'a'");
    }

    @Test
    void anAmbiguousNumberNeedsTheSettingOrAnotherCell() {
        Csv file = csv("n;price\n1;1.234\n");
        for (Csv source : new Csv[] {file, file.columns(schema("price float64"))}) {
            assertRefused(source::toTable, ErrorCode.INVALID_SOURCE, "line 2", "'price'", "1.234", "decimalSeparator");
            assertThat(source.decimalSeparator(',')
                            .toTable()
                            .query()
                            .sum("price")
                            .doubleValue())
                    .isEqualTo(1234);
            assertThat(column(source.decimalSeparator('.'), "price")).containsExactly(1.234);
        }
        assertThat(column(csv("n;price\n1;1.234\n2;0.500\n"), "price")).containsExactly(1.234, 0.5);
        assertThat(column(csv("n;price\n1,5;1.234\n"), "price")).containsExactly(1234);
        assertThat(column(csv("n,price\n1,1.234\n"), "price")).containsExactly(1.234);
        assertRefused(csv("n,price\n1,\"1,234\"\n")::toTable, ErrorCode.INVALID_SOURCE, "decimalSeparator");
        assertRefused(csv("n,price\n\"1,5\",1.234\n")::toTable, ErrorCode.INVALID_SOURCE, "decimalSeparator");
    }

    @Test
    void aWholeNumberColumnOrAnAmericanDateShowsAThousandsMark() {
        Schema whole = schema("people int32");
        assertThat(column(csv("town,people\nA,\"1,234\"\nB,980\n").columns(whole), "people"))
                .containsExactly(1234, 980);
        assertThat(column(csv("town,people\nA,\"1,000\"\n").columns(whole), "people"))
                .containsExactly(1000);
        assertThat(column(csv("town;people\nA;1.000\nB;1.234\n").columns(whole), "people"))
                .containsExactly(1000, 1234);
        assertThat(column(csv("day;people\nDec 31, 2024;1,234\n"), "people")).containsExactly(1234);
        assertThat(column(csv("day,people\n12/31/2024,\"1,234\"\n"), "people")).containsExactly(1234);

        assertRefused(
                csv("town;people\nA;1.000\n").columns(whole)::toTable, ErrorCode.INVALID_SOURCE, "decimalSeparator");
        assertRefused(csv("town,people\nA,1.234\n").columns(whole)::toTable, ErrorCode.TYPE_MISMATCH, "1.234");
        assertRefused(csv("area;people\n0,5;1,234\n").columns(whole)::toTable, ErrorCode.TYPE_MISMATCH, "1.234");
        assertRefused(csv("day;people\n31/12/2024;1,234\n")::toTable, ErrorCode.INVALID_SOURCE, "decimalSeparator");
    }

    @Test
    void oneColumnsTypeCanBeDeclared() {
        Csv file = csv("Zip Code,day,n\n10115,03/04/2024,1\n").columnType("zip_code", ColumnType.STRING);
        assertThat(file.columnType("day", ColumnType.STRING).schema())
                .isEqualTo(schema("Zip Code string", "day string", "n int32?"));
        assertRefused(file.columnType("zap", ColumnType.STRING)::schema, ErrorCode.SCHEMA_MISMATCH, "'zap'");
        assertRefused(() -> file.columns(schema("n int8")), ErrorCode.INVALID_ARGUMENT, "columnType");
    }
}
