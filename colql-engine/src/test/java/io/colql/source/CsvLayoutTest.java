package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.csv;
import static io.colql.source.Fixtures.schema;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Encodings, separators, headers and the shape of rows. */
class CsvLayoutTest {
    @Test
    void oneColumnIsNotSplit() {
        assertThat(column(csv("price\n1,5\n2,25\n"), "price")).containsExactly(1.5, 2.25);
        assertThat(column(csv("name\nAnn\nLee, Bo\nCy\n"), "name")).containsExactly("Ann", "Lee, Bo", "Cy");
        assertThat(column(csv("name\n\"Lee, Bo\"\n"), "name")).containsExactly("Lee, Bo");

        Csv either = csv("name\nLee, Bo\nDoe, Jo\n");
        assertRefused(either::toTable, ErrorCode.INVALID_SOURCE, "line 1", "headerLine");
        assertThat(column(either.headerLine(1), "name")).containsExactly("Lee, Bo", "Doe, Jo");
        assertThat(column(either.headerLine(2), "Lee")).containsExactly("Doe");
    }

    @Test
    void commasInNamesAndNumbersDoNotOutvoteTheSeparator() {
        assertThat(column(csv("Price, EUR;Weight, kg\n1,5;2,5\n"), "Price, EUR"))
                .containsExactly(1.5);
        assertThat(column(csv("id,tags\n1,a;b;c\n2,d;e;f\n"), "tags")).containsExactly("a;b;c", "d;e;f");
        assertThat(column(csv("a:b\n1:2\n").separator(':'), "b")).containsExactly(2);
    }

