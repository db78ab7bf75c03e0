package io.colql;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One index's part of the {@link TableDiagnostics}. Counters run from the index's creation. */
public interface IndexDiagnostics {
    /** Returns the kind and column as one name, such as {@code sorted:amount}. */
    String name();

    /** Returns the kind. */
    IndexKind kind();

    /** Returns the column's name, or the index's text, such as {@code a+b} or {@code lower(name)}. */
    String column();

    /** Returns the state. */
    IndexState state();

    /** Returns why it is not fresh. */
    DirtyReason dirtyReason();

    /**
     * Returns the index's generation. It rises when a write is too large for the update log, and when unused text is
     * freed from the column. A rebuild that began in an earlier generation is discarded.
     */
    long generation();

    /** Returns the {@linkplain TableDiagnostics#epoch() table's epoch}. A rebuild begun in an earlier one is stale. */
    long epoch();

    /** Returns how many rows the build does not cover: those added or changed since, or all if there is no build. */
    long pendingRows();

    /**
     * Returns how many operations read it, patched or not. That includes writes, other tables' look-ups and relations,
     * and the searches that keep views, watches and a retention current.
     */
    long useCount();

    /** Returns how many queries wanted it and had to patch it or do without. */
    long fallbackCount();

    /** Returns how many rebuilds were applied. */
    long rebuildCount();

    /** Returns how many rebuilds were discarded as stale. */
    long staleDiscardCount();

    /** Returns how many rebuilds failed. */
    long failureCount();

    /** Returns where the last applied rebuild ran. */
    @Nullable
    RebuildMode lastRebuildMode();

    /** Returns the working time that it spent sorting, summed over its threads. */
    Duration lastSortTime();

    /** Returns the time that it spent merging. */
    Duration lastMergeTime();

    /** Returns the working time that it spent checking its result. */
    Duration lastValidationTime();

    /** Returns how long it kept writers waiting. */
    Duration lastApplyTime();

    /** Returns the scratch space that it reserved beside its output. */
    long lastScratchBytes();

    /** Returns how many chunks of work of the current rebuild are done, or 0 if there is none. */
    int chunksDone();

    /** Returns how many chunks of work the current rebuild has, or 0 if there is none. */
    int chunksTotal();

    /** Returns the heap that the index itself takes, with its update log. */
    long bytes();

    /** Returns the heap taken by old pages that only this index still refers to. */
    long pinnedBytes();

    /** Returns why the last rebuild failed, until one succeeds. It holds no value from a row. */
    @Nullable
    String lastError();
}
