package io.colql.internal.spring.actuator;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.tables.ManagedTable;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewReportsTest {
    record Sale(@PrimaryKey int id, int shop, long cents) {}

    @Test
    void aViewThatFailsStillHasItsMetersAndItsDescription() {
        ColTable<Sale> sales = ColTable.of(Sale.class);
        ManagedTable view = new ManagedTable(
                sales.query().groupBy("shop").aggregate(Aggregate.sum("cents")).materialize("totals"),
                null,
                Upkeep.NONE);
        sales.insert(new Sale(1, 1, Long.MAX_VALUE));
        sales.insert(new Sale(2, 1, 1));
        MeterRegistry registry = new SimpleMeterRegistry();
        new TableMeters(registry, view).register();

        assertThat(registry.get("colql.view.commits").functionTimer().count()).isEqualTo(2);
        assertThat(registry.get("colql.view.failed").gauge().value()).isEqualTo(1);
        assertThat(registry.get("colql.table.rows").gauge().value()).isEqualTo(1);
        assertThat(Describer.table(view).view())
                .extracting(Descriptors.View::sources, Descriptors.View::failure)
                .containsExactly(List.of("sale"), ErrorCode.OVERFLOW);
    }
}
