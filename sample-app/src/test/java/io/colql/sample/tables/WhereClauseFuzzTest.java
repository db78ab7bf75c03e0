package io.colql.sample.tables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.Condition;
import io.colql.Row;
import io.colql.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Any clause is refused with a {@link ColqlException}, or gives the same rows with and without indexes. */
public class WhereClauseFuzzTest {
    private static final Schema SCHEMA = Schema.builder()
            .column("n", "int8?")
            .column("price", "decimal(2)?")
            .column("real", "float32?")
            .column("text", "string?")
            .column("day", "date?")
            .column("local", "datetime?")
            .column("at", "timestamp?")
            .column("zoned", "offset_datetime(6)?")
            .column("lasts", "duration?")
            .column("ids", "set(int32)?")
            .build();
    private static final String ROW = """
            {"n": 5, "price": 7.50, "real": 0.5, "text": "a,b", "day": "2024-02-29", "local": "2024-05-31T14:30",
             "at": "2024-05-31T14:30:00Z", "zoned": "2024-05-31T14:30+02:00", "lasts": "PT1H", "ids": [1, 2]}""";

    /** Each matches that row. */
    private static final List<String> SEEDS = List.of(
            "n:lt:3e2",
            "price:between:-1,7.5",
            "real:notIn:0.1,1e-3",
            "text:in:a\\,b,c",
            "text:containsIgnoreCase:B",
            "text:isNotNull",
            "day:gte:2024-02-29",
            "local:ne:+10000-01-01T00:00",
            "at:eq:2024-05-31T14:30:00Z",
            "zoned:gt:2024-05-31T14:30+03:00",
            "lasts:lte:P1D",
            "ids:hasAll:1,2");

    private static final ColTable<Row> PLAIN = filled(ColTable.builder(SCHEMA));
    private static final ColTable<Row> INDEXED = filled(ColTable.builder(SCHEMA)
            .sortedIndex("n", "price", "real", "lower(text)", "day", "local", "at", "zoned", "lasts")
            .equalityIndex("ids"));

    private static ColTable<Row> filled(ColTable.Builder<Row> builder) {
        ColTable<Row> table = builder.build();
        table.insertMany(List.of(table.parseJson(ROW), Row.of(Map.of())));
        return table;
    }

    private static long matches(String clause) {
        Condition<Object> condition = WhereClause.parse(clause, SCHEMA).condition();
        List<Row> rows = PLAIN.where(condition).list();
        assertThat(INDEXED.where(condition).list()).isEqualTo(rows);
        return rows.size();
    }

    /** What Jazzer calls. */
    public static void fuzzerTestOneInput(byte[] input) {
        try {
            matches(new String(input, UTF_8));
        } catch (ColqlException refused) {
            // The route answers 400.
        }
    }

    @Test
    void eachSeedFindsTheRow() {
        assertThat(SEEDS).allMatch(clause -> matches(clause) == 1);
    }

    @Tag("long")
    @Test
    void jazzerFindsNothing() throws IOException, InterruptedException {
        int seconds = Integer.getInteger("colql.fuzz.seconds", 60);
        Path corpus = Files.createDirectories(Path.of("target", "fuzz", "corpus"));
        for (String seed : SEEDS) {
            Files.writeString(corpus.resolve("seed-" + SEEDS.indexOf(seed)), seed);
        }
        Path log = corpus.resolveSibling("log.txt");
        String options = "-Xmx256m com.code_intelligence.jazzer.Jazzer --instrumentation_includes=io.colql.**"
                + " --custom_hook_includes=io.colql.** -timeout=10 -max_total_time=" + seconds + " --target_class="
                + WhereClauseFuzzTest.class.getName() + " corpus";
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.command().addAll(List.of(options.split(" ")));
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));

        Process jazzer = command.directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            jazzer.waitFor(seconds + 120L, TimeUnit.SECONDS);
        } finally {
            jazzer.destroyForcibly();
        }

        assertThat(Files.readString(log, ISO_8859_1)).containsPattern("Done \\d+ runs");
    }
}
