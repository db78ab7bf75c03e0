package io.colql.source;

import static io.colql.ErrorCode.OUT_OF_RANGE;
import static io.colql.ErrorCode.TYPE_MISMATCH;
import static io.colql.source.Edge.loads;
import static io.colql.source.Edge.refused;
import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.execute;
import static io.colql.source.Fixtures.sharing;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Needs a database of its own, as {@code .ci/postgres} starts: it drops tables and ends sessions there. */
@EnabledIfSystemProperty(named = PostgresTest.URL, matches = ".+")
class PostgresTest extends JdbcContract {
    static final String URL = "colql.postgres.url";

    private static final int ROWS = 5_000_000;
    private static final long HEAP_BYTES = 118L << 20;

    record Order(
            long id, int customerId, Instant placedAt, double amount, byte quantity, String country, boolean paid) {}

    @Override
    DataSource database() {
        return connect(System.getProperty(URL));
    }

    private static DataSource connect(String url) {
        PGSimpleDataSource database = new PGSimpleDataSource();
        database.setURL(url);
        database.setApplicationName("colql-test");
        return database;
    }

    @Override
    String series(int rows) {
        return "select generate_series(1, " + rows + ") as n";
    }

    @Override
    void dropConnections() {
        execute(database(), """
                select pg_terminate_backend(pid, 10000) from pg_stat_activity
                where application_name = 'colql-test' and pid <> pg_backend_pid()""");
    }

    @Override
    String slowQuery() {
        return "select 1 as n from pg_sleep(300)";
    }

    @Override
    String sessionSettings() {
        return "show timezone";
    }

    @Override
    String binaryType() {
        return "bytea";
    }

    @Override
    String binaryLiteral() {
        return "'bytes'";
    }

    @Override
    Stream<Edge> ownEdges() {
        return Stream.of(
                loads("real", "16777215", "float32", 16777215f),
                loads("real", "0.7", "float32", 0.7f),
                loads("numeric", "1.250", "decimal(3)", new BigDecimal("1.250")),
                loads("numeric(2, -3)", "12000", "decimal(0)", new BigDecimal("12000")),
                loads("money", "1234.50", "decimal(2)", new BigDecimal("1234.50"))
                        .withoutComparison(),
                loads("money", "-9007199254740993.01", "decimal(2)", new BigDecimal("-9007199254740993.01"))
                        .withoutComparison(),
                loads("oid", "4294967295", "int64", 4294967295L),
                loads("uuid", "'00000000-0000-0001-0000-000000000002'", "uuid", new UUID(1, 2)),
                loads("jsonb", "'{\"k\": 1}'", "string", "{\"k\": 1}"),
                loads("int[]", "'{1,2}'", "string", "{1,2}"),
                loads("bit(3)", "b'101'", "string", "101"),
                loads("bit(1)", "b'1'", "boolean", true).withoutComparison(),
                loads("time", "'24:00:00'", "string", "24:00:00"),
                loads("timetz", "'10:15:00+05:30'", "string", "10:15:00+05:30"),
                loads("interval", "'1 month 2 hours'", "string", "1 mon 02:00:00"),
                loads("date", "'0044-03-15 BC'", "date", LocalDate.of(-43, 3, 15)),
                loads("date", "'5874897-12-31'", "date", LocalDate.of(5874897, 12, 31)),
                loads("timestamptz", "'1500-03-01 00:00:00Z'", "timestamp(6)", Instant.parse("1500-03-01T00:00:00Z")),
                loads("timestamptz", "'0001-01-01 00:00:00Z'", "timestamp(6)", Instant.parse("0001-01-01T00:00:00Z")),
                refused("date", "'0001-02-29 BC'", "date", OUT_OF_RANGE, "0001-02-29 BC"),
                refused("timestamp", "'0044-03-15 12:00 BC'", "datetime(6)", OUT_OF_RANGE, "-0043-03-15T12:00"),
                refused("timestamptz", "'10000-01-01 00:00Z'", "timestamp(6)", OUT_OF_RANGE, "+10000-01-01T00:00:00Z"),
                refused("float8", "'NaN'", "float64", TYPE_MISMATCH, "NaN"),
                refused("real", "'Infinity'", "float32", OUT_OF_RANGE, "Infinity"),
                refused("numeric(5, 2)", "'NaN'", "decimal(2)", TYPE_MISMATCH, "NaN"),
                refused("numeric", "'-Infinity'", "decimal(2)", OUT_OF_RANGE, "-Infinity"),
                refused("numeric", "1e30", "decimal(0)", OUT_OF_RANGE, "1" + "0".repeat(30)),
                refused("money", "92233720368547758.07", "decimal(2)", OUT_OF_RANGE, "92233720368547758.07"));
    }

