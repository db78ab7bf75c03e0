package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.health;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.IndexingPolicy;
import io.colql.feed.Feed;
import io.colql.feed.FeedException;
import io.colql.feed.FeedSink;
import io.colql.feed.FeedStatus;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.spring.shop.Customer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The starter treats every feed alike; a bean is the kind that a test can steer. */
@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
@Tag("slow")
class FeedsTest {
    private static final String SOURCE = "colql.tables.customers.source.";

    /** A log of rows, whose position is the number of entries read. */
    private static final class Journal implements Feed {
        final List<Map<String, ?>> entries = new CopyOnWriteArrayList<>(List.of(row(1, "Ada")));
        final AtomicInteger running = new AtomicInteger();
        volatile Exception fault;

        @Override
        public void run(FeedSink sink) throws Exception {
            running.incrementAndGet();
            try {
                follow(sink);
            } finally {
                running.decrementAndGet();
            }
        }

        private void follow(FeedSink sink) throws Exception {
            while (sink.isOpen()) {
                if (fault != null) {
                    throw fault;
                }
                long mark = sink.mark();
                String position = sink.position();
                if (position == null) {
                    sink.beginReload();
                }
                int next = position == null ? 0 : Integer.parseInt(position);
                for (; next < entries.size(); next++) {
                    sink.at("entry " + next);
                    sink.upsert(entries.get(next));
                    sink.endTransaction();
                }
                if (position == null) {
                    sink.finishReload("" + next);
                } else {
                    sink.commit("" + next);
                }
                sink.caughtUp(mark);
                sink.pause(Duration.ofMillis(20));
            }
        }
    }

    private final Journal journal = new Journal();
    private final ApplicationContextRunner followed =
            SHOP.withBean("journal", Feed.class, () -> journal).withPropertyValues(SOURCE + "bean=journal");

    private static Map<String, ?> row(Object id, String name) {
        return Map.of("id", id, "fullName", name);
    }

