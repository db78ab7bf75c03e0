package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.execute;
import static io.colql.source.Fixtures.inJvmZone;
import static io.colql.source.Fixtures.schema;
import static io.colql.source.Fixtures.sharing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColqlType;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Row;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on every database. */
abstract class JdbcContract {
    enum Tier {
        BASIC,
        GOLD
    }

    record Price(
            long id,
            Instant validFrom,
            @ColqlType("decimal(2)?") BigDecimal amount,
            Integer stock,
            Tier tier) {}

    abstract DataSource database();

    /** Returns a query for a column {@code n} from 1 to {@code rows}, which the database sends as it is fetched. */
    abstract String series(int rows);

    /** Ends the sessions of the database from outside, as a crash would. */
    abstract void dropConnections();

    final Jdbc query(String sql, Object... parameters) {
        return Jdbc.from(database(), sql, parameters);
    }

    @Test
    void fillsARecordTableByName() {
        execute(database(), """
                drop table if exists prices;
                create table prices (
                    tier varchar(9), id bigint, valid_from timestamp with time zone, amount numeric(9, 2), stock int,
                    unused bytea);
                insert into prices values
                    ('GOLD', 9007199254740993, '2024-03-04 10:00:00+02', 7.5, 0, null),
                    ('basic', 2, '2024-03-05 10:00:00+00', null, null, null)""");
        Price gold = new Price(
                9007199254740993L, Instant.parse("2024-03-04T08:00:00Z"), new BigDecimal("7.50"), 0, Tier.GOLD);
        Price basic = new Price(2, Instant.parse("2024-03-05T10:00:00Z"), null, null, Tier.BASIC);
        ColTable<Price> prices = ColTable.of(Price.class);

        assertThat(query("select * from prices order by valid_from").appendTo(prices))
                .isEqualTo(2);
        assertThat(prices.query().list()).containsExactly(gold, basic);

        query("select * from prices where tier = ? and valid_from = ?", Tier.GOLD, gold.validFrom())
                .replaceRowsOf(prices);
        assertThat(prices.query().list()).containsExactly(gold);
        assertRefused(query("select * from prices")::toTable, ErrorCode.SCHEMA_MISMATCH, "cast it");
        assertRefused(() -> query("select id from prices").appendTo(prices), ErrorCode.SCHEMA_MISMATCH, "validFrom");
    }

    @Test
    void takesColumnsFromTheMetadata() {
        execute(database(), """
                drop table if exists kinds;
                create table kinds (
                    "a" smallint, "b" int not null, "c" bigint, "d" real, "e" double precision, "f" numeric(14, 6),
                    "g" boolean, "h" varchar(9), "i" date, "j" timestamp, "k" timestamp with time zone, "l" uuid,
                    "m" time);
                insert into kinds values
                    (0, 0, 0, 0.7, 0, 98765432.123456, false, '', '1500-03-01', '9999-12-31 23:59:59.999999',
                     '2024-01-01 00:00:00+00', '00000000-0000-0001-0000-000000000002', '10:15:00');
                insert into kinds ("b") values (1)""");
        ColTable<Row> table = query("select * from kinds order by 2").toTable();

        assertThat(table.schema())
                .hasToString("(a int16?, b int32?, c int64?, d float32?, e float64?, f decimal(6)?, g boolean?,"
                        + " h string?, i date?, j datetime(6)?, k timestamp(6)?, l uuid?, m string?)");
        assertThat(table.query().list().get(0).values())
                .containsExactly(
                        (short) 0,
                        0,
                        0L,
                        0.7f,
                        0.0,
                        new BigDecimal("98765432.123456"),
                        false,
                        "",
                        LocalDate.of(1500, 3, 1),
                        LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                        Instant.parse("2024-01-01T00:00:00Z"),
                        new UUID(1, 2),
                        "10:15:00");
        assertThat(table.query().list().get(1).values()).containsOnly(1, null);
    }

    @Test
    void decimalsAreExactOrRefusedByRowAndColumn() {
        String values = "select cast(v as numeric(38, 12)) as \"v\" from (values (1.5), (%s)) as t(v)";
        Jdbc wide = query(values.formatted("98765432.123456"));
        assertThat(column(wide, "v")).containsExactly(new BigDecimal("1.500000"), new BigDecimal("98765432.123456"));
        assertThat(wide.columnType("V", ColumnType.FLOAT64).schema()).isEqualTo(schema("v float64"));

        assertThatThrownBy(wide.columns(schema("v decimal(2)"))::toTable)
                .isInstanceOf(ColqlException.class)
                .hasMessageContainingAll("row 2", "'v'", "98765432.123456");
        assertRefused(wide.columns(schema("v int64"))::toTable, ErrorCode.TYPE_MISMATCH, "row 1", "'v'");
        assertRefused(query(values.formatted("1234567890.123456789"))::toTable, ErrorCode.OUT_OF_RANGE, "row 2", "'v'");
        assertThat(column(query("select cast(9223372036854775807 as numeric(19)) as \"v\""), "v"))
                .containsExactly(Long.MAX_VALUE);
    }

