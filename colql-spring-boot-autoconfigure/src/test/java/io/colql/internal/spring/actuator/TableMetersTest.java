package io.colql.internal.spring.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;

import io.colql.ColTable;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.monitor.TableMonitor;
import io.colql.internal.spring.tables.ManagedTable;
import io.colql.spring.shop.Order;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TableMetersTest {
    private final MockClock clock = new MockClock();
    private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);
    private final TableMonitor monitor = new TableMonitor("orders", Duration.ofMinutes(1), 10);
    private final ColTable<Order> orders =
            spy(ColTable.builder(Order.class).onIndexEvent(monitor).build());

    @BeforeEach
    void register() {
        new TableMeters(registry, new ManagedTable(orders, monitor, Upkeep.NONE)).register();
        clearInvocations((Object) orders);
    }

    @Test
    void eachScrapeReadsTheDiagnosticsOnceAndAfresh() {
        for (int scrape = 1; scrape <= 3; scrape++) {
            registry.forEachMeter(meter -> meter.measure().forEach(Measurement::getValue));
            verify(orders, times(scrape)).diagnostics();
        }
    }

    @Test
    void aMeterThatIsReadAloneIsAtMostASecondOld() {
        assertThat(gauge("colql.index.pending.rows", "index", "sorted:amount")).isZero();
        orders.insertMany(Order.generate(100));
        assertThat(gauge("colql.index.pending.rows", "index", "sorted:amount")).isEqualTo(100);

        orders.insert(new Order(100, 1, 1, "a note that takes some room".repeat(1000), true));
        clock.addSeconds(1);
        assertThat(gauge("colql.table.memory", "area", "data"))
                .isEqualTo((double) orders.diagnostics().dataBytes());
    }

    @Test
    void aNewIndexHasAStateAtOnce() {
        gauge("colql.table.memory", "area", "data");
        orders.createIndex("note");

        assertThat(gauge("colql.index.state", "index", "equality:note", "state", "fresh"))
                .isEqualTo(1);
    }

    private double gauge(String name, String... tags) {
        return registry.get(name).tags(tags).gauge().value();
    }
}