    @Test
    void aTableHasCaughtUpWhenItIsInjectedAndTakesNoLocalWrite() {
        followed.run(context -> {
            assertThat(customerNames(context)).containsExactly("Ada");
            assertThat(tables(context).isReady("customers")).isTrue();
            assertThat(customers(context).diagnostics().policy().mode()).isEqualTo(IndexingPolicy.Mode.BACKGROUND);
            assertThatThrownBy(() -> customers(context).insert(new Customer(9, "local")))
                    .isInstanceOfSatisfying(
                            ColqlException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FOLLOWED_TABLE));

            journal.entries.add(row(2, "Bob"));
            tables(context).catchUp("customers").get();
            assertThat(customerNames(context)).containsExactly("Ada", "Bob");

            journal.entries.set(0, row(1, "Eve"));
            assertThat(tables(context).refresh("customers").get()).isEqualTo(2);
            assertThat(customerNames(context)).containsExactly("Eve", "Bob");
            assertThatThrownBy(() -> tables(context).catchUp("orders").get()).hasMessageContaining("has no source");
        });
        assertThat(journal.running).hasValue(0);
    }

    @Test
    void theEndpointAndTheMetersCountChangesWithoutShowingThem(CapturedOutput log) {
        followed.withPropertyValues(SOURCE + "on-error=skip").run(context -> {
            MeterRegistry meters = new SimpleMeterRegistry();
            context.getBeansOfType(MeterBinder.class).values().forEach(binder -> binder.bindTo(meters));
            journal.entries.addAll(List.of(row("secret", "Bob"), row(3, "Cy"), row(4, "Di")));
            tables(context).catchUp("customers").get();

            Descriptors.Source source = describe(context, "customers").source();
            assertThat(source.lastError()).isNull();
            assertThat(source.feed())
                    .returns(FeedStatus.State.LIVE, Descriptors.Feed::state)
                    .returns(2L, Descriptors.Feed::applied)
                    .returns(1L, Descriptors.Feed::skipped)
                    .returns(1L, Descriptors.Feed::reloads);
            assertThat(source.feed().lastError()).contains("entry 1", "'id'");
            assertThat(source + log.getAll()).doesNotContain("secret");
            assertThat(meters.get("colql.feed.changes")
                            .tag("outcome", "applied")
                            .functionCounter()
                            .count())
                    .isEqualTo(2);
            assertThat(meters.get("colql.feed.changes")
                            .tag("outcome", "skipped")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
            assertThat(meters.get("colql.feed.reloads").functionCounter().count())
                    .isEqualTo(1);
            assertThat(meters.get("colql.feed.state")
                            .tag("state", "live")
                            .gauge()
                            .value())
                    .isEqualTo(1);

            journal.fault = new IOException("password=secret");
            await().until(() -> meters.get("colql.feed.lag").timeGauge().value(TimeUnit.MILLISECONDS) > 10);
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(health(context) + " " + describe(context, "customers") + log.getAll())
                    .contains("feed=RECOVERING", "sourceError=", "java.io.IOException")
                    .doesNotContain("secret");
        });
    }

    @Test
    void inTheBackgroundATableIsOutOfServiceUntilItHasCaughtUp() {
        journal.fault = new IOException();
        followed.withPropertyValues(SOURCE + "startup=background").run(context -> {
            assertThat(health(context).getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
            journal.fault = null;
            tables(context).catchUp("customers").get();
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
        });
    }

    @Test
    void startUpStopsWithWhatMendsTheSource() {
        journal.fault = new FeedException(ErrorCode.FEED_SETUP, "customers", "no access", "GRANT SELECT", null);
        followed.run(context -> assertThat(failureReport(context))
                .contains("no access.", "To mend it: GRANT SELECT")
                .containsOnlyOnce("GRANT SELECT"));

        journal.fault = new IOException("password=secret");
        followed.run(context -> {
            assertThat(failureReport(context)).contains("IOException", SOURCE + "startup=background");
            assertThat(context.getStartupFailure()).rootCause().hasMessageNotContaining("secret");
        });

        journal.fault = null;
        journal.entries.add(row("two", "Bob"));
        followed.run(context -> assertThat(failureReport(context)).contains("entry 1", SOURCE + "on-error=skip"));
        assertThat(journal.running).hasValue(0);
    }

    @Test
    void aStartUpThatFailsLaterEndsTheFeed() {
        followed.withPropertyValues("colql.tables.orders.source.bean=none")
                .run(context -> assertThat(context).hasFailed());
        assertThat(journal.running).hasValue(0);
    }

    @Test
    void aSnapshotKeepsThePositionAndServesThroughABreak(@TempDir Path folder) {
        ApplicationContextRunner saved =
                followed.withPropertyValues("colql.tables.customers.snapshot.path=" + folder.resolve("c.colql"));
        saved.run(context -> assertThat(customerNames(context)).containsExactly("Ada"));
        journal.entries.add(row(2, "Bob"));
        journal.fault = new IOException();

        saved.run(context -> {
            assertThat(customerNames(context)).containsExactly("Ada");
            assertThat(tables(context).isReady("customers")).isFalse();
            journal.fault = null;
            tables(context).catchUp("customers").get();

            assertThat(customerNames(context)).containsExactly("Ada", "Bob");
            assertThat(describe(context, "customers").source().feed())
                    .returns(0L, Descriptors.Feed::reloads)
                    .returns(1L, Descriptors.Feed::applied);
        });
    }

    @Test
    void aContextThatIsStoppedAndStartedFollowsOn() {
        followed.run(context -> {
            context.stop();
            assertThat(journal.running).hasValue(0);
            journal.entries.add(row(2, "Bob"));
            context.start();
            tables(context).catchUp("customers").get();

            assertThat(customerNames(context)).containsExactly("Ada", "Bob");
            assertThat(describe(context, "customers").source().feed().reloads()).isEqualTo(1);
        });
    }

    @Test
    void aQueryWithChangesIsPolledAndOneWithoutCatchesUpByARefresh() {
        DataSource database = new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        JdbcTemplate sql = new JdbcTemplate(database);
        sql.execute("""
                create table people (id int primary key, full_name varchar(9), deleted boolean default false,
                    updated_at timestamp default now() on update now());
                insert into people (id, full_name) values (1, 'Ada'), (2, 'Bob')""");
        SHOP.withBean(DataSource.class, () -> database)
                .withPropertyValues(
                        SOURCE + "query=select * from people",
                        SOURCE + "changes.query=select * from people where updated_at >= ?",
                        SOURCE + "changes.column=updated_at",
                        SOURCE + "changes.deleted-column=deleted",
                        SOURCE + "changes.interval=1h",
                        SOURCE + "changes.overlap=1m",
                        "colql.tables.customers.indexing.background-threshold-rows=5",
                        "colql.tables.copy.source.query=select * from people")
                .run(context -> {
                    sql.execute("update people set deleted = true where id = 1");
                    sql.execute("insert into people (id, full_name) values (3, 'Cy')");
                    tables(context).catchUp("customers").get();
                    tables(context).catchUp("copy").get();

                    assertThat(customerNames(context)).containsExactly("Bob", "Cy");
                    assertThat(tables(context).find("copy").orElseThrow().size())
                            .isEqualTo(3);
                    Descriptors.Table table = describe(context, "customers");
                    assertThat(table.source().kind()).isEqualTo("polling");
                    assertThat(table.scheduler().policy().mode()).isEqualTo(IndexingPolicy.Mode.BACKGROUND);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source.topic=t                                             | has no columns       | colql.tables.t.columns
            columns.id=int32 source.topic=t                            | a ConsumerFactory    | t.source.consumer-factory
            columns.id=int32 source.bean=journal                       | cannot follow        | set colql.tables.t.key
            columns.id=int32 source.postgres-table=t                   | a DataSource         | t.source.data-source
            source.postgres-table=t;drop                               | does not name        | t.source.postgres-table
            source.topic=t source.shard=first                          | like 1/4             | colql.tables.t.source
            source.topic=t source.format=avro                          | DEBEZIUM             | t.source.format
            source.topic=t source.format=json source.deserializer=d    | not both             | colql.tables.t.source
            source.topic=t source.query=q                              | exactly one of       | colql.tables.t.source
            source.query=q source.changes.query=q                      | need a column        | t.source.changes
            source.query=q source.changes.column=c                     | need a query         | t.source.changes
            """)
    void aMistakeStopsStartUp(String properties, String problem, String place) {
        BARE.withBean("journal", Feed.class, () -> journal)
                .withPropertyValues(
                        properties.replaceAll("(^| )", "$1colql.tables.t.").split(" "))
                .run(context -> assertThat(failureReport(context)).contains(problem, place));
    }
}
