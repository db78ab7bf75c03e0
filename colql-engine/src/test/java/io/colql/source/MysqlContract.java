package io.colql.source;

import static io.colql.ErrorCode.INVALID_SOURCE;
import static io.colql.ErrorCode.OUT_OF_RANGE;
import static io.colql.ErrorCode.TYPE_MISMATCH;
import static io.colql.source.Edge.loads;
import static io.colql.source.Edge.refused;
import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.execute;
import static io.colql.source.Fixtures.schema;
import static io.colql.source.Fixtures.sharing;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What holds on MySQL and MariaDB, through either driver. Needs a server of its own, as {@code .ci/mysql} starts: it
 * drops tables, ends sessions and adds a time zone there.
 */
abstract class MysqlContract extends JdbcContract {
    static final String URL = "colql.mysql.url";

    @Override
    String localType() {
        return "datetime(6)";
    }

    @Override
    String instantType() {
        return "timestamp(6) null";
    }

    @Override
    String literal(Instant time) {
        return super.literal(time).replace("Z", "");
    }

    /** Stores instants as UTC, and lets in the dates that old databases hold. */
    @Override
    void run(String... statements) {
        String lenient = "set time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES'";
        super.run(Stream.concat(Stream.of(lenient), Stream.of(statements)).toArray(String[]::new));
    }

    @Override
    String series(int rows) {
        return """
                with recursive s(n) as (select 0 union all select n + 1 from s where n < 899)
                select 1 + a.n + 900 * b.n + 810000 * c.n as n from s a, s b, s c limit\s""" + rows;
    }

    @Override
    String slowQuery() {
        return "select sleep(300) as n";
    }

    @Override
    String sessionSettings() {
        return "select @@session.time_zone as v";
    }

    @Override
    void dropConnections() {
        String running = "select id from information_schema.processlist where db = database() and id <> connection_id()"
                + " and info like 'with recursive%'";
        values(query(running), "id int64").forEach(id -> execute(database(), "kill " + id));
    }

    @Override
    Stream<Edge> ownEdges() {
        return Stream.of(
                loads("tinyint", "-128", "int8", Byte.MIN_VALUE),
                loads("tinyint unsigned", "255", "uint8", 255),
                loads("smallint unsigned", "65535", "uint16", 65535),
                loads("mediumint unsigned", "16777215", "uint32", 16777215L),
                loads("int unsigned", "4294967295", "uint32", 4294967295L),
                loads("int(5) zerofill", "42", "uint32", 42L),
                loads("bigint unsigned", "9223372036854775807", "int64", Long.MAX_VALUE),
                loads("float", "0.7", "float32", 0.7f),
                loads("float", "16777215", "float32", 16777215f),
                loads("float unsigned", "1234567", "float32", 1234567f),
                loads("bit(1)", "1", "boolean", true),
                loads("bit(8)", "49", "int64", 49L),
                loads("bit(12)", "4095", "int64", 4095L),
                loads("year", "2155", "int16", (short) 2155),
                loads("year", "0", "int16", (short) 0),
                loads("time", "'-838:59:59'", "string", "-838:59:59"),
                loads("time(6)", "'-00:30:00.000001'", "string", "-00:30:00.000001"),
                loads("enum('x', 'y')", "'y'", "string", "y"),
                loads("set('x', 'y')", "'x,y'", "string", "x,y"),
                loads("json", "'[1]'", "string", "[1]").withoutComparison(),
                refused("tinyint(1)", "2", "boolean", TYPE_MISMATCH, "2"),
                refused("tinyint(1)", "-1", "boolean", TYPE_MISMATCH, "-1"),
                refused("bigint unsigned", "18446744073709551615", "int64", OUT_OF_RANGE, "18446744073709551615"),
                refused("bit(64)", "18446744073709551615", "int64", OUT_OF_RANGE, "18446744073709551615"),
                refused("decimal(65)", "1e30", "decimal(0)", OUT_OF_RANGE, "1" + "0".repeat(30)),
                refused("date", "'0000-00-00'", "date", OUT_OF_RANGE, "0000-00-00"),
                refused("date", "'2024-00-10'", "date", OUT_OF_RANGE, "2024-00-10"),
                refused("datetime", "'0000-00-00'", "datetime(6)", OUT_OF_RANGE, "0000-00-00 00:00:00"),
                refused("datetime", "'2024-02-31'", "datetime(6)", OUT_OF_RANGE, "2024-02-31 00:00:00"),
                refused("timestamp null", "'0000-00-00'", "timestamp(6)", OUT_OF_RANGE, "0000-00-00 00:00:00"));
    }

    @Test
    void aLoadEndsOnlyItsOwnTransaction() throws SQLException {
        checkLoadEndsOnlyItsOwnTransaction();
    }

