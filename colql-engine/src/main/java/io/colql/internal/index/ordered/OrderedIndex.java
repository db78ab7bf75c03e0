package io.colql.internal.index.ordered;

import io.colql.DirtyReason;
import io.colql.IndexKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.ElementLists;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.OrderedAccess;
import io.colql.internal.index.RowKeys;
import io.colql.internal.operand.SortKey;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An equality or sorted index as one version sees it.
 *
 * @param build the last build, or null if too much has changed for it to be of use
 * @param log the updates since the build; without a build, those that a rebuild under way may yet need
 * @param generation how many writes were too large for the log
 * @param loss why there is no build, if there is none
 */
public record OrderedIndex(IndexHandle handle, @Nullable Build build, UpdateLog log, long generation, DirtyReason loss)
        implements Index {

    static OrderedIndex unbuilt(IndexHandle handle, long sequence) {
        return new OrderedIndex(handle, null, UpdateLog.startingAfter(sequence), 0, DirtyReason.NOT_BUILT);
    }

    /** Returns a new index: without a build, unless there are no rows to sort. */
    public static OrderedIndex create(IndexHandle handle, Store store, long sequence) {
        OrderedIndex unbuilt = unbuilt(handle, sequence);
        return store.liveRows() > 0
                ? unbuilt
                : unbuilt.withBuild(new BuildPlan(store, unbuilt, Long.MAX_VALUE).run(), sequence);
    }

    @Override
    public OrderedIndex builtFor(Store store, long budgetBytes) {
        OrderedIndex unbuilt = unbuilt(handle, 0);
        return unbuilt.withBuild(new BuildPlan(store, unbuilt, budgetBytes).run(), 0);
    }

    @Override
    public OrderedIndex succeeding(Index previous, long sequence) {
        return new OrderedIndex(handle, build, UpdateLog.startingAfter(sequence), previous.generation(), loss);
    }

    @Override
    public OrderedIndex afterCompaction(Store before, Store after, IntUnaryOperator newId, long sequence) {
        return new OrderedIndex(
                handle, carriedOver(before, after, newId), UpdateLog.startingAfter(sequence), generation, loss);
    }

    @Override
    public OrderedIndex afterSweep(Store before, Store after, long sequence) {
        return new OrderedIndex(
                handle,
                carriedOver(before, after, row -> row),
                UpdateLog.startingAfter(sequence),
                generation + 1,
                loss);
    }

    /** Returns the build for a store with the same rows and the same order of keys, with the log merged in. */
    private @Nullable Build carriedOver(Store before, Store after, IntUnaryOperator newId) {
        if (build == null) {
            return null;
        }
        if (key().isCollection()) {
            return builtFor(after, Long.MAX_VALUE).build();
        }
        Build whole = patchSize(before) == 0 ? build : new BuildPlan(before, this, Long.MAX_VALUE).run();
        int[] rows = new int[before.liveRows()];
        int count = 0;
        int nonNull = 0;
        for (int position = 0; position < whole.rows().length; position++) {
            int row = whole.rows()[position];
            if (before.isLive(row)) {
                rows[count++] = newId.applyAsInt(row);
                nonNull = position < whole.nonNull() ? count : nonNull;
            }
        }
        return Build.adopt(rows, nonNull, key().in(after), after);
    }

    @Override
    public @Nullable Access search(List<Filter> conjuncts, Store store) {
        return RangeAccess.of(this, conjuncts, store);
    }

    @Override
    public @Nullable OrderedAccess walk(List<SortKey> order, List<Filter> conjuncts, Store store) {
        return kind() == IndexKind.SORTED ? WalkAccess.of(this, order, conjuncts, store) : null;
    }

    @Override
    public @Nullable ElementLists elementLists(Store store) {
        if (build == null
                || build.postings() == null
                || patchSize(store) > store.liveRows() / Tuning.WALKED_PATCH_SHARE) {
            return null;
        }
        return new PostingLists(this, build.postings(), build.rows(), store);
    }

    @Override
    public OrderedIndex afterWrite(Store before, Store store, IntList changed, long sequence) {
        int limit = UpdateLog.limit(store.liveRows());
        if (changed.size() > limit) {
            return new OrderedIndex(
                    handle, null, UpdateLog.startingAfter(sequence), generation + 1, DirtyReason.LARGE_WRITE);
        }
        UpdateLog next = changed.isEmpty() ? log : log.plus(changed, key().in(store), sequence, limit);
        if (build != null && next.completeAfter() != log.completeAfter()) {
            return new OrderedIndex(handle, null, next, generation, DirtyReason.LOG_OVERFLOW);
        }
        if (build != null && appendedRows(store) > limit && isOutgrown(build, store)) {
            return new OrderedIndex(handle, null, next, generation, DirtyReason.INSERT);
        }
        return changed.isEmpty() ? this : new OrderedIndex(handle, build, next, generation, loss);
    }

    /** Returns whether the table has grown by half, or all its rows are new. A sliding window keeps its build until then. */
    private boolean isOutgrown(Build last, Store store) {
        return store.liveRows() - last.liveRows() > last.liveRows() / 2 || appendedRows(store) >= store.liveRows();
    }

    /** Returns whether the log holds every update since a version, so that a build made from it can be patched. */
    public boolean canPatchFrom(long sequence) {
        return log.completeAfter() <= sequence;
    }

    /** Returns this index with a build made from the version that has this sequence number. */
    public OrderedIndex withBuild(Build made, long sequence) {
        return new OrderedIndex(handle, made, log.after(sequence), generation, DirtyReason.NONE);
    }

    public OrderedIndex withoutBuild(DirtyReason reason) {
        return new OrderedIndex(handle, null, log, generation, reason);
    }

    /** Returns the build of an index that is known to have one. */
    public Build requireBuild() {
        return Objects.requireNonNull(build);
    }

    @Override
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
        boolean slowed = deadEntries(store) > Math.max(Tuning.HARMLESS_DEAD_ENTRIES, build.liveRows() / 8);
        return slowed ? DirtyReason.DELETE : DirtyReason.NONE;
    }

    /** Returns how many rows were deleted since the build. */
    int deadEntries(Store store) {
        return store.deletedRows() - requireBuild().deletedRows();
    }

    private int appendedRows(Store store) {
        return store.rowLimit() - requireBuild().rowLimit();
    }

    /** Returns how many rows a patched read passes over beside the build: at least the {@link #pendingRows}. */
    public int patchSize(Store store) {
        return build == null ? store.liveRows() : log.size() + appendedRows(store);
    }

    @Override
    public int pendingRows(Store store) {
        return build == null ? store.liveRows() : log.rowsBelow(build.rowLimit()).length + appendedRows(store);
    }

    /** Returns, ascending, the live rows that the build has in the wrong place. */
    int[] movedRows(Store store) {
        Build last = requireBuild();
        RowKeys current = key().in(store);
        int[] rows = log.rowsBelow(last.rowLimit());
        int count = 0;
        for (int row : rows) {
            if (store.isLive(row) && !last.keys().isUnchangedIn(current, row)) {
                rows[count++] = row;
            }
        }
        return Arrays.copyOf(rows, count);
    }

    @Override
    public long bytes() {
        return log.bytes() + (build == null ? 0 : build.bytes());
    }

    @Override
    public long pinnedBytes(Store store) {
        return build == null
                ? 0
                : build.keys().bytesReplacedIn(key().in(store), Layout.unitsFor(build.rowLimit(), Layout.PAGE_ROWS));
    }

    /** Until a rebuild, later states add to the same log. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public long bytesNotIn(Index later) {
        return build == ((OrderedIndex) later).build ? 0 : bytes();
    }
}
