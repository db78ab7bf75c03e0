package io.colql.spring;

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
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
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

    @Test
    void inferredColumnsComeFromTheSnapshotWhileTheSourceIsAway(@TempDir Path folder) throws IOException {
        Path csv = Files.writeString(folder.resolve("codes.csv"), "code,name\n1,one\n");
        ApplicationContextRunner runner = BARE.withPropertyValues(
                "colql.tables.codes.source.location=" + csv.toUri(), "colql.tables.codes.snapshot.path=" + file);
        runner.run(context -> assertThat(context).hasNotFailed());
        Files.delete(csv);
        runner.run(context -> assertThat(table(context, Row.class).size()).isEqualTo(1));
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
