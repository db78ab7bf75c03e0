package io.colql.source;

import static io.colql.ErrorCode.OUT_OF_RANGE;
import static io.colql.ErrorCode.TYPE_MISMATCH;
import static io.colql.source.Edge.loads;
import static io.colql.source.Edge.refused;
import static io.colql.source.Fixtures.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ErrorCode;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class H2Test extends JdbcContract {
    @Override
    DataSource database() {
        JdbcDataSource database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:sources;DB_CLOSE_DELAY=-1;LAZY_QUERY_EXECUTION=1;TIME ZONE=America/New_York");
        return database;
    }

    @Override
    String series(int rows) {
        return "select x as n from system_range(1, " + rows + ")";
    }

    @Override
    void dropConnections() {
        execute(database(), "shutdown immediately");
    }

    @Override
    boolean keepsOffsets() {
        return true;
    }

    @Override
    String slowQuery() {
        return "select sum(x * x) as n from system_range(1, 9000000000000) where rand() > 2";
    }

    @Override
    String sessionSettings() {
        return "select setting_value from information_schema.settings where setting_name in ('TIME ZONE', 'QUERY_TIMEOUT')";
    }

    @Override
    Stream<Edge> ownEdges() {
        return Stream.of(
                loads("tinyint", "-128", "int8", Byte.MIN_VALUE),
                loads("real", "0.7", "float32", 0.7f),
                loads("decfloat(5)", "1.25", "decimal(2)", new BigDecimal("1.25")),
                loads("enum('x', 'y')", "'y'", "string", "y"),
                loads("clob", "'long'", "string", "long"),
                loads("uuid", "'00000000-0000-0001-0000-000000000002'", "uuid", new UUID(1, 2)),
                loads("date", "'-0043-03-15'", "date", LocalDate.of(-43, 3, 15)),
                loads("time(9)", "'10:15:00.000000001'", "string", "10:15:00.000000001"),
                loads("time with time zone", "'10:15:00+05:30'", "string", "10:15:00+05:30"),
                loads(
                        "timestamp(9) with time zone",
                        "'2024-05-01 14:00:00.000000001+02'",
                        "timestamp",
                        NOON.plusNanos(1)),
                loads(instantType(), "'1500-03-01 00:00:00Z'", "timestamp(6)", Instant.parse("1500-03-01T00:00:00Z")),
                refused("timestamp(9)", "'9999-12-31 00:00:00'", "datetime", OUT_OF_RANGE, "9999-12-31T00:00"),
                refused("timestamp", "'-0043-03-15 12:00:00'", "datetime(6)", OUT_OF_RANGE, "-0043-03-15T12:00"),
                refused("double", "'NaN'", "float64", TYPE_MISMATCH, "NaN"),
                refused("real", "'-Infinity'", "float32", OUT_OF_RANGE, "-Infinity"),
                refused("decfloat", "'NaN'", "decimal(2)", TYPE_MISMATCH, "NaN"),
                refused("decfloat", "'Infinity'", "decimal(2)", OUT_OF_RANGE, "Infinity"),
                refused("numeric(38, 9)", "1234567890.123456789", "decimal(9)", OUT_OF_RANGE, "1234567890.123456789"));
    }

    @Test
    void aParameterMayBeSelected() {
        assertThat(values(query("select cast(? as int) as n", (Object) null))).containsOnlyNulls();
        assertThat(values(query("select ? as n", 7), "n int32")).containsExactly(7);
    }

    @Test
    void arraysFillCollections() {
        checkArrays();
    }

    @Test
    void anIntervalOfFixedLengthFillsADuration() {
        checkDurations(
                "interval day(3) to second(9)",
                "interval '-1 02:00:00' day to second",
                "-PT26H",
                "interval '-0.000000001' second",
                "-PT0.000000001S",
                "interval '400' day",
                "P400D");
        Jdbc months = store("interval month", "interval '1' month").columns(Fixtures.schema("v duration"));
        assertRefusedAt(1, months, ErrorCode.INVALID_SOURCE, "no fixed length");
    }
}
