package io.colql.internal.spring.actuator;

import io.colql.internal.spring.tables.TableRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/** Gives each table its meters, whether it is made before or after the meter registry. */
final class ColqlMetrics implements MeterBinder {
    private final TableRegistry tables;

    ColqlMetrics(TableRegistry tables) {
        this.tables = tables;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        tables.observe(table -> new TableMeters(registry, table).register());
    }
}
