package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.packageOf;
import static io.colql.spring.Contexts.table;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Tables;
import io.colql.spring.pagila.Pagila;
import io.colql.spring.pagila.ScratchDatabase;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.flyway.FlywayAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.liquibase.LiquibaseAutoConfiguration;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.UserCredentialsDataSourceAdapter;

/** Start-up with several followed tables, against the server that {@code .ci/feeds} starts. */
@Timeout(120)
@EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
class PostgresStartupTest {
    private static final String REMEDY = "To mend it: ";
    private static final String TABLES = """
            create table a (id int primary key); insert into a values (1);
            create table b (id int primary key); insert into b values (1), (2);
            create table c (id int primary key); insert into c values (1), (2), (3);
            """;
    private static final String PUBLICATION = "create publication colql for all tables;";

    private final ScratchDatabase database = new ScratchDatabase(System.getProperty("colql.postgres.url"));
    private final JdbcTemplate sql = database.sql();
    private final ApplicationContextRunner application = BARE.withConfiguration(
                    AutoConfigurations.of(DataSourceAutoConfiguration.class))
            .withPropertyValues(database.properties());

    @Follows("a")
    record A(@PrimaryKey int id) {}

    @Follows("b")
    record B(@PrimaryKey int id) {}

    @Follows("c")
    record C(@PrimaryKey int id) {}

    @Configuration(proxyBeanMethods = false)
    static class Independent {
        @Bean
        ColTable<A> first(ColTableFactory factory) {
            return loaded(factory.create(A.class));
        }

        @Bean
        ColTable<B> second(ColTableFactory factory) {
            return loaded(factory.create(B.class));
        }

        @Bean
        ColTable<C> third(ColTableFactory factory) {
            return loaded(factory.create(C.class));
        }
    }

    /** The later tables need the first, by injection and by name. */
    @Configuration(proxyBeanMethods = false)
    static class Dependent {
        @Bean
        ColTable<A> a(ColTableFactory factory) {
            return factory.create(A.class);
        }

        @Bean
        ColTable<B> b(ColTableFactory factory, @Qualifier("a") ColTable<A> a) {
            loaded(a);
            return factory.create(B.class);
        }

        @Bean
        ColTable<C> c(ColTableFactory factory, ColTables tables) {
            loaded(tables.find("a").orElseThrow());
            return factory.create(C.class);
        }
    }

    private static <T> ColTable<T> loaded(ColTable<T> table) {
        assertThat(table.size()).as(table.name()).isPositive();
        return table;
    }

    private static void assertLoaded(AssertableApplicationContext context) {
        assertThat(tables(context).all()).extracting(ColTable::size).containsExactly(1L, 2L, 3L);
    }

    private void runRemedy(String report) {
        assertThat(report).containsOnlyOnce(REMEDY).doesNotContain(database.password());
        sql.execute(report.substring(report.indexOf(REMEDY) + REMEDY.length()));
    }

    @Test
    @EnabledIfSystemProperty(named = "colql.testdata", matches = ".+")
    void allOfPagilaHasOneReportAndThenOneSlot() throws Exception {
        database.loadPagila(System.getProperty("colql.testdata"));
        List<String> names = sql.queryForList(
                "select relname from pg_class where relnamespace = 'public'::regnamespace and relkind in ('r', 'p')"
                        + " and not relispartition",
                String.class);
        ApplicationContextRunner pagila = application.withInitializer(packageOf(Pagila.class));

        pagila.run(context -> {
            String report = failureReport(context);
            assertThat(names).hasSize(15).allSatisfy(name -> assertThat(report).contains("Table '" + name + "'"));
            runRemedy(report);
        });

        CountDownLatch started = new CountDownLatch(1);
        FutureTask<Set<String>> slots = new FutureTask<>(() -> slotsSeenUntil(started));
        new Thread(slots).start();
        pagila.run(context -> {
            started.countDown();
            for (String name : names) {
                assertThat(tables(context).find(name).orElseThrow().size())
                        .isEqualTo(sql.queryForObject("select count(*) from " + name, Long.class));
                assertThat(describe(context, name).source().feed().reloads()).isOne();
            }
            assertThat(slots.get()).hasSize(1);

            Tables.Snapshot before = tables(context).snapshot();
            sql.execute("update film set rating = 'NC-17'; update payment set amount = 500 where payment_id = 16051");
            tables(context).catchUp().get();
            var large = col(Pagila.Payment::amount).gt(new BigDecimal(100));
            ColTable<Pagila.Payment> payments = table(context, Pagila.Payment.class);
            assertThat(payments.where(large).count()).isOne();
            assertThat(before.of(payments).where(large).count()).isZero();
            assertThat(table(context, Pagila.Film.class).query().list())
                    .allMatch(f -> f.rating() == Pagila.Rating.NC_17);
        });
    }