    @Test
    void convertsWithoutLoss() {
        Jdbc mixed = query("select 1 as a, 'N' as b, 12 as c, '2024-03-04' as d, cast(3.00 as numeric(5, 2)) as e");
        ColTable<Row> table = mixed.columns(schema("a boolean", "b boolean", "c string", "d date", "e uint8"))
                .toTable();
        assertThat(table.query().first().orElseThrow().values())
                .containsExactly(true, false, "12", LocalDate.of(2024, 3, 4), 3);
        assertRefused(mixed.columns(schema("c boolean"))::toTable, ErrorCode.TYPE_MISMATCH, "row 1", "12");
        assertRefused(
                query("select cast(null as int) as a").columns(schema("a int32"))::toTable,
                ErrorCode.NULL_VALUE,
                "row 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Europe/Berlin"})
    void theJvmsZoneChangesNothing(String jvmZone) {
        Jdbc times = query("""
                select cast(a as timestamp with time zone) as "zoned", cast(b as timestamp) as "plain"
                from (values ('2024-10-27 02:30:00+02', '2024-10-27 02:30:00'),
                             ('2024-10-27 02:30:00+01', '2024-03-31 02:30:00')) as t(a, b)""");
        inJvmZone(jvmZone, () -> {
            assertThat(column(times, "zoned"))
                    .containsExactly(Instant.parse("2024-10-27T00:30:00Z"), Instant.parse("2024-10-27T01:30:00Z"));
            assertThat(column(times, "plain")).endsWith(LocalDateTime.parse("2024-03-31T02:30"));
            Jdbc asInstants = times.columns(schema("plain timestamp"));
            assertThat(column(asInstants, "plain")).startsWith(Instant.parse("2024-10-27T02:30:00Z"));
            assertThat(column(asInstants.zone(ZoneId.of("Asia/Tokyo")), "plain"))
                    .startsWith(Instant.parse("2024-10-26T17:30:00Z"));
        });
    }

    @Test
    void givesTheConnectionBackAsItWas() throws SQLException {
        try (Connection connection = database().getConnection()) {
            DataSource pool = sharing(connection);
            assertThat(Jdbc.from(pool, series(3)).toTable().size()).isEqualTo(3);
            assertThat(connection.getAutoCommit()).isTrue();
            assertRefused(Jdbc.from(pool, "select * from absent")::toTable, ErrorCode.IO_ERROR);
            assertThat(connection.getAutoCommit()).isTrue();

            execute(pool, "drop table if exists drafts; create table drafts (n int)");
            connection.setAutoCommit(false);
            execute(pool, "insert into drafts values (1)");
            Jdbc drafts = Jdbc.from(pool, "select * from drafts");
            assertThat(drafts.toTable().size()).isEqualTo(1);
            connection.rollback();
            assertThat(drafts.toTable().size()).isZero();
        }
    }

    @Test
    void errorsShowNeitherSqlNorParameters() {
        Jdbc broken = query("select secret_column from absent where token = ?", "hunter2");
        assertThat(assertRefused(broken::toTable, ErrorCode.IO_ERROR, "SQL state 42"))
                .hasMessageNotContainingAny("secret", "absent", "hunter2")
                .hasCauseInstanceOf(SQLException.class);
        assertThat(broken.toString()).doesNotContain("secret", "hunter2");
    }

    @Test
    void aDatabaseThatGoesAwayLeavesTheTableAsItWas() {
        ColTable<Row> table = tableOfOneRow();
        Jdbc doomed = query(series(20_000)).onProgress(rows -> dropConnections());
        assertRefused(() -> doomed.replaceRowsOf(table), ErrorCode.IO_ERROR, "row 4097");
        assertRefused(() -> doomed.appendTo(table), ErrorCode.IO_ERROR, "row 4097");
        assertThat(column(table, "n")).containsExactly(0L);
        assertThat(query(series(2)).appendTo(table)).isEqualTo(2);
    }

    @Test
    void anInterruptLeavesTheTableAsItWas() {
        ColTable<Row> table = tableOfOneRow();
        Jdbc doomed =
                query(series(20_000)).onProgress(rows -> Thread.currentThread().interrupt());
        try {
            assertRefused(() -> doomed.replaceRowsOf(table), ErrorCode.IO_ERROR, "interrupted");
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(column(table, "n")).containsExactly(0L);
    }

    private static ColTable<Row> tableOfOneRow() {
        ColTable<Row> table = ColTable.builder(schema("n int64")).build();
        table.insert(Row.of(Map.of("n", 0)));
        return table;
    }
}
