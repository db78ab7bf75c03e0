package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.util.Arguments;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** When and where a table rebuilds its dirty equality and sorted indexes. No setting changes a query's result. */
public final class IndexingPolicy {
    private static final IndexingPolicy DEFAULTS =
            new IndexingPolicy(Mode.AUTO, 100_000, Runtime.getRuntime().maxMemory() / 4);

    /** Who does the rebuilding. */
    public enum Mode {
        /** The executor rebuilds the sorted indexes of large tables; a query rebuilds the rest itself. */
        AUTO,
        /** The query that finds an index dirty rebuilds it. No executor is used. */
        SYNC,
        /** The executor rebuilds everything. */
        BACKGROUND
    }

    private final Mode mode;
    private final long backgroundThresholdRows;
    private final long memoryBudgetBytes;

    private IndexingPolicy(Mode mode, long backgroundThresholdRows, long memoryBudgetBytes) {
        this.mode = Arguments.present(mode, "mode");
        this.backgroundThresholdRows = Arguments.notNegative(backgroundThresholdRows, "background threshold");
        this.memoryBudgetBytes = Arguments.notNegative(memoryBudgetBytes, "memory budget");
    }

    /** Returns mode {@code AUTO}, a threshold of 100,000 rows, and a budget of a quarter of the heap. */
    public static IndexingPolicy defaults() {
        return DEFAULTS;
    }

    /** Returns this policy with another mode. */
    public IndexingPolicy withMode(Mode mode) {
        return new IndexingPolicy(mode, backgroundThresholdRows, memoryBudgetBytes);
    }

    /** Returns this policy with another {@link #backgroundThresholdRows()}. */
    public IndexingPolicy withBackgroundThresholdRows(long rows) {
        return new IndexingPolicy(mode, rows, memoryBudgetBytes);
    }

    /** Returns this policy with another {@link #memoryBudgetBytes()}. */
    public IndexingPolicy withMemoryBudgetBytes(long bytes) {
        return new IndexingPolicy(mode, backgroundThresholdRows, bytes);
    }

    /** Returns who does the rebuilding. */
    public Mode mode() {
        return mode;
    }

    /** Returns the size above which, in mode {@code AUTO}, sorted indexes are rebuilt on the executor. */
    public long backgroundThresholdRows() {
        return backgroundThresholdRows;
    }

    /** Returns the most output and scratch space that one table's scheduled rebuilds may hold at once. */
    public long memoryBudgetBytes() {
        return memoryBudgetBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IndexingPolicy that
                && mode == that.mode
                && backgroundThresholdRows == that.backgroundThresholdRows
                && memoryBudgetBytes == that.memoryBudgetBytes;
    }

    @Override
    public int hashCode() {
        return Objects.hash(mode, backgroundThresholdRows, memoryBudgetBytes);
    }

    @Override
    public String toString() {
        return mode + ", threshold " + backgroundThresholdRows + " rows, budget " + memoryBudgetBytes + " bytes";
    }

    @JsonValue
    @SuppressWarnings("UnusedMethod") // Jackson calls it.
    private Json json() {
        return new Json(mode, backgroundThresholdRows, memoryBudgetBytes);
    }

    record Json(Mode mode, long backgroundThresholdRows, long memoryBudgetBytes) {}
}
