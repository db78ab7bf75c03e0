package io.colql.internal.index;

import io.colql.DirtyReason;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An index that writes do not bring up to date. It has a build and a log of the updates since, queries make up the
 * difference, and the scheduler decides when it is rebuilt. A kind says how to make a build and how to carry one over a
 * compaction; this interface keeps the log and the states.
 *
 * @param <B> its build
 * @param <I> the kind's own class
 */
public interface LoggedIndex<B extends IndexBuild, I extends LoggedIndex<B, I>> extends Index {
    /** Returns the last build, or null if too much has changed for it to be of use. */
    @Nullable
    B build();

    /** Returns the updates since the build; without a build, those that a rebuild under way may yet need. */
    UpdateLog log();

    /** Returns why there is no build, if there is none. */
    DirtyReason loss();

    /** Returns another state of the same index. */
    I with(@Nullable B build, UpdateLog log, long generation, DirtyReason loss);

    /** Plans the fastest rebuild that fits a budget or, if none does, the one that needs the least memory. */
    Rebuild<B> planRebuild(Store store, long budgetBytes);

    /** Returns the least memory, the result included, in which it can be rebuilt. */
    long leastRebuildBytes(Store store);

    /** Returns the build, with the log merged in, for a later store that has the same live rows under these ids. */
    B carriedOver(Store before, Store after, IntUnaryOperator newId);

    /** Returns a new index as it starts: built at once if there are no rows, and otherwise left to a rebuild. */
    default I startingOn(Store store, long sequence) {
        return store.liveRows() > 0
                ? unbuilt(sequence)
                : builtFor(store, Long.MAX_VALUE).succeeding(this, sequence);
    }

    private I unbuilt(long sequence) {
        return with(null, UpdateLog.startingAfter(sequence), 0, DirtyReason.NOT_BUILT);
    }

    @Override
    default I builtFor(Store store, long budgetBytes) {
        I unbuilt = unbuilt(0);
        return unbuilt.withBuild(unbuilt.planRebuild(store, budgetBytes).run(), 0);
    }

    @Override
    default I succeeding(Index previous, long sequence) {
        return with(build(), UpdateLog.startingAfter(sequence), previous.generation(), loss());
    }

    @Override
    default I afterCompaction(Store before, Store after, IntUnaryOperator newId, long sequence) {
        B carried = build() == null ? null : carriedOver(before, after, newId);
        return with(carried, UpdateLog.startingAfter(sequence), generation(), loss());
    }

    @Override
    default I afterSweep(Store before, Store after, long sequence) {
        B carried = build() == null ? null : carriedOver(before, after, row -> row);
        return with(carried, UpdateLog.startingAfter(sequence), generation() + 1, loss());
    }

    @Override
    @SuppressWarnings("unchecked")
    default I afterWrite(Store before, Store store, IntList changed, long sequence) {
        int limit = UpdateLog.limit(store.liveRows());
        if (changed.size() > limit) {
            return with(null, UpdateLog.startingAfter(sequence), generation() + 1, DirtyReason.LARGE_WRITE);
        }
        B last = build();
        UpdateLog next = changed.isEmpty() ? log() : log().plus(changed, key().in(store), sequence, limit);
        if (last != null && next.completeAfter() != log().completeAfter()) {
            return with(null, next, generation(), DirtyReason.LOG_OVERFLOW);
        }
        if (last != null && appendedRows(store) > limit && isOutgrown(last, store)) {
            return with(null, next, generation(), DirtyReason.INSERT);
        }
        return changed.isEmpty() ? (I) this : with(last, next, generation(), loss());
    }

    /** Returns whether the table has grown by half, or all its rows are new. */
    private boolean isOutgrown(B last, Store store) {
        return store.liveRows() - last.liveRows() > last.liveRows() / 2 || appendedRows(store) >= store.liveRows();
    }

    /** Returns whether the log holds every update since a version, so that a build made from it can be patched. */
    default boolean canPatchFrom(long sequence) {
        return log().completeAfter() <= sequence;
    }

    /** Returns this index with the result of one of its own rebuilds, made from the version with this sequence. */
    @SuppressWarnings("unchecked")
    default I withBuild(IndexBuild made, long sequence) {
        return with((B) made, log().after(sequence), generation(), DirtyReason.NONE);
    }

    default I withoutBuild(DirtyReason reason) {
        return with(null, log(), generation(), reason);
    }

    /** Returns the build of an index that is known to have one. */
    default B requireBuild() {
        return Objects.requireNonNull(build());
    }

    @Override
    default DirtyReason dirtyReason(Store store) {
        B last = build();
        if (last == null) {
            return loss();
        }
        if (log().size() > 0) {
            return DirtyReason.UPDATE;
        }
        if (appendedRows(store) > 0) {
            return DirtyReason.INSERT;
        }
        boolean slowed = deadEntries(store) > Math.max(Tuning.HARMLESS_DEAD_ENTRIES, last.liveRows() / 8);
        return slowed ? DirtyReason.DELETE : DirtyReason.NONE;
    }

    /** Returns how many rows were deleted since the build. */
    default int deadEntries(Store store) {
        return store.deletedRows() - requireBuild().deletedRows();
    }

    private int appendedRows(Store store) {
        return store.rowLimit() - requireBuild().rowLimit();
    }

    /** Returns how many rows a patched read passes over beside the build: at least the {@link #pendingRows}. */
    default int patchSize(Store store) {
        return build() == null ? store.liveRows() : log().size() + appendedRows(store);
    }

    @Override
    default int pendingRows(Store store) {
        B last = build();
        return last == null ? store.liveRows() : log().rowsBelow(last.rowLimit()).length + appendedRows(store);
    }

    @Override
    default long bytes() {
        B last = build();
        return log().bytes() + (last == null ? 0 : last.bytes());
    }

    /** Until a rebuild, later states add to the same log. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    default long bytesNotIn(Index later) {
        return build() == ((LoggedIndex<?, ?>) later).build() ? 0 : bytes();
    }
}
