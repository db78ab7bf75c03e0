package io.colql.internal.util;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/** A table's time: monotonic nanoseconds for durations, and instants for events. */
public final class Ticker {
    private static final Ticker SYSTEM = new Ticker(Clock.systemUTC(), System::nanoTime);

    private final Clock clock;
    private final LongSupplier nanos;

    private Ticker(Clock clock, LongSupplier nanos) {
        this.clock = clock;
        this.nanos = nanos;
    }

    public static Ticker system() {
        return SYSTEM;
    }

    public static Ticker of(Clock clock) {
        Instant origin = clock.instant();
        return new Ticker(clock, () -> Duration.between(origin, clock.instant()).toNanos());
    }

    /** Returns a reading that has meaning only as a difference from another. */
    public long nanos() {
        return nanos.getAsLong();
    }

    public Instant now() {
        return clock.instant();
    }
}
