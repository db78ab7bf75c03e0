package io.colql.internal.spring.actuator;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Instants and durations in the forms that {@link Descriptors} hold. */
final class Times {
    private Times() {}

    static @Nullable String text(@Nullable Instant time) {
        return time == null ? null : time.toString();
    }

    static double millis(Duration duration) {
        return (duration.getSeconds() * 1e9 + duration.getNano()) / 1e6;
    }

    static @Nullable Long millisSince(@Nullable Instant time) {
        return time == null
                ? null
                : Math.max(0, Duration.between(time, Instant.now()).toMillis());
    }

    static @Nullable Long interval(Duration interval) {
        return interval.isZero() ? null : TimeUnit.MILLISECONDS.convert(interval);
    }
}
