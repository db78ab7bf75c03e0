package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class TotalsAndNotesTest {
    private static final String SOURCE = "colql.tables.sales.source.";

    @Test
    void aTotalStopsTheStartUntilThePropertySettlesIt(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("sales.csv"), "item,amount\ntea,1.5\nsalt,2.5\nTotal,4.0\n");
        ApplicationContextRunner sales = BARE.withPropertyValues(SOURCE + "location=" + file.toUri());

        sales.run(context -> assertThat(context).getFailure().hasStackTraceContaining("a row of totals"));
        sales.withPropertyValues(SOURCE + "skip-totals-and-notes=true")
                .run(context -> assertThat(table(context, Row.class).size()).isEqualTo(2));
        sales.withPropertyValues(SOURCE + "skip-totals-and-notes=false")
                .run(context -> assertThat(table(context, Row.class).size()).isEqualTo(3));
    }
}
