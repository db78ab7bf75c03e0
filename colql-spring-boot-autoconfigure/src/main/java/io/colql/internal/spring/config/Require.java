package io.colql.internal.spring.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks of bound values, which pass when the value is absent. Boot adds the keys' prefix to the message. */
final class Require {
    private Require() {}

    static void that(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }

    static void atLeast(long least, @Nullable Number value, String key) {
        that(value == null || value.longValue() >= least, key + " must be at least " + least + ", but is " + value);
    }

    static void notNegative(@Nullable Duration value, String key) {
        that(value == null || !value.isNegative(), key + " cannot be negative");
    }
}
