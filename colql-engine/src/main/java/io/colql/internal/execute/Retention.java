package io.colql.internal.execute;

import org.jspecify.annotations.Nullable;

/**
 * Which rows a table keeps, bound to its columns.
 *
 * @param condition what every row must meet, however it is written; or null
 * @param ofLoads what a source's rows must meet: the condition, and not to have expired; or null
 * @param fingerprint differs between tables that keep other rows, so that one does not go on from another's position; empty
 *     for a table that keeps all
 */
public record Retention(@Nullable Sieve condition, @Nullable Sieve ofLoads, long maxRows, String fingerprint) {
    public boolean limitsRows() {
        return maxRows < Long.MAX_VALUE;
    }

    public boolean keepsAll() {
        return ofLoads == null && !limitsRows();
    }
}
