package io.colql.bench;

import org.jspecify.annotations.Nullable;

/**
 * A figure held to a bound.
 *
 * @param reference what the figure is compared with; null if the bound is in the figure's own unit
 * @param value the ratio to the reference, or else the figure's value
 */
record Target(String label, Figure figure, @Nullable Figure reference, double value, boolean atLeast, double bound) {
    boolean met() {
        return atLeast ? value >= bound : value <= bound;
    }

    boolean isSpeedup() {
        return reference != null && atLeast;
    }
}
