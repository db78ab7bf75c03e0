package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.dirtyAndQuery;
import static io.colql.spring.Contexts.health;
import static io.colql.spring.Contexts.orders;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.colql.ColTable;
import io.colql.FallbackReason;
import io.colql.IndexEvent;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.RebuildMode;
import io.colql.ScanType;
import io.colql.SchedulerDecision;
import io.colql.internal.spring.actuator.ColqlEndpoint;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.spring.shop.Order;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;

/** What the endpoint, health and meters say, apart from how it is served. */
@ExtendWith(OutputCaptureExtension.class)
class DiagnosticsTest {
    private final ManualExecutor executor = new ManualExecutor();
    private final ApplicationContextRunner runner = Contexts.rebuildingOn(executor);

    private static Descriptors.Index amountIndex(ApplicationContext context) {
        return describe(context, "orders").indexes().stream()
                .filter(index -> index.name().equals("sorted:amount"))
                .findFirst()
                .orElseThrow();
    }

    private static MeterRegistry meters(ApplicationContext context) {
        MeterRegistry registry = new SimpleMeterRegistry();
        context.getBean(MeterBinder.class).bindTo(registry);
        return registry;
    }

    @Test
    void theEndpointFollowsARebuild() {
        runner.run(context -> {
            dirtyAndQuery(context);
            assertThat(amountIndex(context).state()).isEqualTo(IndexState.QUEUED);
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(health(context).toString()).contains("sorted:amount=QUEUED");

            executor.runAll();
            assertThat(amountIndex(context))
                    .returns(IndexState.FRESH, Descriptors.Index::state)
                    .returns(RebuildMode.BACKGROUND, Descriptors.Index::lastRebuildMode)
                    .returns(1L, Descriptors.Index::fallbackCount);
            Descriptors.Table table = describe(context, "orders");
            assertThat(table.events())
                    .extracting(Descriptors.Event::type)
                    .endsWith(
                            IndexEvent.Type.DIRTIED,
                            IndexEvent.Type.QUEUED,
                            IndexEvent.Type.STARTED,
                            IndexEvent.Type.APPLIED);
            assertThat(table.fallbacks().values().stream().mapToLong(n -> n).sum())
                    .isEqualTo(1);
            assertThat(table.fallbacks()).doesNotContainKey(FallbackReason.NONE);
            assertThat(table.columns().stream()
                            .mapToLong(Descriptors.Column::bytes)
                            .sum())
                    .isGreaterThan(20_000L)
                    .isBetween(
                            table.memory().dataBytes() * 9 / 10, table.memory().dataBytes());
            assertThat(context.getBean(ColqlEndpoint.class).tables().scheduler().decisions())
                    .containsEntry(SchedulerDecision.SCHEDULED, 1L);
        });
    }

    @Test
    void aFailedIndexShowsEverywhereAndLeavesHealthUp(CapturedOutput log) {
        ManualClock clock = new ManualClock();
        runner.withBean(ColTableBuilderCustomizer.class, () -> (table, builder) -> builder.clock(clock))
                .run(context -> {
                    dirtyAndQuery(context);
                    executor.dropAll();
                    clock.advance(Duration.ofHours(1));
                    assertThat(orders(context).where(col(Order::amount).lt(10)).list())
                            .hasSize(10);

                    String cause = RejectedExecutionException.class.getName();
                    assertThat(amountIndex(context).state()).isEqualTo(IndexState.FAILED);
                    assertThat(describe(context, "orders").events()).last().returns(cause, Descriptors.Event::error);
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                    assertThat(health(context).toString()).contains("indexErrors={sorted:amount=" + cause);
                    assertThat(figure(meters(context), "colql.index.failures")).isEqualTo(1);
                    assertThat(log).contains("Index sorted:amount of table 'orders' could not be rebuilt: " + cause);
                });
    }

    @Test
    void readingChangesNothing() {
        runner.run(context -> {
            MeterRegistry meters = meters(context);
            orders(context).insertMany(Order.generate(1000));
            Descriptors.Table before = describe(context, "orders");
            context.getBean(ColqlEndpoint.class).tables();
            health(context);
            meters.forEachMeter(meter -> meter.measure().forEach(figure -> figure.getValue()));

            assertThat(describe(context, "orders")).isEqualTo(before);
            assertThat(executor.pending()).isZero();
        });
    }

    @Test
    void onlyTheLatestSlowQueriesAreKeptAndNoneWithValues(CapturedOutput log) {
        SHOP.withPropertyValues(
                        "colql.diagnostics.history-size=2", "colql.tables.orders.diagnostics.slow-query-threshold=0")
                .run(context -> {
                    orders(context).insert(new Order(1, 1, 1, "secret", true));
                    var query = orders(context).where(col(Order::note).eq("secret"));
                    assertThat(query.exists()).isTrue();
                    assertThat(query.count()).isEqualTo(1);
                    assertThat(query.list()).hasSize(1);

                    Descriptors.Table table = describe(context, "orders");
                    assertThat(table.slowQueries())
                            .extracting(
                                    Descriptors.SlowQuery::operation,
                                    slow -> slow.predicates().get(0))
                            .containsExactly(tuple("count", "note eq ?"), tuple("list", "note eq ?"));
                    assertThat(table.events()).hasSizeLessThanOrEqualTo(2);
                    assertThat(table.toString()).doesNotContain("secret");
                    assertThat(log).contains("Slow exists on table 'orders'").doesNotContain("secret");
                });
    }

