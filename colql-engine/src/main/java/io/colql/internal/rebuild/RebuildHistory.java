package io.colql.internal.rebuild;

import io.colql.RebuildMode;
import org.jspecify.annotations.Nullable;

/**
 * What an index's rebuilds have come to so far.
 *
 * @param failuresInARow the failures since the index was last fresh
 * @param error why the last of those failed
 */
public record RebuildHistory(
        long rebuilds,
        long staleDiscards,
        long failures,
        int failuresInARow,
        @Nullable String error,
        Last last) {
    public static final RebuildHistory EMPTY = new RebuildHistory(0, 0, 0, 0, null, new Last(null, 0, 0, 0, 0, 0));

    /** The last rebuild that was applied. */
    public record Last(
            @Nullable RebuildMode mode,
            long sortNanos,
            long mergeNanos,
            long validationNanos,
            long applyNanos,
            long scratchBytes) {}

    RebuildHistory applied(Last rebuild) {
        return new RebuildHistory(rebuilds + 1, staleDiscards, failures, 0, null, rebuild);
    }

    RebuildHistory discarded() {
        return new RebuildHistory(rebuilds, staleDiscards + 1, failures, failuresInARow, error, last);
    }

    RebuildHistory failed(Throwable failure) {
        // A sort runs none of the caller's code, so its messages quote no row.
        return new RebuildHistory(rebuilds, staleDiscards, failures + 1, failuresInARow + 1, failure.toString(), last);
    }

    RebuildHistory recovered() {
        return new RebuildHistory(rebuilds, staleDiscards, failures, 0, null, last);
    }
}
