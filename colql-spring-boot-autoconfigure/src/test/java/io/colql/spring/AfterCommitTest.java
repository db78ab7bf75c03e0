package io.colql.spring;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.PrimaryKey;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class AfterCommitTest {
    record Stock(@PrimaryKey int id, int units) {}

    @Configuration(proxyBeanMethods = false)
    static class Tables {
        @Bean
        ColTable<Stock> stock(ColTableFactory factory) {
            return factory.create("stock", Stock.class);
        }
    }

    private final DataSourceTransactionManager manager =
            new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
    private final TransactionTemplate transaction = new TransactionTemplate(manager);
    private volatile Supplier<List<Stock>> source = () -> List.of(new Stock(1, 10), new Stock(2, 20));
    private ColTables tables;
    private ColTable<Stock> stock;

    @SuppressWarnings("unchecked")
    private void run(Runnable test) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(ColqlAutoConfiguration.class))
                .withUserConfiguration(Tables.class)
                .withBean("rows", Supplier.class, () -> () -> source.get())
                .withPropertyValues("colql.tables.stock.source.bean=rows")
                .run(context -> {
                    tables = context.getBean(ColTables.class);
                    stock = context.getBean("stock", ColTable.class);
                    test.run();
                });
    }

    private void add(int id) {
        tables.afterCommit(stock, tx -> tx.insert(new Stock(id, 0)));
    }

    private void assertIds(Integer... ids) {
        assertThat(stock.query().list()).extracting(Stock::id).containsExactly(ids);
    }

    @Test
    void aWriteWaitsForTheCommitAndIsDroppedByARollback() {
        run(() -> {
            transaction.executeWithoutResult(status -> {
                add(3);
                assertIds(1, 2);
            });
            transaction.executeWithoutResult(status -> {
                add(4);
                status.setRollbackOnly();
            });
            add(5);

            assertIds(1, 2, 3, 5);
        });
    }

    @Test
    void aNestedRollbackDropsOnlyItsOwnWrites() {
        TransactionTemplate nested = new TransactionTemplate(manager);
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
        run(() -> {
            transaction.executeWithoutResult(outer -> {
                add(3);
                nested.executeWithoutResult(inner -> {
                    add(4);
                    inner.setRollbackOnly();
                });
                nested.executeWithoutResult(inner -> add(5));
            });

            assertIds(1, 2, 3, 5);
        });
    }

    @Test
    void aFailedWriteReachesTheCallerAndStopsNoOther() {
        run(() -> {
            assertThatExceptionOfType(ColqlException.class)
                    .isThrownBy(() -> transaction.executeWithoutResult(status -> {
                        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                            @Override
                            public void afterCommit() {
                                add(4);
                            }
                        });
                        add(1);
                        add(3);
                    }));

            assertIds(1, 2, 3, 4);
        });
    }

    @Test
    void aCommitWhoseOutcomeIsUnknownReloadsTheTable() {
        TransactionTemplate cutOff = new TransactionTemplate(new DataSourceTransactionManager(manager.getDataSource()) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                source = () -> List.of(new Stock(3, 0));
                throw new TransactionSystemException("The connection broke");
            }
        });
        run(() -> {
            assertThatExceptionOfType(TransactionSystemException.class)
                    .isThrownBy(() -> cutOff.executeWithoutResult(status -> add(3)));

            await().pollInterval(Duration.ofMillis(1)).untilAsserted(() -> assertIds(3));
        });
    }

    @Test
    void aReloadKeepsTheWritesMadeWhileItRanWhetherItSawThemOrNot() {
        run(() -> {
            CompletableFuture<Void> reading = new CompletableFuture<>();
            CompletableFuture<List<Stock>> read = new CompletableFuture<>();
            source = () -> {
                reading.complete(null);
                return read.orTimeout(1, TimeUnit.MINUTES).join();
            };
            CompletableFuture<Long> reload = tables.refresh("stock");
            reading.orTimeout(1, TimeUnit.MINUTES).join();

            tables.afterCommit(stock, tx -> tx.updateByKey(1, col(Stock::units).map(units -> units + 1)));
            tables.afterCommit(stock, tx -> tx.updateByKey(2, col(Stock::id).to(7)));
            tables.afterCommit(stock, tx -> tx.deleteByKey(5));
            add(3);
            add(4);
            stock.insert(new Stock(9, 0));
            read.complete(
                    List.of(new Stock(1, 11), new Stock(2, 20), new Stock(3, 0), new Stock(5, 0), new Stock(6, 0)));
            reload.orTimeout(1, TimeUnit.MINUTES).join();

            assertIds(1, 3, 6, 7, 4);
            assertThat(stock.findByKey(1)).contains(new Stock(1, 11));

            tables.refresh("stock").orTimeout(1, TimeUnit.MINUTES).join();

            assertIds(1, 2, 3, 5, 6);
        });
    }
}