    @TestFactory
    Stream<DynamicTest> takesTheValuesOfEverySourceFromTheirOwnTypes() {
        return ValueCases.through(each -> {
            Jdbc row = query("select 1 as id, '" + each.text() + "'::"
                    + (each.sqlType().isEmpty() ? "text" : each.sqlType()) + " as v");
            return Fixtures.column(row.columns(each.schema()).zone(ValueCases.ZONE), "v")
                    .get(0);
        });
    }

    @Test
    void paddingGoesFromAnArrayOfADomainInAnySchema() {
        run(
                "drop schema if exists \"Odd\" cascade",
                "create schema \"Odd\"",
                "create domain \"Odd\".\"Code\" as char(4)",
                "create domain \"Odd\".words as varchar(4)");
        assertThat(values(store("\"Odd\".\"Code\"[]", "'{a}'"), "v set(string)"))
                .containsExactly(Set.of("a"));
        assertThat(values(store("\"Odd\".words[]", "'{\"a \"}'"), "v set(string)"))
                .containsExactly(Set.of("a "));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSessionsSettingsNeitherShapeValuesNorChange(boolean autoCommit) throws SQLException {
        try (Connection connection = database().getConnection()) {
            DataSource pool = sharing(connection);
            connection.setAutoCommit(autoCommit);
            execute(pool, """
                    set extra_float_digits = 0; set intervalstyle = sql_standard; set bytea_output = escape;
                    set datestyle = 'ISO, DMY'; set timezone = 'Asia/Tokyo'""");
            List<String> before = settings(connection);
            Jdbc shaped = Jdbc.from(pool, """
                    select 1234567::real a, 0.1::float8 + 0.2 b, interval '-1 day -2 hours' c, 'x'::bytea::text d,
                           array[timestamptz '2024-05-01 12:00Z'] e, date '01/02/2024' f""");
            assertThat(shaped.toTable().query().first().orElseThrow().values())
                    .containsExactly(
                            1234567f,
                            0.1 + 0.2,
                            "-1 days -02:00:00",
                            "\\x78",
                            "{\"2024-05-01 12:00:00+00\"}",
                            LocalDate.of(2024, 2, 1));
            assertThat(settings(connection)).isEqualTo(before);
        }
    }

    private static List<String> settings(Connection connection) throws SQLException {
        List<String> settings = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result =
                        statement.executeQuery("select name || '=' || setting from pg_settings order by 1")) {
            while (result.next()) {
                settings.add(result.getString(1));
            }
        }
        return settings;
    }

    @Test
    void aLoadEndsOnlyItsOwnTransaction() throws SQLException {
        checkLoadEndsOnlyItsOwnTransaction();
    }

    @Test
    void anEnumColumnTakesAnEnumOrItsName() throws SQLException {
        run("drop table if exists cells", "drop type if exists tier", "create type tier as enum ('BASIC', 'GOLD')");
        assertThat(values(store("tier", "'BASIC'", "'GOLD'"))).containsExactly("BASIC", "GOLD");
        assertThat(ids(where("v = ?", Tier.GOLD))).containsExactly(2);
        assertThat(ids(where("v in (?, ?) and id < ?", "BASIC", Tier.GOLD, 2))).containsExactly(1);

        try (Connection connection = database().getConnection()) {
            connection.setAutoCommit(false);
            execute(sharing(connection), "insert into cells values (3, 'GOLD')");
            assertThat(ids(Jdbc.from(sharing(connection), "select id from cells where v = ?", Tier.GOLD)))
                    .containsExactly(2, 3);
        }
    }

    @Test
    void aTimeParameterMayStandInAnExpression() {
        store("timestamp", "'2024-05-01 10:59:59'", "'2024-05-01 11:00:00'");
        assertThat(ids(where("v >= ? - interval '1 hour'", NOON))).containsExactly(2);
        assertThat(ids(where("(? is null or v + ? >= ?)", NOON, Duration.ofHours(1), NOON)))
                .containsExactly(2);
        assertThat(ids(where("v < ?", OffsetDateTime.MAX))).containsExactly(1, 2);
    }

