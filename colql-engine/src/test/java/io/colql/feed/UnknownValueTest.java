package io.colql.feed;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Row;
import io.colql.Schema;
import io.colql.UniqueIndex;
import io.colql.UnknownValue;
import io.colql.source.Csv;
import io.colql.source.Jdbc;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class UnknownValueTest {
    enum Kind {
        DVD,
        @UnknownValue
        OTHER,
        TAPE
    }

    enum Newer {
        BLU_RAY,
        TAPE,
        STREAM,
        DVD
    }

    enum Twice {
        @UnknownValue
        A,
        @UnknownValue
        B
    }

    record Copy(@PrimaryKey int id, Kind kind, Set<Kind> also, List<Kind> before) {}

    record NewerCopy(@PrimaryKey int id, Newer kind, Set<Newer> also, List<Newer> before) {}

    private static final Copy FIRST =
            new Copy(1, Kind.OTHER, Set.of(Kind.DVD, Kind.OTHER), List.of(Kind.OTHER, Kind.TAPE, Kind.OTHER));

    private final ColTable<Copy> copies = ColTable.of(Copy.class);

    @Test
    void aFileStillMatchesOtherSpellings() {
        byte[] file = "id,kind,also,before\n1,blu ray,dvd|x|y,x|Tape|y\n".getBytes(StandardCharsets.UTF_8);
        Csv.from("copies", () -> new ByteArrayInputStream(file)).appendTo(copies);
        assertThat(copies.query().list()).containsExactly(FIRST);
    }

    @Test
    void aQueryOfADatabase() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:");
        Jdbc.from(database, "select 1 id, 'x' kind, array['x', 'DVD', 'y'] also, array['x', 'TAPE', 'y'] \"before\"")
                .appendTo(copies);
        assertThat(copies.query().list()).containsExactly(FIRST);
    }

    @Test
    void jsonIntoATableOfRows() {
        ColTable<Row> rows = ColTable.builder(Schema.builder()
                        .column("kind", ColumnType.dictionary(Kind.class).nullable())
                        .column("also", ColumnType.set(ColumnType.dictionary(Kind.class)))
                        .build())
                .build();
        assertThat(rows.parseJson("{\"kind\":\"x\",\"also\":[\"y\",\"z\"]}")).hasToString("{kind=OTHER, also=[OTHER]}");
        assertThat(rows.parseJson("{\"kind\":null}")).hasToString("{kind=null}");
    }

    private static Feed feedOfAnUnknownValue() {
        return sink -> {
            sink.at("entry 1");
            sink.upsert(Map.of(
                    "id", 1, "kind", "LASERDISC", "also", Set.of("x", "DVD"), "before", List.of("x", "TAPE", "y")));
            sink.commit(null);
            while (sink.isOpen()) {
                sink.caughtUp(sink.mark());
                sink.pause(Duration.ofMinutes(1));
            }
        };
    }

    @Test
    void aFeedOfTheUsers() {
        try (Follower follower = Follower.start(copies, feedOfAnUnknownValue())) {
            Await.done(follower.catchUp());
        }
        assertThat(copies.query().list()).containsExactly(FIRST);
    }

    @Test
    void withoutItAFeedNamesTheColumnAndTheRemedyButNotTheValue() {
        try (Follower follower = Follower.start(ColTable.of(NewerCopy.class), feedOfAnUnknownValue())) {
            assertThat(Await.failure(follower.catchUp()))
                    .hasMessageContainingAll("kind", "@UnknownValue")
                    .hasMessageNotContaining("LASERDISC");
        }
    }

    @Test
    void aSnapshotOfAVersionWithMoreConstants() {
        ColTable<NewerCopy> newer = ColTable.of(NewerCopy.class);
        List<Newer> before = List.of(Newer.STREAM, Newer.TAPE, Newer.BLU_RAY);
        newer.insert(new NewerCopy(1, Newer.STREAM, Set.of(Newer.BLU_RAY, Newer.STREAM, Newer.DVD), before));
        newer.insert(new NewerCopy(2, Newer.DVD, Set.of(Newer.STREAM, Newer.DVD), List.of()));
        newer.insert(new NewerCopy(3, Newer.TAPE, Set.of(Newer.TAPE), List.of(Newer.DVD)));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        newer.writeTo(file);

        copies.restore(new ByteArrayInputStream(file.toByteArray()));

        assertThat(copies.query().list())
                .containsExactly(
                        FIRST,
                        new Copy(2, Kind.DVD, FIRST.also(), List.of()),
                        new Copy(3, Kind.TAPE, Set.of(Kind.TAPE), List.of(Kind.DVD)));
    }

    @Test
    void aMisspeltConditionOrWriteIsStillRefused() {
        copies.insert(FIRST);
        assertRefused(
                ErrorCode.UNKNOWN_VALUE,
                () -> copies.where(col("kind").eq("DVB")).count());
        assertRefused(ErrorCode.UNKNOWN_VALUE, () -> copies.updateByKey(1, Map.of("kind", "DVB")));
    }

    @Test
    void twoOfThemOrOneInAKeyAreRefused() {
        record Both(Twice value) {}
        record Keyed(
                @PrimaryKey int id,
                @PrimaryKey Kind kind,
                @UniqueIndex int other) {}
        record OnlyUnique(int id, @UniqueIndex Kind kind) {}

        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Both.class)).hasMessageContaining("A, B");
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(Keyed.class)).hasMessageContaining("@UnknownValue");
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColTable.of(OnlyUnique.class));
        assertThat(ColTable.builder(OnlyUnique.class).key("id").build().key()).containsExactly("id");
    }
}
