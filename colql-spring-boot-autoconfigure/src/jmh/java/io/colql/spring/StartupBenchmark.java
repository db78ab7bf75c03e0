package io.colql.spring;

import io.colql.ColTable;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import io.colql.spring.pagila.Pagila;
import io.colql.spring.pagila.ScratchDatabase;
import java.io.OutputStream;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.postgresql.PGConnection;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Start-up with all of Pagila's tables, scaled to 400,000 rentals and as many payments, beside an empty application's and
 * the tables' bare COPYs. It takes the URL of a throw-away server in {@code -Dcolql.postgres.url}. The first warm-up
 * iteration is the start of a new JVM.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 4)
@Measurement(iterations = 5)
@Fork(1)
public class StartupBenchmark {
    private static final List<String> TABLES = Arrays.stream(Pagila.class.getClasses())
            .filter(Class::isRecord)
            .map(type -> type.getAnnotation(Follows.class).value())
            .toList();

    @ImportAutoConfiguration({DataSourceAutoConfiguration.class, ColqlAutoConfiguration.class})
    static class Empty {}

    @AutoConfigurationPackage(basePackageClasses = Pagila.class)
    static class WithTables extends Empty {}

    @Param("400000")
    int rows;

    private ScratchDatabase database;
    private final Map<String, Long> counted = new TreeMap<>();
    private ConfigurableApplicationContext context;

    @Setup
    public void createDatabase() throws Exception {
        database = new ScratchDatabase(System.getProperty("colql.postgres.url"));
        database.loadPagila(System.getProperty("colql.testdata"));
        database.sql().execute("""
                set session_replication_role = replica;
                insert into rental select rental_id + 20000 * n, rental_date + n * interval '1 microsecond', inventory_id,
                    customer_id, return_date, staff_id, last_update
                from generate_series(1, %1$d / 16000) n, rental limit %1$d - (select count(*) from rental);
                insert into payment select payment_id + 20000 * n, customer_id, staff_id, rental_id + 20000 * n, amount,
                    payment_date
                from generate_series(1, %1$d / 16000) n, payment limit %1$d - (select count(*) from payment);
                create publication colql for all tables with (publish_via_partition_root = true)""".formatted(rows));
        database.sql().execute("vacuum analyze");
    }

    private void start(Class<?> application) {
        context = new SpringApplicationBuilder(application)
                .web(WebApplicationType.NONE)
                .properties(database.properties())
                .properties("spring.main.banner-mode=off", "logging.level.root=warn")
                .run();
    }

    @Benchmark
    public void emptyApplication() {
        start(Empty.class);
    }

    @Benchmark
    public void applicationWithTables() {
        start(WithTables.class);
        for (ColTable<?> table : context.getBean(ColTables.class).all()) {
            counted.put("public." + table.name(), table.size());
        }
    }

    @Benchmark
    public void bareCopies() throws Exception {
        try (Connection connection = database.connect()) {
            for (String table : TABLES) {
                String copy = "copy (select * from " + table + ") to stdout (format binary)";
                counted.put(
                        table,
                        connection
                                .unwrap(PGConnection.class)
                                .getCopyAPI()
                                .copyOut(copy, OutputStream.nullOutputStream()));
            }
        }
    }

    @TearDown(Level.Iteration)
    public void closeAndCompare() {
        if (context != null) {
            context.close();
        }
        for (String table : counted.isEmpty() ? List.<String>of() : TABLES) {
            if (!database.sql()
                    .queryForObject("select count(*) from " + table, Long.class)
                    .equals(counted.get(table))) {
                throw new IllegalStateException(table + " differs from the database");
            }
        }
    }
}
