package io.colql.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.TestData;
import io.colql.feed.FeedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Events that a real connector wrote, against what the scripts beside them left in the database. The zone is Berlin. */
class DebeziumEventsTest {
    /** Has the manual's settings for nulls, truncates and intervals, and its times are text. */
    private static final String ADVISED = "postgres-iso";

    static List<String> postgres() {
        return List.of("postgres-default", "postgres-flattened", ADVISED);
    }

    private static List<ConsumerRecord<byte[], byte[]>> events(String file, String table) {
        try (InputStream in =
                new GZIPInputStream(Files.newInputStream(TestData.file("data/debezium/" + file + ".tsv.gz")))) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .map(line -> line.split("\t"))
                    .filter(parts -> parts[0].endsWith("." + table))
                    .map(parts -> Decoding.message(parts[1], parts[2]))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes each column as its name, a space and its type. */
    private static Schema schema(String columns) {
        Schema.Builder schema = Schema.builder();
        for (String column : columns.strip().split(",\\s", -1)) {
            String[] parts = column.split(" ", 2);
            schema.column(parts[0], parts[1]);
        }
        return schema.build();
    }

    private static ColTable<Row> follow(String file, String table, String columns) {
        return Decoding.apply(Decoding.table(schema(columns)), true, events(file, table));
    }

    private static List<String> rows(ColTable<Row> table) {
        return table.query().orderBy("id").list().stream()
                .map(row -> List.of(row.values().stream().map(String::valueOf).toArray())
                        .toString())
                .toList();
    }

    @Test
    void mysqlsTypesLoadAsThroughJdbc() {
        ColTable<Row> table = follow("mysql-default", "my", """
                id int32, active boolean, tags set(string), e dictionary(x,y), dt datetime(6), ts timestamp(6), d date,
                t time, y int16, p decimal(2), j list(string), b1 boolean, b8 int64, f float32""");
        String values = ", true, [a, b], y, 2026-07-01T12:00:00.123456, 2026-07-01T12:00:00.123456Z, 2026-07-01,"
                + " 10:15:30, 2026, -19.99, [a, b], true, 5, 0.1]";
        assertThat(rows(table)).containsExactly("[1" + values, "[2" + values);
        assertThat(rows(follow("mysql-default", "my", "id string, active int8, t duration, y date")))
                .startsWith("[1, 1, PT10H15M30S, 2026-01-01]");
    }

    @ParameterizedTest
    @MethodSource("postgres")
    void postgresTypesLoadAsFromItsOwnFeed(String file) {
        ColTable<Row> table = follow(file, "plain", """
                id uuid, n decimal(1), p decimal(2), mo decimal(2), ts datetime(6), t3 timestamp, tz timestamp(6), d date,
                t time, i duration, m dictionary(ok,sad), ms list(dictionary(ok,sad)), ta list(string), ia list(int32),
                ua set(uuid), j string, b boolean, r float32, f float64""");
        String id = "00000000-0000-0000-0000-00000000000";
        String values = ", 1.5, -19.99, 3.25, 2026-07-01T12:00:00.123456, 2026-07-01T10:00:00.123Z,"
                + " 2026-07-01T10:00:00.123456Z, 2026-07-01, 10:15:30.500, PT76H5M6.5S, sad, [ok, sad], [a, b c], [1, 2], ["
                + id + "2], {\"a\": 1}, true, 0.1, 0.30000000000000004]";
        assertThat(rows(table)).containsExactly("[" + id + 1 + values, "[" + id + 9 + values);
        assertThat(rows(follow(file, "iso", "id int32, ts datetime"))).containsExactly("[1, 2026-07-01T12:00]");
    }

    @ParameterizedTest
    @MethodSource("postgres")
    void infinityIsTheLastDate(String file) {
        assertThat(follow(file, "inf", "id int32, d date").query().orderBy("id").list())
                .map(row -> row.get("d"))
                .containsExactly(LocalDate.MAX, LocalDate.MIN, LocalDate.MAX, LocalDate.MIN);
    }

    @ParameterizedTest
    @MethodSource("postgres")
    void aMonthIsNoDuration(String file) {
        assertThat(rows(follow(file, "months", "id int32"))).containsExactly("[1]");
        assertThatExceptionOfType(FeedException.class)
                .isThrownBy(() -> follow(file, "months", "id int32, i duration"))
                .returns("i", FeedException::column)
                .withMessageContaining("no fixed length");
    }

    @ParameterizedTest
    @MethodSource("postgres")
    void aKeyChangesAndIsDeleted(String file) {
        ColTable<Row> table = ColTable.builder(schema("id decimal(2), d date, v string"))
                .key("id", "d")
                .build();
        assertThat(rows(Decoding.apply(table, true, events(file, "keys")))).containsExactly("[3.50, 2026-01-01, a]");
    }

    @ParameterizedTest
    @MethodSource("postgres")
    void largeValuesOutliveAnUpdateThatLeavesThemAlone(String file) {
        Schema schema = schema("""
                id int32, n int32, tx string, js list(int32), by string, hs string, ta list(string), va list(string),
                ia list(int32), la list(int64), ua list(uuid), ja list(string)""");
        List<ConsumerRecord<byte[], byte[]>> events = events(file, "toast");
        Row inserted = Decoding.apply(Decoding.table(schema), true, events.subList(0, 1))
                .findByKey(1)
                .orElseThrow();
        assertThat(inserted.getString("hs")).contains("\"2000\":\"2000\"");
        assertThat(inserted.get("js"))
                .isEqualTo(IntStream.rangeClosed(1, 2000).boxed().toList());
        assertThat(Decoding.apply(Decoding.table(schema), true, events).findByKey(1))
                .contains(inserted.with("n", 1));
        assertThatExceptionOfType(FeedException.class)
                .isThrownBy(() -> Decoding.apply(Decoding.table(schema), true, events.subList(1, 2)))
                .withMessageContaining("only a part of a row");
    }

    @ParameterizedTest
    @MethodSource("postgres")
    void aNullThatMayStandForAnUnchangedArrayIsRefused(String file) {
        List<ConsumerRecord<byte[], byte[]>> events = events(file, "toast");
        for (String column : List.of("sa list(int16)?", "na list(int64)?", "ma list(string)?")) {
            Schema schema = schema("id int32, " + column);
            ColTable<Row> restored = Decoding.apply(Decoding.table(schema), true, events.subList(0, 1));
            assertThatExceptionOfType(FeedException.class)
                    .isThrownBy(() -> Decoding.apply(Decoding.table(schema), true, events))
                    .withMessageContaining("REPLICA IDENTITY FULL");
            assertThatExceptionOfType(FeedException.class)
                    .isThrownBy(() -> Decoding.apply(restored, true, events.subList(1, 2)))
                    .withMessageContaining("REPLICA IDENTITY FULL");
        }
        // A small array is always logged, so there the null is real.
        ColTable<Row> small = Decoding.table(schema("id int32, sa list(int16)?"));
        small.insert(Row.of(Collections.singletonMap("id", 1)).with("sa", List.of(1)));
        assertThat(rows(Decoding.apply(small, true, events.subList(1, 2)))).containsExactly("[1, null]");
    }

    @Test
    void theManualsSettingsKeepNullsAndTruncates() {
        assertThat(rows(follow(ADVISED, "dflt", "id int32, discount int32?, note string?")))
                .containsExactly("[1, null, null]", "[2, null, null]");
        assertThat(rows(follow(ADVISED, "trunc", "id int32"))).containsExactly("[3]");
    }
}
