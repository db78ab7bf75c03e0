package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.health;
import static io.colql.spring.Contexts.table;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.Row;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.spring.shop.Customer;
import io.colql.testing.ManualExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;

/** Refreshes behave alike for every kind of source; a bean is the kind that a test can steer. */
@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class RefreshTest {
    private static final String SOURCE = "colql.tables.customers.source.";

    private volatile Supplier<?> feed = () -> people(2);
    private final ManualExecutor loads = new ManualExecutor();
    private final ApplicationContextRunner fed =
            SHOP.withBean("feed", Supplier.class, () -> () -> feed.get()).withPropertyValues(SOURCE + "bean=feed");
    private final ApplicationContextRunner manual = fed.withBean("colqlLoadExecutor", Executor.class, () -> loads);

    private static List<Customer> people(int count) {
        return IntStream.range(0, count).mapToObj(i -> new Customer(i, "c" + i)).toList();
    }

    private CompletableFuture<Long> refresh(ApplicationContext context, Supplier<?> rows) {
        feed = rows;
        CompletableFuture<Long> result = tables(context).refresh("customers");
        loads.runAll();
        return result;
    }

    @Test
    void aRefreshRunsOnALoadingThreadAndReplacesLocalWrites() {
        fed.run(context -> {
            customers(context).insert(new Customer(9, "local"));
            feed = () -> List.of(new Customer(1, Thread.currentThread().getName()));
            assertThat(tables(context).refresh("customers").get()).isEqualTo(1);
            assertThat(customerNames(context)).singleElement().asString().startsWith("colql-load-");
        });
    }

    @Test
    void readersSeeTheOldRowsAndTheEndpointShowsProgressDuringALoad() {
        manual.run(context -> {
            List<Object> seen = new ArrayList<>();
            AtomicBoolean closed = new AtomicBoolean();
            Stream<Customer> rows = people(3000).stream()
                    .map(customer -> {
                        if (customer.id() == 2500) {
                            Descriptors.Source source =
                                    describe(context, "customers").source();
                            seen.addAll(List.of(customers(context).size(), source.loading(), source.rowsRead()));
                        }
                        return customer;
                    })
                    .onClose(() -> closed.set(true));

            assertThat(refresh(context, () -> rows)).isCompletedWithValue(3000L);
            assertThat(seen).containsExactly(2L, true, 2048L);
            assertThat(closed).isTrue();
            assertThat(describe(context, "customers").source())
                    .returns(false, Descriptors.Source::loading)
                    .returns(2L, Descriptors.Source::loadCount)
                    .returns(3000L, Descriptors.Source::lastLoadRows);
        });
    }

    @Test
    void requestsThatWaitShareOneLoadButNeverOneThatHasBegun() {
        manual.run(context -> {
            List<CompletableFuture<Long>> late = new ArrayList<>();
            CompletableFuture<Long> first = tables(context).refresh("customers");
            feed = () -> {
                feed = () -> people(4);
                late.add(tables(context).refresh("customers"));
                return people(3);
            };
            CompletableFuture<Long> second = tables(context).refresh("customers");
            // One task serves them all, since a bounded executor may have no room for another.
            loads.runNext();

            assertThat(first).isCompletedWithValue(3L);
            assertThat(second).isCompletedWithValue(3L);
            assertThat(late.get(0)).isCompletedWithValue(4L);
        });
    }

    @Test
    void aFailureKeepsTheRowsAndShowsWithoutValuesUntilTheNextSuccess(CapturedOutput log) {
        manual.run(context -> {
            Supplier<?> duplicates = () -> List.of(new Customer(86_420, "a"), new Customer(86_420, "b"));
            assertThatThrownBy(refresh(context, duplicates)::join).hasMessageContaining("86420");

            String error = describe(context, "customers").source().lastError();
            assertThat(error).startsWith("DUPLICATE_KEY in table 'customers' at column 'id'");
            assertThat(customerNames(context)).containsExactly("c0", "c1");
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(health(context).toString()).contains(error).doesNotContain("86420");
            assertThat(log).contains(error).doesNotContain("86420");

            assertThat(refresh(context, () -> people(1))).isCompletedWithValue(1L);
            assertThat(health(context).toString()).doesNotContain("sourceError");
        });
    }

    @Test
    void aCallbackMayWaitForAnotherRefresh() {
        fed.run(context -> {
            CompletableFuture<Boolean> chained = new CompletableFuture<>();
            feed = () -> people(chained.join() ? 3 : 0);
            CompletableFuture<Long> both = tables(context)
                    .refresh("customers")
                    .thenApply(
                            rows -> rows + tables(context).refresh("customers").join());
            chained.complete(true);
            assertThat(both.get()).isEqualTo(6);
        });
    }

    @Test
    void aTableIsNotReadyBeforeItsFirstLoadAndABareIntervalIsInSeconds() {
        manual.withPropertyValues(SOURCE + "startup=background", SOURCE + "refresh=600")
                .run(context -> {
                    assertThat(tables(context).isReady("customers")).isFalse();
                    loads.runAll();
                    assertThat(tables(context).isReady("customers")).isTrue();
                    assertThat(describe(context, "customers").source().refreshMillis())
                            .isEqualTo(600_000);
                });
    }

    @Test
    void aMalformedSourceIsNotTakenForAnEmptyOne() {
        manual.run(context -> {
            assertThat(refresh(context, () -> "no rows")).isCompletedExceptionally();
            assertThat(describe(context, "customers").source().lastError())
                    .isEqualTo("INVALID_SOURCE in table 'customers'");
        });
    }

    @Test
    void anEmptyLoadKeepsTheRows() {
        manual.run(context -> {
            assertThat(refresh(context, List::of)).isCompletedExceptionally();
            assertThat(customers(context).size()).isEqualTo(2);
            assertThat(describe(context, "customers").source().lastError())
                    .endsWith("(0 rows read, of at least 1 required)");
        });
    }

    @Test
    void anEmptyLoadPassesIfAllowedOrIfThereIsNothingToLose() {
        manual.withPropertyValues(SOURCE + "min-rows=0")
                .run(context -> assertThat(refresh(context, List::of)).isCompletedWithValue(0L));
        feed = List::of;
        manual.run(context -> assertThat(describe(context, "customers").source().lastLoadRows())
                .isZero());
    }

    @Test
    void aLoadMayLoseOnlyTheGivenShare() {
        feed = () -> people(100);
        manual.withPropertyValues(SOURCE + "max-shrink-percent=10").run(context -> {
            assertThat(refresh(context, () -> people(89))).isCompletedExceptionally();
            assertThat(refresh(context, () -> people(90))).isCompletedWithValue(90L);
        });
    }

    @Test
    void aBeanThatSuppliesSomethingElseIsRefused() {
        manual.run(context -> {
            assertThatThrownBy(refresh(context, () -> "text")::join).hasMessageContaining("an Iterable or a Stream");
            assertThatThrownBy(refresh(context, () -> List.of(1))::join).hasMessageContaining("TYPE_MISMATCH");
        });
    }

    @Test
    void mapsFillATableOfRows() {
        feed = () -> List.of(Map.of("id", 7));
        Contexts.BARE
                .withBean("feed", Supplier.class, () -> feed)
                .withPropertyValues("colql.tables.ids.columns.id=int32", "colql.tables.ids.source.bean=feed")
                .run(context ->
                        assertThat(table(context, Row.class).query().list()).containsExactly(Row.of(Map.of("id", 7))));
    }

    @Test
    void theIntervalKeepsLoadingAlsoAfterAFailure() {
        BlockingQueue<Runnable> due = new LinkedBlockingQueue<>();
        fed.withBean("colqlLoadExecutor", Executor.class, () -> due::add)
                .withPropertyValues(SOURCE + "refresh=1ms")
                .run(context -> {
                    feed = List::of;
                    due.take().run();
                    feed = () -> people(5);
                    due.take().run();
                    assertThat(customers(context).size()).isEqualTo(5);
                    assertThat(describe(context, "customers").source().failureCount())
                            .isPositive();
                });
    }

    @Test
    void aTableThatNeverLoadedIsNotReadyAndTriesAgainByItself() {
        BlockingQueue<Runnable> due = new LinkedBlockingQueue<>();
        feed = () -> {
            throw new IllegalStateException("password hunter2");
        };
        fed.withBean("colqlLoadExecutor", Executor.class, () -> due::add)
                .withPropertyValues(SOURCE + "startup=background")
                .run(context -> {
                    due.take().run();
                    assertThat(health(context).getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
                    assertThat(health(context).toString())
                            .contains("java.lang.IllegalStateException")
                            .doesNotContain("hunter2");

                    feed = () -> people(1);
                    due.take().run();
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                });
    }

    @Test
    void aRefreshThatWaitsAtShutdownFails() {
        List<CompletableFuture<Long>> waiting = new ArrayList<>();
        manual.run(context -> waiting.add(tables(context).refresh("customers")));
        assertThat(waiting.get(0)).isCompletedExceptionally();
    }

    @Test
    void onlyATableWithASourceCanBeRefreshed() {
        manual.run(context -> {
            assertThatThrownBy(() -> tables(context).refresh("orders").join()).hasMessageContaining("has no source");
            assertThatThrownBy(() -> tables(context).refresh("none").join())
                    .hasMessageContaining("[customers, orders]");
        });
    }
}