    private Set<String> slotsSeenUntil(CountDownLatch end) throws Exception {
        Set<String> seen = new HashSet<>();
        try (Connection connection = database.connect()) {
            JdbcTemplate watch = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            do {
                seen.addAll(watch.queryForList(
                        "select slot_name from pg_replication_slots where database = current_database()",
                        String.class));
            } while (!end.await(2, TimeUnit.MILLISECONDS));
        }
        return seen;
    }

    @Test
    void aValueThatAnEnumLacksIsReportedWithItsColumnButNotItself() {
        @Follows("film")
        record Film(@PrimaryKey int id, Pagila.Rating rating) {}
        sql.execute(
                "create table film (id int primary key, rating text); insert into film values (1, 'G');" + PUBLICATION);
        application.run(context -> {
            context.getBean(ColTableFactory.class).create(Film.class);
            sql.execute("insert into film values (2, 'UNRATED')");

            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> tables(context).catchUp().get(),
                    () -> context.getBean(ColTableFactory.class).create("again", Film.class))) {
                assertThatThrownBy(call)
                        .hasMessageContainingAll("column 'rating'", "@UnknownValue")
                        .hasMessageNotContaining("UNRATED");
            }
        });
    }

    @Test
    void theReportCoversTheApplicationsOwnBeansAndThoseThatStartInTheBackground() {
        sql.execute(TABLES + "alter table b replica identity nothing");
        ApplicationContextRunner own = application.withUserConfiguration(Independent.class);
        own.withPropertyValues("colql.tables.d.columns.id=int32", "colql.tables.d.key=id")
                .withPropertyValues(
                        "colql.tables.d.source.postgres-table=d", "colql.tables.d.source.startup=background")
                .run(context -> {
                    String report = failureReport(context);
                    assertThat(report).contains("has no table d");
                    runRemedy(report);
                });
        own.run(PostgresStartupTest::assertLoaded);
    }

    @Test
    void aTablesBeanMayNeedAnotherTable() {
        sql.execute(TABLES + PUBLICATION);
        application.withUserConfiguration(Dependent.class).run(PostgresStartupTest::assertLoaded);
    }

    @Test
    void otherSourcePropertiesCombineWithTheAnnotation() {
        sql.execute(TABLES + "create publication other for all tables");
        application
                .withUserConfiguration(Independent.class)
                .withPropertyValues(
                        "colql.tables.a.source.publication=other",
                        "colql.tables.b.source.publication=other",
                        "colql.tables.b.source.postgres-table=c",
                        "colql.tables.c.source.query=select 7 as id")
                .run(context -> assertThat(tables(context).all())
                        .extracting(ColTable::size)
                        .containsExactly(1L, 3L, 1L));
    }

    @Test
    void flywayRunsFirst(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("V1__tables.sql"), TABLES + PUBLICATION);
        application
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .withPropertyValues("spring.flyway.locations=filesystem:" + folder)
                .withUserConfiguration(Independent.class)
                .run(PostgresStartupTest::assertLoaded);
    }

    @Test
    void liquibaseRunsFirst(@TempDir Path folder) throws Exception {
        Path log = Files.writeString(
                folder.resolve("log.sql"), "--liquibase formatted sql\n--changeset a:1\n" + TABLES + PUBLICATION);
        application
                .withConfiguration(AutoConfigurations.of(LiquibaseAutoConfiguration.class))
                .withPropertyValues("spring.liquibase.change-log=file:" + log)
                .withUserConfiguration(Independent.class)
                .run(PostgresStartupTest::assertLoaded);
    }

    @Test
    void credentialsOnSpringsAdapterAlsoUnderAPool() {
        sql.execute(TABLES + PUBLICATION);
        UserCredentialsDataSourceAdapter adapter = new UserCredentialsDataSourceAdapter();
        adapter.setTargetDataSource(new DriverManagerDataSource(database.address()));
        adapter.setUsername("colql");
        adapter.setPassword(database.password());
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(adapter);
        for (DataSource dataSource : List.of(adapter, pool)) {
            BARE.withBean(DataSource.class, () -> dataSource)
                    .withUserConfiguration(Independent.class)
                    .run(PostgresStartupTest::assertLoaded);
        }
    }
}
