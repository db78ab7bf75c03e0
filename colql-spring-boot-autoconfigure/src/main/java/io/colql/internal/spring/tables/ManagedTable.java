package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.monitor.TableMonitor;
import org.jspecify.annotations.Nullable;

/**
 * A table with what the starter keeps beside it.
 *
 * @param monitor null for a bean that was built without the factory, since listeners cannot be added later
 */
public record ManagedTable(ColTable<?> table, @Nullable TableMonitor monitor, Upkeep upkeep) {
    public String name() {
        return table.name();
    }
}
