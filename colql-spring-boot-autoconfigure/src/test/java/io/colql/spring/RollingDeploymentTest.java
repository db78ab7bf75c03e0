package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.health;
import static io.colql.spring.Contexts.table;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.UnknownValue;
import io.colql.feed.FeedStatus;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.spring.pagila.ScratchDatabase;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;

/** Two versions of an application follow one database through a migration, while it takes writes. */
@Tag("long")
@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
@EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
class RollingDeploymentTest {
    private static final String PRIVATE = "private-text";
    private static final String NEW_VALUE = "LASERDISC";

    enum OldKind {
        DVD,
        @UnknownValue
        OTHER
    }

    enum NewKind {
        DVD,
        LASERDISC,
        @UnknownValue
        OTHER
    }

    @Follows("rental")
    record OldRental(@PrimaryKey int id, @PrimaryKey int region, OldKind kind, Set<OldKind> also, String customer) {}

    @Follows("rental")
    record NewRental(
            @PrimaryKey int id,
            @PrimaryKey int region,
            NewKind kind,
            Set<NewKind> also,
            String customer,
            @Nullable String note) {}

    @Configuration(proxyBeanMethods = false)
    static class OldVersion {
        @Bean
        ColTable<OldRental> rentals(ColTableFactory factory) {
            return factory.create("rentals", OldRental.class);
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class NewVersion {
        @Bean
        ColTable<NewRental> rentals(ColTableFactory factory) {
            return factory.create("rentals", NewRental.class);
        }
    }

    private final ScratchDatabase database = new ScratchDatabase(System.getProperty("colql.postgres.url"));
    private final JdbcTemplate sql = database.sql();
    private final ApplicationContextRunner application = BARE.withConfiguration(
                    AutoConfigurations.of(DataSourceAutoConfiguration.class))
            .withPropertyValues(database.properties());

    private final AtomicInteger writes = new AtomicInteger();
    private final FutureTask<Void> writer = new FutureTask<>(this::write);
    private volatile boolean writing = true;
    private final AtomicInteger regions = new AtomicInteger(1);
    private volatile boolean migrated;

    private Void write() throws Exception {
        Random random = new Random(1);
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            while (writing) {
                boolean isNew = migrated && random.nextBoolean();
                String kind = isNew ? NEW_VALUE : "DVD";
                int id = random.nextInt(300);
                statement.execute("delete from rental where id = " + random.nextInt(600));
                statement.execute("insert into rental values (%d, %d, '%s', '{DVD,%s}', '%s%d')"
                                .formatted(id, random.nextInt(regions.get()), kind, kind, PRIVATE, writes.get())
                        + " on conflict (id, region) do update set kind = excluded.kind, customer = excluded.customer");
                if (isNew) {
                    statement.execute("update rental set note = customer where id = " + id);
                }
                writes.incrementAndGet();
            }
        }
        return null;
    }

    private void awaitMoreWrites() {
        int goal = writes.get() + 200;
        await().until(() -> writes.get() > goal || writer.isDone());
    }

    @AfterEach
    void stopWriting() {
        writing = false;
    }

    private void addPartition() {
        sql.execute("create table rental_%d partition of rental for values in (%1$d)".formatted(regions.get()));
        regions.incrementAndGet();
        awaitMoreWrites();
    }

    @Test
    void neitherStopsReloadsOrDiffers(CapturedOutput log) {
        sql.execute("""
                create type kind as enum ('DVD');
                create table rental (id int, region int, kind kind not null, also kind[] not null,
                    customer text not null, primary key (id, region)) partition by list (region);
                create table rental_0 partition of rental for values in (0);
                create publication colql for table rental with (publish_via_partition_root = true)""");
        new Thread(writer).start();
        awaitMoreWrites();

        application.withUserConfiguration(OldVersion.class).run(old -> {
            sql.execute("alter table rental add column note text");
            awaitMoreWrites();
            application.withUserConfiguration(NewVersion.class).run(next -> {
                sql.execute("alter type kind add value '" + NEW_VALUE + "'");
                migrated = true;
                awaitMoreWrites();
                addPartition();
                sql.execute("alter table rental add column later int");
                addPartition();
                writing = false;
                writer.get();

                assertOldEqualsDatabase(old);
                tables(next).catchUp().get();
                assertThat(table(next, NewRental.class).query().list())
                        .anyMatch(rental -> rental.region() == 2 && rental.kind() == NewKind.LASERDISC)
                        .map(r -> line(r.id(), r.region(), r.kind(), r.also().size(), r.customer(), r.note()))
                        .containsExactlyInAnyOrderElementsOf(rowsWith("kind", "coalesce(note, 'null')"));
                assertUndisturbedAndDiscreet(old, PRIVATE, NEW_VALUE);
                assertUndisturbedAndDiscreet(next, PRIVATE);
            });
        });

        // The old version also starts again, as after a rollback.
        application.withUserConfiguration(OldVersion.class).run(this::assertOldEqualsDatabase);
        assertThat(log.getAll())
                .contains("caught up")
                .doesNotContain(database.password(), PRIVATE, NEW_VALUE, "A feed");
    }

    private void assertOldEqualsDatabase(ApplicationContext old) throws Exception {
        tables(old).catchUp().get();
        assertThat(table(old, OldRental.class).query().list())
                .map(r -> line(r.id(), r.region(), r.kind(), r.also().size(), r.customer(), null))
                .containsExactlyInAnyOrderElementsOf(
                        rowsWith("case kind when 'DVD' then 'DVD' else 'OTHER' end", "'null'"));
    }

    private static String line(int id, int region, Enum<?> kind, int kinds, String customer, @Nullable String note) {
        return id + " " + region + " " + kind + " " + kinds + " " + customer + " " + note;
    }

    private List<String> rowsWith(String kind, String note) {
        return sql.queryForList(
                "select concat_ws(' ', id, region, " + kind + ", (select count(distinct k) from unnest(also) k),"
                        + " customer, " + note + ") from rental",
                String.class);
    }

    private void assertUndisturbedAndDiscreet(ApplicationContext context, String... rowValues) {
        Descriptors.Table described = describe(context, "rentals");
        assertThat(described.source().feed())
                .extracting(Descriptors.Feed::state, Descriptors.Feed::reloads, Descriptors.Feed::lastError)
                .containsExactly(FeedStatus.State.LIVE, 1L, null);
        MeterRegistry meters = new SimpleMeterRegistry();
        context.getBean(MeterBinder.class).bindTo(meters);
        assertThat(described + " " + health(context)
                        + meters.getMeters().stream()
                                .map(meter -> meter.getId())
                                .toList())
                .contains("colql.feed.lag")
                .doesNotContain(database.password())
                .doesNotContain(rowValues);
    }
}
