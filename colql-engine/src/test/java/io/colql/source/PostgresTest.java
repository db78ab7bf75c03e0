package io.colql.source;

import static io.colql.source.Fixtures.assertRefused;
import static io.colql.source.Fixtures.column;
import static io.colql.source.Fixtures.execute;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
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

    @Test
    void readsItsOwnTypes() {
        Jdbc types = query("select 1.250::numeric a, '{\"k\": 1}'::jsonb b, array[1, 2] c, b'101' d, 'x'::char(3) e");
        assertThat(types.toTable().query().first().orElseThrow().values())
                .containsExactly(new BigDecimal("1.250"), "{\"k\": 1}", "{1,2}", "101", "x  ");
        assertThat(column(query("select sum(n::bigint) from generate_series(1, 3) n"), "sum"))
                .containsExactly(new BigDecimal(6));
    }

    @Test
    void valuesThatNoColumnHoldsAreRefusedByRow() {
        for (String value : List.of("'infinity'::timestamptz", "'infinity'::timestamp")) {
            assertRefused(query("select " + value + " as v")::toTable, ErrorCode.OUT_OF_RANGE, "row 1", "'v'");
        }
        assertRefused(query("select 'NaN'::numeric(5, 2) as v")::toTable, ErrorCode.IO_ERROR, "row 1", "'v'");
    }

    @Test
    void aSlowQueryTimesOut() {
        assertRefused(query("select 1 from pg_sleep(60)").timeout(Duration.ofMillis(1))::toTable, ErrorCode.IO_ERROR);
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
        Process load = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + HEAP_BYTES,
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName(),
                        System.getProperty(URL))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(load.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            load.destroyForcibly();
        }
        assertThat(load.exitValue()).as(Files.readString(output)).isZero();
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
}
