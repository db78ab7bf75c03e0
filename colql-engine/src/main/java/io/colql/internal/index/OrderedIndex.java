package io.colql.internal.index;

import io.colql.DirtyReason;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An equality or sorted index as one version sees it.
 *
 * @param build the last build, or null if too much has changed for it to be of use
 * @param log the updates since the build; without a build, those that a rebuild under way may yet need
 * @param generation how many writes were too large for the log
 * @param loss why there is no build, if there is none
 */
public record OrderedIndex(IndexHandle handle, @Nullable Build build, ChangeLog log, long generation, DirtyReason loss)
        implements Index {
    private static final int HARMLESS_DEAD_ENTRIES = Layout.TINY ? 4 : 32;

    public static OrderedIndex unbuilt(IndexHandle handle, long sequence) {
        return new OrderedIndex(handle, null, ChangeLog.startingAfter(sequence), 0, DirtyReason.NOT_BUILT);
    }

    /** Returns the index for the store that a write made. */
    public OrderedIndex afterWrite(Store store, IntList changed, long sequence) {
        int limit = ChangeLog.limit(store.liveRows());
        if (changed.size() > limit) {
            return nextGeneration(sequence);
        }
        ChangeLog next = changed.isEmpty() ? log : log.plus(changed, store.column(column()), sequence, limit);
        if (build != null && next.completeAfter() != log.completeAfter()) {
            return new OrderedIndex(handle, null, next, generation, DirtyReason.LOG_OVERFLOW);
        }
        if (build != null && appendedRows(store) > Math.max(limit, build.rows().length / 2)) {
            return new OrderedIndex(handle, null, next, generation, DirtyReason.INSERT);
        }
        return changed.isEmpty() ? this : new OrderedIndex(handle, build, next, generation, loss);
    }

    /** Returns whether the log holds every update since a version, so that a build made from it can be patched. */
    public boolean canPatchFrom(long sequence) {
        return log.completeAfter() <= sequence;
    }

    /** Returns this index with a build made from the version that has this sequence number. */
    public OrderedIndex withBuild(Build made, long sequence) {
        return new OrderedIndex(handle, made, log.after(sequence), generation, DirtyReason.NONE);
    }

    /** Returns this index, which has no build, for renumbered rows. */
    public OrderedIndex withoutLog(long sequence) {
        return new OrderedIndex(handle, null, ChangeLog.startingAfter(sequence), generation, loss);
    }

    public OrderedIndex withoutBuild(DirtyReason reason) {
        return new OrderedIndex(handle, null, log, generation, reason);
    }

    /** Returns this index after more has changed than the log can tell, which makes any rebuild under way stale. */
    public OrderedIndex nextGeneration(long sequence) {
        return new OrderedIndex(
                handle, null, ChangeLog.startingAfter(sequence), generation + 1, DirtyReason.LARGE_WRITE);
    }

    /** Returns the build of an index that is known to have one. */
    public Build requireBuild() {
        return Objects.requireNonNull(build);
    }

    public DirtyReason dirtyReason(Store store) {
        if (build == null) {
            return loss;
        }
        if (log.size() > 0) {
            return DirtyReason.UPDATE;
        }
        if (appendedRows(store) > 0) {
            return DirtyReason.INSERT;
        }
        boolean slowed = deadEntries(store) > Math.max(HARMLESS_DEAD_ENTRIES, build.rows().length / 8);
        return slowed ? DirtyReason.DELETE : DirtyReason.NONE;
    }

    public boolean isFresh(Store store) {
        return dirtyReason(store) == DirtyReason.NONE;
    }

    /** Returns how many rows were deleted since the build. */
    public int deadEntries(Store store) {
        return store.deletedRows() - requireBuild().deletedRows();
    }

    private int appendedRows(Store store) {
        return store.rowLimit() - requireBuild().rowLimit();
    }

    /** Returns how many rows a patched read passes over beside the build: at least the {@link #pendingRows}. */
    public int patchSize(Store store) {
        return build == null ? store.liveRows() : log.size() + appendedRows(store);
    }

    /** Returns how many different rows the build does not cover. */
    public int pendingRows(Store store) {
        return build == null ? store.liveRows() : log.rowsBelow(build.rowLimit()).length + appendedRows(store);
    }

    /** Returns, ascending, the live rows that the build has in the wrong place. */
    public int[] movedRows(Store store) {
        Build last = requireBuild();
        ColumnData current = store.column(column());
        int[] rows = log.rowsBelow(last.rowLimit());
        int count = 0;
        for (int row : rows) {
            if (store.isLive(row) && !last.isUnchanged(current, row)) {
                rows[count++] = row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    @Override
    public long bytes() {
        return log.bytes() + (build == null ? 0 : build.bytes());
    }

    /** Returns the bytes of the pages that the build was made from and that the store has since replaced. */
    public long pinnedBytes(Store store) {
        return build == null
                ? 0
                : build.column()
                        .bytesReplacedIn(store.column(column()), Layout.unitsFor(build.rowLimit(), Layout.PAGE_ROWS));
    }
}