    @Test
    void smallTypesLoadAsTheNumbersThatTheyHold() {
        Jdbc flags = store("tinyint(1)", "1", "2");
        assertThat(values(flags, "v int8")).containsExactly((byte) 1, (byte) 2);
        assertRefusedAt(2, flags, TYPE_MISMATCH, "as int8");
        assertThat(values(query("select v from cells union select coalesce(v, v) from cells order by 1"), "v int32"))
                .containsExactly(1, 2);

        Jdbc years = store("year", "2024");
        assertThat(values(years, "v int32")).containsExactly(2024);
        assertThat(values(years, "v date")).containsExactly(LocalDate.of(2024, 1, 1));
    }

    @Test
    void computedBitsAreRefusedUntilTheyAreNumbers() {
        for (String type : List.of("bit(1)", "bit(8)")) {
            store(type, "1");
            Jdbc computed = query("select coalesce(v, v) as v from cells").columns(schema("v int32"));
            assertRefusedAt(1, computed, INVALID_SOURCE, "add 0");
            assertThat(values(query("select coalesce(v, v) + 0 as v from cells"), "v int32"))
                    .containsExactly(1);
        }
    }

    @Test
    void aTimestampLoadsInAnySessionsZoneAndLeavesNowAlone() throws SQLException {
        store(instantType(), literal(NOON));
        try (Connection connection = database().getConnection()) {
            execute(sharing(connection), "set time_zone = '+02:00'");
            Jdbc both = Jdbc.from(
                    sharing(connection), "select v, timestampdiff(hour, utc_timestamp(), now()) h from cells");
            assertThat(both.toTable().query().first().orElseThrow().values()).containsExactly(NOON, 2L);
        }
    }

    @Test
    void parametersOnBothSidesOfAClockChangeNeedTheServerToKnowTheZone() {
        Instant winter = Instant.parse("2024-01-01T12:00:00Z");
        Jdbc range = query("select v from cells where v between ? and ? order by id", winter, NOON);
        store(
                instantType(),
                literal(winter.minusSeconds(1)),
                literal(winter),
                literal(NOON),
                literal(NOON.plusSeconds(1)));
        assertRefused(range.zone(ZoneId.of("Europe/Madrid"))::toTable, INVALID_SOURCE, "time zone tables");

        run(
                "replace into mysql.time_zone values (9001, 'N')",
                "replace into mysql.time_zone_name values ('Europe/Lisbon', 9001)",
                "replace into mysql.time_zone_transition_type values (9001, 0, 0, 0, 'WET'), (9001, 1, 3600, 1, 'WEST')",
                "replace into mysql.time_zone_transition values (9001, 1711846800, 1), (9001, 1729990800, 0)");
        assertThat(values(range.zone(ZoneId.of("Europe/Lisbon")))).containsExactly(winter, NOON);
    }

    @Test
    void aProcedureGivesRowsLikeAQuery() {
        store(instantType(), literal(NOON), literal(NOON));
        run("drop procedure if exists all_cells", "create procedure all_cells() select v from cells");
        assertThat(values(query("call all_cells()"))).containsExactly(NOON, NOON);
    }

    @Test
    void aYearThatTheServerWouldMisreadIsRefused() {
        store("date", "'2024-05-01'");
        assertRefused(where("v < ?", LocalDate.MAX)::toTable, ErrorCode.INVALID_ARGUMENT, "parameter 1");
    }

    @Test
    void aTimeOfAnyLengthFillsADuration() {
        checkDurations(
                "time(6)",
                "'-838:59:59'",
                "-PT838H59M59S",
                "'-25:00:00.5'",
                "-PT25H0.5S",
                "'-00:30:00.000001'",
                "-PT30M0.000001S",
                "'00:00:00'",
                "PT0S",
                "'00:00:00.05'",
                "PT0.05S",
                "'24:00:00'",
                "PT24H");
        // A float makes the server send the rows in binary.
        assertThat(values(query("select v, cast(1 as float) as f from cells order by id"), "v duration"))
                .isEqualTo(values(query("select v from cells order by id"), "v duration"));
        assertRefusedAt(1, query("select v from cells").columns(Fixtures.schema("v time")), TYPE_MISMATCH, "as string");
        Fixtures.assertRefused(where("v < ?", Duration.ofHours(839))::toTable, ErrorCode.INVALID_ARGUMENT, "838 hours");
    }

    @Test
    void aSetOrAJsonArrayFillsACollection() {
        assertThat(values(store("set('x', 'y z')", "'x,y z'", "''"), "v set(string)"))
                .containsExactly(Set.of("x", "y z"), Set.of());
        assertThat(values(store("json", "json_array('a\"b', 'c,d')"), "v list(string)"))
                .containsExactly(List.of("a\"b", "c,d"));
        Fixtures.assertRefused(where("id in (?)", List.of(1))::toTable, ErrorCode.INVALID_ARGUMENT, "no arrays");
    }
}
