package io.colql.internal.spring.actuator;

import io.colql.ColTable;
import io.colql.TableDiagnostics;
import io.micrometer.core.instrument.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets a table's meters share one {@code diagnostics()} for each scrape, so that their figures also agree. Micrometer
 * does not say when a scrape starts, but a scrape reads each meter once: a meter that comes again starts the next.
 */
final class ScrapeDiagnostics {
    private static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final ColTable<?> table;
    private final Clock clock;
    private volatile boolean expired;

    // Guarded by this.
    private final Set<Object> served = new HashSet<>();
    private @Nullable TableDiagnostics current;
    private long takenNanos;

    ScrapeDiagnostics(ColTable<?> table, Clock clock) {
        this.table = table;
        this.clock = clock;
    }

    /** Returns the value function of one meter. */
    DoubleSupplier meter(ToDoubleFunction<TableDiagnostics> figure) {
        Object meter = new Object();
        return () -> figure.applyAsDouble(readFor(meter));
    }

    /** Makes the next meter read afresh. It takes no lock, since writers may be waiting for the caller. */
    void expire() {
        expired = true;
    }

    private synchronized TableDiagnostics readFor(Object meter) {
        long now = clock.monotonicTime();
        if (current == null || expired || served.contains(meter) || now - takenNanos >= MAX_AGE_NANOS) {
            expired = false;
            served.clear();
            current = table.diagnostics();
            takenNanos = now;
        }
        served.add(meter);
        return current;
    }
}
