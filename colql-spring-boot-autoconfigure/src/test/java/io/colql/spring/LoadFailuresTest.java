package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.spring.monitor.Failures;
import io.colql.source.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a refused file is told in logs, health and the endpoint: by line and reason, without its name or cells. */
class LoadFailuresTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int32         | id,v/1,1/2,777x           | line 3: expected a number
            int8          | id,v/1,1/2,777            | line 3: a value is outside the column's range
            int32         | id,v/777,1/2,             | line 3: a value is null or missing
            int32         | id,v/1,1/2,2,777/3,3      | line 3: expected 2 cells as on line 1, got 3
            string        | id,v/1,a/2,"777           | line 3: a cell that opens with a quote must close
            dictionary(a) | id,v/1,a/2,x777           | line 3: a value is not among the column's values
            float64       | id,v/1,$1/2,€777          | line 3: the column has two currencies
            float64       | id,v/1,"1,777"            | line 2: a cell may have a fraction or a thousands mark
            date          | id,v/1,03-04-1777         | line 2: a cell may start with the day or the month
            timestamp     | id,v/1,1777-01-01 10:00   | line 2: a time has no offset
            duration      | id,v/1,777                | line 2: a cell has no unit
            string        | id,x777/1,a               | at column 'v' (the source has no such column)
            string        | 777,a/8,b                 | at column 'id' (the source has no such column)
            """)
    void aRefusalGivesItsLineAndReason(String type, String lines, String told, @TempDir Path folder)
            throws IOException {
        Path file = Files.writeString(folder.resolve("777.csv"), lines.replace('/', '\n'));
        ColTable<Row> table = ColTable.builder(
                        Schema.builder().column("id", "int32").column("v", type).build())
                .build();

        Throwable failure = catchThrowable(() -> Csv.from(file).replaceRowsOf(table));

        assertThat(Failures.describe(failure)).contains(told).doesNotContain("777");
    }

    @Test
    void aFirstLineOfDataIsNotQuoted(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("a.csv"), "777,2024-01-01\n8,2024-01-02");

        assertThat(Failures.describe(catchThrowable(Csv.from(file)::schema)))
                .contains("line 1: this should be the header, but a cell looks like data")
                .doesNotContain("777", "2024");
    }
}
