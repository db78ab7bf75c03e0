package io.colql.source;

import static io.colql.ErrorCode.INVALID_SOURCE;
import static io.colql.ErrorCode.OUT_OF_RANGE;
import static io.colql.ErrorCode.TYPE_MISMATCH;
import static io.colql.source.Edge.loads;
import static io.colql.source.Edge.refused;
import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ErrorCode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

class SqliteTest extends JdbcContract {
    @TempDir
    Path folder;

    private Connection latest;

    @Override
    String dayOfV() {
        return "date(v)";
    }

    @Override
    DataSource database() {
        SQLiteDataSource database = new SQLiteDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                latest = super.getConnection();
                return latest;
            }
        };
        database.setUrl("jdbc:sqlite:" + folder.resolve("test.db") + "?synchronous=off&journal_mode=memory");
        return database;
    }

    @Override
    String series(int rows) {
        return "with recursive s(n) as (select 1 union all select n + 1 from s where n < " + rows + ") select n from s";
    }

    @Override
    boolean keepsOffsets() {
        return true;
    }

    @Override
    String slowQuery() {
        return "select sum(n) as n from (" + series(Integer.MAX_VALUE) + ")";
    }

    @Override
    String sessionSettings() {
        return "pragma busy_timeout";
    }

    /** There is no server to lose, so the driver is made to fail the statement that runs. */
    @Override
    void dropConnections() {
        try {
            latest.unwrap(SQLiteConnection.class).getDatabase().interrupt();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    Stream<Edge> ownEdges() {
        return Stream.of(
                loads("tinyint", "-128", "int8", Byte.MIN_VALUE),
                loads("tinyint", "128", "int64", 128L),
                loads("int", "-2147483649", "int64", -2147483649L),
                loads("int", "1.5", "float64", 1.5),
                loads("int", "'n/a'", "string", "n/a"),
                loads("unsigned big int", "-1", "int64", -1L),
                loads("real", "0.123456789012345", "float64", 0.123456789012345),
                loads("decimal(10, 2)", "19.999", "decimal(3)", new BigDecimal("19.999")),
                loads("decimal(10, 2)", "1e30", "float64", 1e30),
                loads("numeric", "19.99", "float64", 19.99),
                loads("decimal", "19.99", "decimal(2)", new BigDecimal("19.99")),
                loads("boolean", "2", "int64", 2L),
                loads("boolean", "'true'", "boolean", true).withoutComparison(),
                loads("", "7", "int64", 7L),
                loads("blob", "'text'", "string", "text"),
                loads("text", "1.5", "string", "1.5"),
                loads("uuid", "'00000000-0000-0001-0000-000000000002'", "uuid", new UUID(1, 2)),
                loads("date", "'2024-05-01 00:00:00'", "date", LocalDate.of(2024, 5, 1)),
                loads("date", "'2024-05-01 08:15'", "datetime(6)", LocalDateTime.parse("2024-05-01T08:15")),
                loads("datetime", "'2024-05-01 08:15:00'", "datetime(6)", LocalDateTime.parse("2024-05-01T08:15")),
                loads("datetime", "'2024-05-01'", "datetime(6)", LocalDateTime.parse("2024-05-01T00:00")),
                loads("datetime", "'2024-05-01T12:00:00Z'", "timestamp(6)", NOON),
                loads("timestamp", "'2024-05-01 14:00:00.000000001+02:00'", "timestamp", NOON.plusNanos(1)),
                loads("timestamp", "1714564800000", "timestamp(6)", NOON),
                refused("timestamp", "1714564800", "timestamp(6)", INVALID_SOURCE, "1714564800"),
                refused("datetime", "2460432.25", "datetime(6)", INVALID_SOURCE, "2460432.25"),
                refused("datetime", "'0000-00-00 00:00:00'", "datetime(6)", TYPE_MISMATCH, "0000-00-00 00:00:00"),
                refused("date", "'2023-02-29'", "date", TYPE_MISMATCH, "2023-02-29"),
                refused("date", "'01.05.2024'", "date", TYPE_MISMATCH, "01.05.2024"),
                refused("uuid", "'nonsense'", "uuid", TYPE_MISMATCH, "nonsense"),
                refused("uuid", "'1-2-3-4-5'", "uuid", TYPE_MISMATCH, "1-2-3-4-5"),
                refused("real", "9e999", "float64", OUT_OF_RANGE, "Infinity"));
    }

    @Test
    void anyRowMayHoldAnyType() {
        Jdbc numbers = store("int", "1", "2.5");
        assertThat(values(numbers)).containsExactly(1.0, 2.5);
        assertRefusedAt(2, numbers.columns(schema("v int32")), TYPE_MISMATCH, "as float64");
        assertThat(values(store("int", "9007199254740993", "2.5"))).containsExactly("9007199254740993", "2.5");

        Jdbc mixed = store("real", "1.5", "'12abc'");
        assertThat(values(mixed)).containsExactly("1.5", "12abc");
        assertRefusedAt(2, mixed.columns(schema("v float64")), TYPE_MISMATCH, "as string");
        assertRefusedAt(2, store("text", "'a'", "x'00ff'"), ErrorCode.SCHEMA_MISMATCH, "cast it");
    }

    @Test
    void anExpressionTakesTheTypeOfItsValues() {
        store("decimal(10, 2)", "null", "0.1", "0.2");
        assertThat(values(query("select v * 10 from cells"))).containsExactly(null, 1.0, 2.0);
        assertThat(values(query("select -count(*) from cells"))).containsExactly(-3L);
        Jdbc sum = query("select max(v) + min(v) as v from cells");
        assertRefusedAt(1, sum.columns(schema("v decimal(2)")), TYPE_MISMATCH, "0.30000000000000004");
        assertThat(values(query("select v from cells where 0"))).isEmpty();
    }

    @Test
    void aTimeParameterMeetsEachWayOfStoringTimes() {
        List<Function<Instant, String>> forms = List.of(
                time -> "'" + time + "'",
                time -> "'" + time.atOffset(ZoneOffset.ofHours(2)) + "'",
                time -> "'" + LocalDateTime.ofInstant(time, ZoneOffset.UTC) + "'",
                time -> "strftime('%Y-%m-%d %H:%M:%f', '" + time + "')",
                time -> String.valueOf(time.toEpochMilli()));
        for (Function<Instant, String> form : forms) {
            store("datetime", form.apply(NOON.minusSeconds(60)), form.apply(NOON), form.apply(NOON.plusSeconds(60)));
            assertThat(ids(where("cells.\"V\" = ?", NOON))).containsExactly(2);
            assertThat(ids(where("? < cells.v", NOON))).containsExactly(3);
            assertThat(ids(where("v > ?", NOON.minusSeconds(61)))).containsExactly(1, 2, 3);
            assertThat(ids(where("v not between ? and ?", NOON.minusNanos(1), NOON.plusSeconds(1))))
                    .containsExactly(1, 3);
            assertThat(ids(where("'?' <> ? /* ? */ and v in (?, ?)", "", NOON.plusSeconds(1), NOON)))
                    .containsExactly(2);
        }
    }

    @Test
    void timesThatSqliteCannotOrderAreComparedAsTheRefusalSays() {
        for (String other : List.of("'2024-05-01T11:00:00Z'", "1714561200")) {
            store("datetime", other, "'2024-05-01 12:00:00'");
            assertRefused(where("v >= ?", NOON)::toTable, INVALID_SOURCE, "julianday(v, 'auto') >= julianday(?)");
            assertThat(ids(where("julianday(v, 'auto') >= julianday(?)", NOON))).containsExactly(2);
        }
        store("datetime", "'2024-05-01T12:00:00Z'");
        Jdbc aliased = query("select * from (select datetime(v) as v from cells) where v = ?", NOON);
        assertRefused(aliased::toTable, INVALID_SOURCE, "julianday");
    }

    @Test
    void collectionsAreJsonAndDurationsAreText() {
        List<String> texts = List.of("a\"b", "c\\d\n");
        store("text", "'a\"b'", "'x'", "'c\\d' || char(10)");
        assertThat(ids(where("v in (select value from json_each(?))", texts))).containsExactly(1, 3);
        assertThat(values(query("select json_group_array(v) as v from cells where id <> 2"), "v list(string)"))
                .containsExactly(texts);

        assertThat(values(store("text", "'PT1H30M'", "'01:30:00'"), "v duration"))
                .containsOnly(Duration.ofMinutes(90));
        assertThat(ids(where("v = ?", Duration.ofMinutes(90)))).containsExactly(1);
    }
}