    @Test
    void aQueryThatRanBeforeGivesTheSameText() throws SQLException {
        try (Connection connection = database().getConnection()) {
            Jdbc array = Jdbc.from(sharing(connection), "select array[1, 2] as v");
            for (int run = 0; run < 10; run++) {
                assertThat(values(array)).containsExactly("{1,2}");
            }
        }
    }

    @Test
    @Timeout(30)
    void aTimeoutStopsALaterFetchThatHangs() {
        Jdbc hanging =
                query("select n, pg_sleep(case n when 5 then 300 else 0 end)::text from generate_series(1, 9) n");
        assertRefused(
                hanging.fetchSize(2).timeout(Duration.ofSeconds(1))::toTable, ErrorCode.IO_ERROR, "row 5", "timeout");
    }

    @Test
    void fiveMillionRowsStreamThroughASmallHeap(@TempDir Path folder) throws IOException, InterruptedException {
        execute(database(), """
                drop table if exists orders;
                create unlogged table orders as
                select n::bigint as id, n % 250000 as customer_id,
                       timestamptz '2024-01-01 00:00+00' + n * interval '1 second' as placed_at,
                       (n % 1000000 / 100.0)::float8 as amount, (1 + n % 100)::smallint as quantity,
                       'C' || n % 50 as country, n % 2 = 0 as paid
                from generate_series(1, 5000000) as n""");
        Path output = folder.resolve("output");
        Path errors = folder.resolve("errors");
        Process load = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + HEAP_BYTES,
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName(),
                        System.getProperty(URL))
                .redirectError(errors.toFile())
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(load.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            load.destroyForcibly();
        }
        assertThat(load.exitValue()).as(Files.readString(errors)).isZero();
        List<Long> results =
                Files.readAllLines(output).stream().map(Long::valueOf).toList();
        System.out.printf("A table of %,d bytes loaded in a heap of %,d%n", results.get(2), HEAP_BYTES);
        assertThat(results).startsWith((long) ROWS, ROWS * (ROWS + 1L) / 2);
        assertThat((double) HEAP_BYTES / results.get(2)).isLessThanOrEqualTo(2.5);
    }

    /** Loads the orders, and prints their count, the sum of their ids and their bytes. */
    static final class SmallHeap {
        private SmallHeap() {}

        public static void main(String[] args) {
            ColTable<Order> orders = ColTable.of(Order.class);
            System.out.println(
                    Jdbc.from(connect(args[0]), "select * from orders").replaceRowsOf(orders));
            System.out.println(orders.query().sum("id"));
            System.out.println(orders.diagnostics().dataBytes());
        }
    }

    @Test
    void arraysFillCollections() {
        checkArrays();
        assertThat(values(store("int[]", "'[0:1]={1,2}'"), "v list(int32)")).containsExactly(List.of(1, 2));
        assertThat(values(store("jsonb", "'[\"a\\\"\\n\", \"null\"]'"), "v list(string)"))
                .containsExactly(List.of("a\"\n", "null"));
    }

    @Test
    void anIntervalOfFixedLengthFillsADuration() {
        checkDurations(
                "interval",
                "'-2 days -02:00:00'",
                "-PT50H",
                "'-1 day'",
                "-PT24H",
                "'-1 day +02:00:00'",
                "-PT22H",
                "'-0.000001 seconds'",
                "-PT0.000001S",
                "'0'",
                "PT0S",
                "'1 day -00:30:00'",
                "PT23H30M",
                "'400 days'",
                "P400D",
                "'100000 hours'",
                "PT100000H");
        Jdbc months = store("interval", "'1 day'", "'1 month'").columns(Fixtures.schema("v duration"));
        assertRefusedAt(2, months, ErrorCode.INVALID_SOURCE, "no fixed length");
    }

    @Test
    void whatNoTimeOfDayEqualsIsRefused() {
        assertRefusedAt(1, store("time", "'24:00:00'").columns(Fixtures.schema("v time")), TYPE_MISMATCH, "as string");
        assertRefusedAt(
                1, store("timetz", "'10:15+05'").columns(Fixtures.schema("v time")), TYPE_MISMATCH, "as string");
    }
}