    @Test
    void aRowOfDataIsNeverTakenForTheHeader() {
        Csv file = csv("7,Ann\n8,Bo\n");
        assertRefused(file::toTable, ErrorCode.INVALID_SOURCE, "line 1", "headerLine");
        assertThat(column(file.headerLine(1), "7")).containsExactly(8);
        assertThat(column(file.headerLine(0), "column2")).containsExactly("Ann", "Bo");
        assertThat(column(file.headerLine(0).columns(schema("id int8", "name string")), "name"))
                .containsExactly("Ann", "Bo");
        assertRefused(file.headerLine(0).columns(schema("id int8"))::toTable, ErrorCode.INVALID_SOURCE, "got 2");
        assertThat(csv("TOP 10,€000\nFR,1\n").schema().names()).containsExactly("TOP 10", "€000");
        assertThat(csv("country,2023,2024\nFR,1,2\n").schema().names()).containsExactly("country", "2023", "2024");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Account;Main;/Period;December;/;;/", "Account;Main/Period;December//", "Account;Main/Period;December/",
                "Account;Main;/Balance;100,00;/;;/", "Account:;Main;EUR/Period:;December;2024/",
                        "Bank/Account;Main/From;01.12.2024/To;31.12.2024//",
                "a;b/c;d/e;f/g;h/i;j//"
            })
    void aPreambleIsSkipped(String preamble) {
        Csv file = csv((preamble + "day;text;amount/31.12.2024;tea;-1,50").replace('/', '\n'));
        assertThat(file.schema()).isEqualTo(schema("day date?", "text string?", "amount float64?"));
        assertThat(column(file, "amount")).containsExactly(-1.5);
    }

    @Test
    void aTitleAsWideAsTheTableIsSkippedOrRefused() {
        String table = "item,amount\ntea,1.5\nsalt,2.5\n";
        assertThat(column(csv("Sales, December\n" + table), "amount")).containsExactly(1.5, 2.5);
        assertThat(column(csv("Sales, 2024\n" + table), "amount")).containsExactly(1.5, 2.5);
        for (String title : List.of("Sales,December\n", "Sales,December\n\n", "Shop,Main\nPeriod,December\n")) {
            int line = (int) title.lines().count() + 1;
            assertRefused(csv(title + table)::toTable, ErrorCode.INVALID_SOURCE, "set headerLine to 1 or " + line);
            assertThat(column(csv(title + table).headerLine(line), "amount")).containsExactly(1.5, 2.5);
        }
        assertRefused(csv("Staff, May\nname,town\nAnn,Rome\n")::toTable, ErrorCode.INVALID_SOURCE, "1 or 2");
        assertRefused(csv("Sales,May\nitem,q1\ntea,1.5\n")::toTable, ErrorCode.INVALID_SOURCE, "1 or 2");
        assertRefused(csv("Prices\namount\n1.5\n2.5\n")::toTable, ErrorCode.INVALID_SOURCE, "headerLine to 1 or 2");
    }

    @Test
    void aTitleWithAGapAndADateIsSkippedAboveABlankLine() {
        for (String title : List.of(
                "Sales report,,2024-12-31\n,,\n",
                "Sales report,,2024-12-31\n\n",
                "Sales report,,31.12.2024\nNorth,,\n,,\n",
                "Shop,,\nSales report,,2024-12-31\n,,\n")) {
            assertThat(column(csv(title + "item,town,n\ntea,Rome,1\nsalt,Oslo,2\n"), "n"))
                    .containsExactly(1, 2);
            assertThat(column(csv(title + "item,town,by\ntea,Rome,Ann\n"), "by"))
                    .containsExactly("Ann");
        }
        String table = "\n,,\nitem,town,amount\ntea,Rome,1.5\n";
        for (String title : List.of("Sales report,,Confidential", "Sales report,as of,2024-12-31")) {
            assertThat(column(csv(title + table), "amount")).containsExactly(1.5);
        }
        // Here the line above the blank one is the header.
        assertThat(column(csv(",town,by\n,,\ntea,Rome,Ann\nsalt,Oslo,Bo\n"), "by"))
                .containsExactly("Ann", "Bo");
        assertThat(column(csv(",town,n\n,,\ntea,Rome,1\nsalt,Oslo,2\n"), "n")).containsExactly(1, 2);
    }

    @Test
    void aWordAmongNumbersIsNoHeader() {
        assertThat(column(csv("name,score\nAnn,n/a\nBo,3.5\nCy,4\n"), "name")).containsExactly("Ann", "Bo", "Cy");
        assertThat(column(csv("name,size\na,S\nb,M\nc,10\nd,12\n"), "size")).containsExactly("S", "M", "10", "12");
        assertThat(column(csv("name,n\na,1.5\nb,absent\nc,2.5\nd,3.5\n"), "n")).hasSize(4);
        assertThat(column(csv("name,code\na,A12\nb,369\nc,370\n"), "code")).containsExactly("A12", "369", "370");
        assertThat(column(csv("# name,town\nAnn,Rome\nBo,Oslo\n"), "town")).containsExactly("Rome", "Oslo");
        assertThat(column(csv("Name:,Town:\nAnn,Rome\nBo,Oslo\n"), "Town:")).containsExactly("Rome", "Oslo");
        assertThat(column(csv("name, n\nAnn,1\nBo,2\n"), "n")).containsExactly(1, 2);
    }

    @Test
    void aTabBesideASeparatorIsPadding() {
        assertThat(csv("a,\tb\n1,\t2\n").schema()).isEqualTo(schema("a int32?", "b int32?"));
        assertThat(column(csv("a;\t\tb\n1;\t\t\"x;y\"\n"), "b")).containsExactly("x;y");
        assertThat(column(csv("a\tb\nx,\ty\n"), "a")).containsExactly("x,");
    }

    @ParameterizedTest
    @ValueSource(ints = {9 << 20, 17 << 20})
    void aCellOverTheLimitIsNamedAsThat(int length) {
        for (String quote : List.of("", "\"")) {
            Csv file =
                    csv("a,b\n1," + quote + "x".repeat(length) + quote + "\n").columns(schema("b string"));
            assertThat(assertRefused(file::toTable, ErrorCode.LIMIT_EXCEEDED, "line 2", "8388608"))
                    .hasMessageNotContaining("quote");
        }
    }

    @Test
    void aQuoteLeftOpenInALongFileIsStillNamed() {
        Csv file = csv("a,b\n1,\"x\n" + "2,some more text\n".repeat(1 << 20));
        assertRefused(file::toTable, ErrorCode.LIMIT_EXCEEDED, "line 2", "closing quote");
    }

    @Test
    void aLongPreambleNeedsTheHeadersLine() {
        Csv file = csv("note\n".repeat(5000) + "a;b\n1;2\n");
        assertThat(column(file.headerLine(5001), "b")).containsExactly(2);
        assertRefused(file.headerLine(9000)::toTable, ErrorCode.INVALID_SOURCE, "headerLine");
    }

    @Test
    void unnamedAndRepeatedColumns() {
        assertThat(csv(",a\n0,x\n").schema().names()).containsExactly("column1", "a");
        assertThat(csv("#,a,,\n0,x,,\n").schema().names()).containsExactly("#", "a");
        Csv repeated = csv("a,b,a\n1,2,3\n");
        assertRefused(repeated::toTable, ErrorCode.SCHEMA_MISMATCH, "column 1", "column 3");
        assertThat(column(repeated.columns(schema("b int32")), "b")).containsExactly(2);
    }

    @Test
    void aRowOfTheWrongWidthIsRefusedByLine() {
        assertRefused(csv("a,b\n\"x\ny\",1\nz\n")::toTable, ErrorCode.INVALID_SOURCE, "test.csv, line 4", "got 1");
        assertRefused(csv("a,b\nx,1\ny,2\nz,3,4\n")::toTable, ErrorCode.INVALID_SOURCE, "line 4", "got 3");
    }

    @Test
    void brokenQuotingIsRefusedByLine() {
        assertRefused(csv("a,b\n1,x\n2,\"y\n3,z\n")::toTable, ErrorCode.INVALID_SOURCE, "line 3", "quote");
        assertRefused(csv("a,b\n1,\"x\"y\n")::toTable, ErrorCode.INVALID_SOURCE, "line 2", "quote");
        assertThat(column(csv("a,b\n1,5\" nail\n"), "b")).containsExactly("5\" nail");
    }

    @Test
    void quotesCanBePlainText() {
        Csv file = csv("title\tyear\n\"Up\" again\t2009\n\"Down\t2010\n");
        assertRefused(file::toTable, ErrorCode.INVALID_SOURCE, "line 2", "ignoreQuotes");
        assertThat(column(file.ignoreQuotes(), "title")).containsExactly("\"Up\" again", "\"Down");
    }

    @Test
    void anEmptyFileIsRefusedAndABareHeaderIsNot() {
        assertRefused(csv("")::toTable, ErrorCode.INVALID_SOURCE, "empty");
        assertRefused(csv("\uFEFF\n \n")::toTable, ErrorCode.INVALID_SOURCE, "empty");
        assertThat(csv("a,b\n").toTable().size()).isZero();
    }

    @Test
    void bytesThatAreNotUtf8AreFoundWhereverTheyStand() {
        String file = "name\n" + "plain\n".repeat(20_000) + "Zoë\n";
        assertRefused(csv(file.getBytes(ISO_8859_1))::toTable, ErrorCode.INVALID_SOURCE, "line 20002", "charset");
        String astride = "name\n" + "😀渤\n".repeat(20_000);
        assertThat(column(csv(astride), "name")).hasSize(20_000).containsOnly("😀渤");
    }

    @Test
    void textIsNeverGarbled() {
        for (String name : List.of("windows-1250", "ISO-8859-2", "UTF-16LE", "UTF-16BE", "UTF-32LE")) {
            Charset charset = Charset.forName(name);
            Csv polish = csv("town\nRadom\nŁódź\n".getBytes(charset));
            assertRefused(
                    polish::toTable, ErrorCode.INVALID_SOURCE, name.startsWith("UTF") ? "line 1" : "line 3", "charset");
            assertThat(column(polish.charset(charset), "town")).containsExactly("Radom", "Łódź");
        }
        assertRefused(csv("PK\3\4rest")::toTable, ErrorCode.INVALID_SOURCE, "workbook");
    }

    @Test
    void aTruncatedGzipIsRefused() throws IOException {
        byte[] packed = CsvVariantsTest.gzip(("a,b\n" + "1,2\n".repeat(50_000)).getBytes(UTF_8));
        assertRefused(csv(Arrays.copyOf(packed, packed.length - 4))::toTable, ErrorCode.INVALID_SOURCE, "cut short");
    }

    @Test
    void wideFilesLoadAndAbsurdOnesAreRefused() {
        String header = IntStream.range(0, 1000).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
        assertThat(column(csv(header + "\n" + "1,".repeat(999) + "2\n"), "c999"))
                .containsExactly(2);
        assertRefused(csv("a,b\n" + "1,".repeat(100_000))::toTable, ErrorCode.LIMIT_EXCEEDED, "line 2");
    }

    /** Inference promises a type that holds every cell, so a file that it accepts must load. */
    @Test
    void anyFileLoadsOrIsRefusedWithACode() {
        String[] parts = {
            ",",
            ",",
            ";",
            "\t",
            "\n",
            "\n",
            "\r",
            "\"",
            " ",
            "a",
            "b",
            "0",
            "1",
            "12",
            "234",
            ".",
            "-",
            "+",
            "e",
            "/",
            "2024",
            "2024-01-02",
            "3/4/2024",
            " 10:00",
            "Z",
            "true",
            "NA",
            "é",
            "\0",
            "9999999999",
            "#",
            "sep=",
            "(",
            ")"
        };
        Random random = new Random(6);
        int loaded = 0;
        for (int round = 0; round < Integer.getInteger("colql.rounds", 1500); round++) {
            StringBuilder text = new StringBuilder(round % 3 == 0 ? "" : round % 3 == 1 ? "a\n" : "a;b\n1;");
            random.ints(random.nextInt(10), 0, parts.length).forEach(part -> text.append(parts[part]));
            Csv file = csv(text.toString()).nullValues("NA");
            try {
                file.schema();
            } catch (ColqlException refused) {
                continue;
            }
            assertThatCode(file::toTable).as("%s", text).doesNotThrowAnyException();
            loaded++;
        }
        assertThat(loaded).isGreaterThan(500);
    }
}