    @Test
    void adviceComesWithRepeatedScansAndGoesWithTheIndex() {
        SHOP.run(context -> {
            ColTable<Order> orders = orders(context);
            orders.insertMany(Order.generate(20_000));
            for (int i = 0; i < 20; i++) {
                assertThat(describe(context, "orders").advice()).isEmpty();
                assertThat(orders.where(col(Order::customerId).eq(i)).list()).hasSize(20);
            }
            assertThat(describe(context, "orders").advice())
                    .extracting(Descriptors.Advice::column, Descriptors.Advice::kind, Descriptors.Advice::scans)
                    .containsExactly(tuple("customerId", IndexKind.EQUALITY, 20L));

            orders.createIndex("customerId");
            for (int i = 0; i < 20; i++) {
                assertThat(describe(context, "orders").advice()).isEmpty();
                assertThat(orders.where(col(Order::customerId).lt(2)).list()).hasSize(40);
            }
            assertThat(describe(context, "orders").advice())
                    .extracting(Descriptors.Advice::kind)
                    .containsExactly(IndexKind.SORTED);
        });
    }

    @Test
    void metersFollowARebuild() {
        runner.run(context -> {
            MeterRegistry meters = meters(context);
            dirtyAndQuery(context);
            assertThat(figure(meters, "colql.index.state", "index", "sorted:amount", "state", "queued"))
                    .isEqualTo(1);
            assertThat(figure(meters, "colql.index.pending.rows", "index", "sorted:amount"))
                    .isEqualTo(20_000);

            executor.runAll();
            assertThat(orders(context).where(col(Order::amount).lt(10)).list()).hasSize(10);
            Descriptors.Table table = describe(context, "orders");
            assertThat(figure(meters, "colql.index.state", "index", "sorted:amount", "state", "queued"))
                    .isZero();
            assertThat(figure(meters, "colql.table.rows")).isEqualTo(20_000);
            assertThat(figure(meters, "colql.table.memory", "area", "indexes"))
                    .isEqualTo((double) table.memory().indexBytes());
            assertThat(figure(meters, "colql.scheduler.decisions", "decision", "scheduled"))
                    .isEqualTo(1);
            assertThat(figure(meters, "colql.query.fallbacks")).isEqualTo(1);
            assertThat(figure(meters, "colql.index.rebuilds", "mode", "background"))
                    .isEqualTo(1);
            assertThat(figure(meters, "colql.query.operations", "scan", "index"))
                    .isEqualTo(1)
                    .isEqualTo(table.scans().get(ScanType.INDEX).doubleValue());
            assertThat(meters.get("colql.query.operations")
                            .tags("table", "orders", "scan", "index")
                            .functionTimer()
                            .totalTime(TimeUnit.NANOSECONDS))
                    .isPositive();
        });
    }

    @Test
    void metersComeAndGoWithTablesAndIndexesAndShowTheNewestRows() {
        Contexts.BARE.run(context -> {
            MeterRegistry meters = meters(context);
            ColTable<Order> orders = context.getBean(ColTableFactory.class).create(Order.class);
            orders.createIndex("note");
            orders.dropSortedIndex("amount");
            orders.replaceAll(Order.generate(7));
            System.gc();

            assertThat(figure(meters, "colql.table.rows")).isEqualTo(7);
            assertThat(meters.get("colql.index.stale.discards").meters())
                    .extracting(meter -> meter.getId().getTag("index"))
                    .containsOnly("unique:id", "equality:note");
        });
    }

    @Test
    void metersCountLoads() {
        Contexts.BARE
                .withPropertyValues("colql.tables.orders.source.location=classpath:flights.csv")
                .run(context -> {
                    MeterRegistry meters = meters(context);
                    assertThat(figure(meters, "colql.source.loads", "outcome", "success"))
                            .isEqualTo(1);
                    assertThat(figure(meters, "colql.source.age")).isBetween(0.0, 600.0);
                });
    }

    @Test
    void healthAndTheEndpointFollowTheActuatorsSwitches() {
        SHOP.withPropertyValues("management.health.colql.enabled=false", "management.endpoint.colql.access=NONE")
                .run(context -> assertThat(context)
                        .doesNotHaveBean("colqlHealthIndicator")
                        .doesNotHaveBean(ColqlEndpoint.class));
        SHOP.withPropertyValues(
                        "management.health.defaults.enabled=false", "management.endpoints.web.exposure.include=health")
                .run(context -> assertThat(context)
                        .doesNotHaveBean("colqlHealthIndicator")
                        .doesNotHaveBean(ColqlEndpoint.class));
    }

    @ParameterizedTest
    @CsvSource({"off,false", "no,false", "0,false", "FALSE,false", "on,true", "Yes,true", "1,true"})
    void theSwitchesTakeEveryWordThatBootTakesForABoolean(String word, boolean on) {
        for (String key : List.of("management.health.colql", "management.health.defaults", "colql")) {
            Contexts.BARE
                    .withPropertyValues(key + ".enabled=" + word)
                    .run(context -> assertThat(context.containsBean("colqlHealthIndicator"))
                            .as(key)
                            .isEqualTo(on));
        }
    }

    @Test
    void theIndicatorsOwnSwitchWinsAndIsNeverEvaluated() {
        Contexts.BARE
                .withPropertyValues("management.health.defaults.enabled=off", "management.health.colql.enabled=on")
                .run(context -> assertThat(context).hasBean("colqlHealthIndicator"));
        Contexts.BARE
                .withPropertyValues("management.health.colql.enabled=1 == 1")
                .run(context ->
                        assertThat(Contexts.failureReport(context)).contains("management.health.colql.enabled"));
    }

    /** Returns the sum of the first figure of the orders' matching meters; a timer's is its count. */
    private static double figure(MeterRegistry meters, String name, String... tags) {
        return meters.get(name).tag("table", "orders").tags(tags).meters().stream()
                .mapToDouble(meter -> meter.measure().iterator().next().getValue())
                .sum();
    }
}
