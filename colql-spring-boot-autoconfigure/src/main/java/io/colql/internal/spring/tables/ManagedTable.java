package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.monitor.TableMonitor;
import io.colql.internal.table.TableAccess;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table with what the starter keeps beside it.
 *
 * @param monitor null for a bean that was built without the factory, since listeners cannot be added later
 * @param sources those of the application's tables that it comes from, if it is a materialized view
 */
public record ManagedTable(
        ColTable<?> table, @Nullable TableMonitor monitor, Upkeep upkeep, List<ManagedTable> sources) {
    public ManagedTable(ColTable<?> table, @Nullable TableMonitor monitor, Upkeep upkeep) {
        this(table, monitor, upkeep, List.of());
    }

    /** Returns false while it, or a table that it is a view of, waits for its first rows. */
    public boolean ready() {
        return upkeep.ready() && sources.stream().allMatch(ManagedTable::ready);
    }

    /** Returns when its rows are known to have been its source's. A view is as old as the oldest table under it. */
    public @Nullable Instant rowsTime() {
        if (upkeep.source() != null || upkeep.feed() != null) {
            return TableAccess.of(table).sourceMoment();
        }
        return sources.stream()
                .map(ManagedTable::rowsTime)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    public String name() {
        return table.name();
    }
}
