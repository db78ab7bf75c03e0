package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.health;
import static io.colql.spring.Contexts.table;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.spring.shop.Customer;
import io.colql.testing.ManualExecutor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.util.FileSystemUtils;

@Timeout(60)
class SnapshotsTest {
    private final ManualExecutor loads = new ManualExecutor();
    private Path file;
    private ApplicationContextRunner saved;
    private ApplicationContextRunner savedAndFed;

    @BeforeEach
    void setUp(@TempDir Path folder) {
        file = folder.resolve("state/customers.colql");
        saved = SHOP.withPropertyValues("colql.tables.customers.snapshot.path=" + file);
        savedAndFed = saved.withBean("colqlLoadExecutor", Executor.class, () -> loads)
                .withBean("feed", Supplier.class, () -> () -> List.of(new Customer(2, "Grace")))
                .withPropertyValues("colql.tables.customers.source.bean=feed");
    }

    private void saveAda() {
        saved.run(context -> customers(context).insert(new Customer(1, "Ada")));
    }

    private byte[] saveAndTruncate() throws IOException {
        saveAda();
        byte[] damaged = Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 3);
        Files.write(file, damaged);
        return damaged;
    }

    private long rowsInFile() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return ColTable.read(in).size();
        }
    }

    record LastWords(ColTable<Customer> customers) {
        @PreDestroy
        void write() {
            customers.insert(new Customer(3, "Edsger"));
        }
    }

    @Test
    void rowsSurviveARestartWithTheWritesOfShutdown() {
        saveAda();
        saved.withBean(LastWords.class).run(context -> assertThat(context).hasNotFailed());
        saved.run(context -> {
            assertThat(customerNames(context)).containsExactly("Ada", "Edsger");
            assertThat(describe(context, "customers").snapshot().restored()).isTrue();
        });
        assertThat(file.getParent().toFile().list()).containsExactly("customers.colql");
    }

    @Test
    void theFileIsWrittenOnAnIntervalAndOnDemand() {
        BlockingQueue<Runnable> due = new LinkedBlockingQueue<>();
        saved.withBean("colqlLoadExecutor", Executor.class, () -> due::add)
                .withPropertyValues("colql.tables.customers.snapshot.interval=1ms")
                .run(context -> {
                    for (int id = 1; id <= 2; id++) {
                        customers(context).insert(new Customer(id, "Ada"));
                        due.take().run();
                        assertThat(rowsInFile()).isEqualTo(id);
                    }
                    customers(context).clear();
                    tables(context).writeSnapshot("customers");
                    assertThat(rowsInFile()).isZero();
                });
    }

    @Test
    void aRestoredTableIsReadyAtOnceAndCatchesUpInTheBackground() {
        saveAda();
        savedAndFed.run(context -> {
            assertThat(customerNames(context)).containsExactly("Ada");
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            loads.runAll();
            assertThat(customerNames(context)).containsExactly("Grace");
        });
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", "code,name\n", "code,name\n1,one\n2,two\n3,\"thr"})
    void inferredColumnsComeFromTheSnapshotWhileTheSourceIsAwayEmptyOrCutShort(String later, @TempDir Path folder)
            throws IOException {
        Path csv = Files.writeString(folder.resolve("codes.csv"), "code,name\n1,one\n");
        ApplicationContextRunner runner = BARE.withPropertyValues(
                "colql.tables.codes.source.location=" + csv.toUri(), "colql.tables.codes.snapshot.path=" + file);
        runner.run(context -> assertThat(context).hasNotFailed());
        Files.delete(csv);
        if (later != null) {
            Files.writeString(csv, later);
        }
        runner.withBean("colqlLoadExecutor", Executor.class, () -> loads).run(context -> {
            loads.runAll();
            assertThat(table(context, Row.class).where(col("code").gte(1)).count())
                    .isEqualTo(1);
            assertThat(describe(context, "codes").source().failureCount()).isEqualTo(1);
        });
    }

    @Test
    void aDamagedFileThatIsTheOnlyCopyStopsStartUpAndStays() throws IOException {
        byte[] damaged = saveAndTruncate();
        saved.run(context ->
                assertThat(failureReport(context)).contains("INVALID_SERIALIZED_DATA", "customers.colql", "move it"));
        assertThat(file).hasBinaryContent(damaged);
    }

    @Test
    void aDamagedFileIsSetAsideWhenThereIsASource() throws IOException {
        byte[] damaged = saveAndTruncate();
        savedAndFed.run(context -> {
            assertThat(customerNames(context)).containsExactly("Grace");
            assertThat(health(context).toString()).contains("restoreError=INVALID_SERIALIZED_DATA");
        });
        assertThat(rowsInFile()).isEqualTo(1);
        assertThat(file.getParent().toFile().listFiles((parent, name) -> name.endsWith(".unusable")))
                .singleElement()
                .satisfies(kept -> assertThat(kept).hasBinaryContent(damaged));
    }

    record FailsHalfway(ColTable<Customer> customers) {
        FailsHalfway {
            customers.clear();
            throw new IllegalStateException("start-up fails");
        }
    }

    @Test
    void aFailedStartUpLeavesTheFileAlone() throws IOException {
        saveAda();
        saved.withBean(FailsHalfway.class).run(context -> assertThat(context).hasFailed());
        assertThat(rowsInFile()).isEqualTo(1);
    }

    @Test
    void soDoesOneThatFailsAsLateAsTheWebServerAListenerOrARunner() throws IOException {
        saveAda();
        saved.withBean(FailsToStart.class).run(context -> assertThat(context).hasFailed());
        assertThat(rowsInFile()).isEqualTo(1);

        saved.withBean(FailsWhenRefreshed.class)
                .run(context -> assertThat(context).hasFailed());
        assertThat(rowsInFile()).isEqualTo(1);

        saved.run(context -> {
            customers(context).clear();
            context.publishEvent(new ApplicationFailedEvent(
                    new SpringApplication(), new String[0], context.getSourceApplicationContext(), new Error()));
        });
        assertThat(rowsInFile()).isEqualTo(1);
    }

    record FailsWhenRefreshed(ColTable<Customer> customers) {
        @EventListener(ContextRefreshedEvent.class)
        void fill() {
            customers.clear();
            throw new IllegalStateException("the feed is away");
        }
    }

    record FailsToStart(ColTable<Customer> customers) implements SmartLifecycle {
        @Override
        public void start() {
            customers.clear();
            throw new IllegalStateException("the port is taken");
        }

        @Override
        public void stop() {}

        @Override
        public boolean isRunning() {
            return false;
        }
    }

    /** Made before the tables, and unknown to Spring as a user of one. */
    static class Drainer {
        Runnable pending = () -> {};

        @PreDestroy
        void drain() {
            pending.run();
        }
    }

    @Test
    void theLastWriteFollowsEvenBeansThatDoNotDependOnTheTable() throws IOException {
        saved.withBean(Drainer.class).run(context -> {
            ColTable<Customer> customers = customers(context);
            context.getBean(Drainer.class).pending = () -> customers.insert(new Customer(1, "Ada"));
        });
        assertThat(rowsInFile()).isEqualTo(1);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aLinkToAFileThatIsNotThereYetIsFollowed(@TempDir Path volume) throws IOException {
        Files.createDirectories(file.getParent());
        Files.createSymbolicLink(file, volume.resolve("kept.colql"));
        saveAda();
        assertThat(file).isSymbolicLink();
        assertThat(volume.resolve("kept.colql")).isNotEmptyFile();
    }

    record Stricter(int id, String fullName) {
        Stricter {
            if (fullName.length() < 4) {
                throw new IllegalArgumentException("too short");
            }
        }
    }

    static class StricterCustomers {
        @Bean
        ColTable<Stricter> customers(ColTableFactory factory) {
            return factory.create("customers", Stricter.class);
        }
    }

    @Test
    void aFileThatTheRecordNowRefusesIsSetAsideToo() {
        saveAda();
        BARE.withUserConfiguration(StricterCustomers.class)
                .withBean("feed", Supplier.class, () -> () -> List.of(new Stricter(2, "Grace")))
                .withPropertyValues(
                        "colql.tables.customers.snapshot.path=" + file, "colql.tables.customers.source.bean=feed")
                .run(context -> {
                    assertThat(table(context, Stricter.class).query().list()).containsExactly(new Stricter(2, "Grace"));
                    assertThat(describe(context, "customers").snapshot().restoreError())
                            .isEqualTo("java.lang.IllegalArgumentException");
                });
    }

    @Test
    void restoredRowsAreAsOldAsTheirFile() throws IOException {
        saveAda();
        Instant written = Instant.parse("2020-01-01T00:00:00Z");
        Files.setLastModifiedTime(file, FileTime.from(written));
        savedAndFed.run(context -> {
            MeterRegistry meters = new SimpleMeterRegistry();
            context.getBean(MeterBinder.class).bindTo(meters);
            TimeGauge age = meters.get("colql.source.age").timeGauge();
            assertThat(describe(context, "customers").snapshot().restoredFileTime())
                    .isEqualTo(written.toString());
            assertThat(age.value(TimeUnit.DAYS)).isGreaterThan(365);
            loads.runAll();
            assertThat(age.value(TimeUnit.DAYS)).isLessThan(1);
        });
    }

    @Test
    void aTableThatNeverLoadedIsNotWritten() {
        savedAndFed
                .withPropertyValues("colql.tables.customers.source.startup=background")
                .run(context -> assertThatThrownBy(() -> tables(context).writeSnapshot("customers"))
                        .hasMessageContaining("has not loaded yet"));
        assertThat(file).doesNotExist();
    }

    @Test
    void withLoadingOffTheFileIsNeitherReadNorWritten() throws IOException {
        saveAda();
        saved.withPropertyValues("colql.loading.enabled=false")
                .run(context -> assertThat(customers(context).size()).isZero());
        assertThat(rowsInFile()).isEqualTo(1);
    }

    @Test
    void aFailedWriteShowsInHealth() {
        saved.run(context -> {
            FileSystemUtils.deleteRecursively(file.getParent());
            assertThatThrownBy(() -> tables(context).writeSnapshot("customers")).hasMessageStartingWith("IO_ERROR");
            assertThat(health(context).toString()).contains("snapshotError=IO_ERROR");
        });
    }

    @Test
    void twoTablesCannotShareAFile() {
        saved.withPropertyValues("colql.tables.orders.snapshot.path=" + file)
                .run(context -> assertThat(failureReport(context)).contains("same snapshot file as table 'customers'"));
    }
}
