package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.orders;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.feed.Feed;
import io.colql.feed.FeedException;
import io.colql.spring.shop.Customer;
import io.colql.spring.shop.Order;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The settings and calls that concern all tables at once. */
@Timeout(60)
class CommonSettingsTest {
    private static final ApplicationContextRunner DOWN = SHOP.withBean("down", Feed.class, () -> sink -> {
                throw new IOException("down");
            })
            .withPropertyValues("colql.startup=background", "colql.tables.customers.source.bean=down");

    @Test
    void aSourcesOwnStartupWins() {
        ApplicationContextRunner missing =
                SHOP.withPropertyValues("colql.startup=background", "colql.tables.orders.source.location=missing.csv");
        missing.run(context -> assertThat(tables(context).isReady("orders")).isFalse());
        missing.withPropertyValues("colql.tables.orders.source.startup=blocking")
                .run(context -> assertThat(failureReport(context)).contains("cannot be loaded"));
    }

    @Test
    void aDirectoryKeepsEachTableThatHasNoPathOfItsOwn(@TempDir Path folder) {
        ApplicationContextRunner saved = SHOP.withPropertyValues(
                "colql.snapshot.directory=" + folder,
                "colql.tables.customers.snapshot.interval=1h",
                "colql.tables.orders.snapshot.path=" + folder.resolve("own"),
                "colql.tables[a/b].columns.id=int32");
        saved.run(context -> customers(context).insert(new Customer(1, "Ada")));

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("customers.colql", "own", "a%2Fb.colql");
        saved.run(context -> assertThat(customerNames(context)).containsExactly("Ada"));
    }

    @Test
    void aRestoredTablesLagIsTheAgeOfItsRowsAlsoOnceItsFileIsWrittenAgain(@TempDir Path folder) throws IOException {
        String directory = "colql.snapshot.directory=" + folder;
        SHOP.withPropertyValues(directory).run(context -> customers(context).insert(new Customer(1, "Ada")));
        Duration age = Duration.ofHours(2);
        Files.setLastModifiedTime(
                folder.resolve("customers.colql"), FileTime.from(Instant.now().minus(age)));

        for (int start = 0; start < 2; start++) {
            DOWN.withPropertyValues(directory)
                    .run(context -> assertThat(Duration.ofMillis(describe(context, "customers")
                                    .source()
                                    .feed()
                                    .lagMillis()))
                            .isCloseTo(age, Duration.ofMinutes(1)));
        }
    }

    @Test
    void catchingUpTakesSeveralTablesOrAllThatHaveASource() {
        List<Customer> rows = new CopyOnWriteArrayList<>(List.of(new Customer(1, "Ada")));
        SHOP.withBean("rows", Supplier.class, () -> () -> rows)
                .withPropertyValues("colql.tables.customers.source.bean=rows")
                .run(context -> {
                    rows.add(new Customer(2, "Bob"));
                    tables(context).catchUp().get();
                    assertThat(customerNames(context)).containsExactly("Ada", "Bob");

                    rows.remove(0);
                    tables(context).catchUp(customers(context)).get();
                    assertThat(customerNames(context)).containsExactly("Bob");

                    assertThatThrownBy(() -> tables(context).catchUp(customers(context), orders(context)))
                            .hasMessageContaining("has no source");
                    assertThatThrownBy(() -> tables(context).catchUp(ColTable.of(Order.class)))
                            .hasMessageContaining("is not the application's table");
                });
    }

    @Test
    void oneTablesFailureDoesNotWaitForAnothersBreak() {
        DOWN.withBean("refused", Feed.class, () -> sink -> {
                    throw new FeedException(ErrorCode.FEED_SETUP, sink.table(), "not set up", null, null);
                })
                .withPropertyValues("colql.tables.orders.source.bean=refused")
                .run(context ->
                        assertThatThrownBy(tables(context).catchUp()::get).hasCauseInstanceOf(FeedException.class));
    }

    @Test
    void aPollsCheckHasItsIntervalAndItsCount() {
        DataSource database = new DriverManagerDataSource("jdbc:h2:mem:checked;DB_CLOSE_DELAY=-1");
        JdbcTemplate sql = new JdbcTemplate(database);
        sql.execute("create table t (id int primary key, version int); insert into t values (1, 1), (2, 2)");
        BARE.withBean(DataSource.class, () -> database)
                .withPropertyValues(
                        "colql.tables.t.key=id",
                        "colql.tables.t.columns.id=int32",
                        "colql.tables.t.source.query=select * from t",
                        "colql.tables.t.source.changes.query=select * from t where version >= ?",
                        "colql.tables.t.source.changes.column=version",
                        "colql.tables.t.source.changes.interval=10ms",
                        "colql.tables.t.source.changes.check-interval=10ms")
                .run(context -> {
                    sql.execute("delete from t where id = 1");
                    await().until(() -> describe(context, "t").source().feed().mended() == 1);
                    MeterRegistry meters = new SimpleMeterRegistry();
                    context.getBean(MeterBinder.class).bindTo(meters);
                    assertThat(meters.get("colql.feed.mended").functionCounter().count())
                            .isEqualTo(1);
                });
    }
}
