package io.colql.internal.index.ordered;

import io.colql.DirtyReason;
import io.colql.IndexKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.index.Access;
import io.colql.internal.index.ElementLists;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.LoggedIndex;
import io.colql.internal.index.OrderedAccess;
import io.colql.internal.index.RowKeys;
import io.colql.internal.index.UpdateLog;
import io.colql.internal.operand.SortKey;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Tuning;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** An equality or sorted index as one version sees it. */
public record OrderedIndex(IndexHandle handle, @Nullable Build build, UpdateLog log, long generation, DirtyReason loss)
        implements LoggedIndex<Build, OrderedIndex> {
    static OrderedIndex unbuilt(IndexHandle handle, long sequence) {
        return new OrderedIndex(handle, null, UpdateLog.startingAfter(sequence), 0, DirtyReason.NOT_BUILT);
    }

    public static OrderedIndex create(IndexHandle handle, Store store, long sequence) {
        return unbuilt(handle, sequence).startingOn(store, sequence);
    }

    @Override
    public OrderedIndex with(@Nullable Build build, UpdateLog log, long generation, DirtyReason loss) {
        return new OrderedIndex(handle, build, log, generation, loss);
    }

    @Override
    public BuildPlan planRebuild(Store store, long budgetBytes) {
        return new BuildPlan(store, this, budgetBytes);
    }

    @Override
    public long leastRebuildBytes(Store store) {
        return BuildPlan.leastBytes(store, this);
    }

    @Override
    public Build carriedOver(Store before, Store after, IntUnaryOperator newId) {
        if (key().isCollection()) {
            return builtFor(after, Long.MAX_VALUE).requireBuild();
        }
        Build whole = patchSize(before) == 0
                ? requireBuild()
                : planRebuild(before, Long.MAX_VALUE).run();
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
    public long pinnedBytes(Store store) {
        return build == null
                ? 0
                : build.keys().bytesReplacedIn(key().in(store), Layout.unitsFor(build.rowLimit(), Layout.PAGE_ROWS));
    }
}
