package io.colql.internal.index;

import io.colql.DirtyReason;
import io.colql.IndexKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.operand.SortKey;
import io.colql.internal.storage.Journaled;
import io.colql.internal.storage.Store;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An index as one version sees it. Each change gives a new state, and leaves this one as it is for older readers.
 *
 * <p>The defaults suit a kind that is always fresh and shares nothing between versions: it need only say how to build
 * it and how to search it. A {@code sequence} is that of the version being made.
 */
public interface Index extends Journaled {
    IndexHandle handle();

    default IndexKey key() {
        return handle().definition().key();
    }

    default IndexKind kind() {
        return handle().definition().kind();
    }

    /** Returns a fresh index of another store's rows, made within a budget of memory if it can be. */
    Index builtFor(Store store, long budgetBytes);

    /**
     * Returns the index for the store that a statement made, or refuses the statement by throwing.
     *
     * @param updated the earlier rows whose key may have changed, perhaps some of them twice
     */
    default Index afterWrite(Store before, Store after, IntList updated, long sequence) {
        return updated.isEmpty() && after.rowLimit() == before.rowLimit() ? this : builtFor(after, Long.MAX_VALUE);
    }

    /** Returns the index for the same rows, renumbered. */
    default Index afterCompaction(Store before, Store after, IntUnaryOperator newId, long sequence) {
        return builtFor(after, Long.MAX_VALUE);
    }

    /** Returns the index for the same rows, after a column of its key got new codes in the same order. */
    default Index afterSweep(Store before, Store after, long sequence) {
        return builtFor(after, Long.MAX_VALUE);
    }

    /** Returns this index, which was {@linkplain #builtFor built for} a reload, as the successor of another state. */
    default Index succeeding(Index previous, long sequence) {
        return this;
    }

    /** Returns whether the writer should build it anew between writes. */
    default boolean isCrowded() {
        return false;
    }

    @Override
    default void commit() {}

    @Override
    default void rollBack() {}

    /** Returns how it finds candidates for filters that must all hold, or null if it serves none of them. */
    @Nullable
    Access search(List<Filter> conjuncts, Store store);

    /** Returns how it yields the candidates in an order, or null if it cannot. */
    default @Nullable OrderedAccess walk(List<SortKey> order, List<Filter> conjuncts, Store store) {
        return null;
    }

    /** Returns its rows by element, or null unless it is on a collection and covers nearly all rows. */
    default @Nullable ElementLists elementLists(Store store) {
        return null;
    }

    /** Returns why it lags behind the store of its version, or {@code NONE}. */
    default DirtyReason dirtyReason(Store store) {
        return DirtyReason.NONE;
    }

    default boolean isFresh(Store store) {
        return dirtyReason(store) == DirtyReason.NONE;
    }

    /** Returns how many different rows it does not cover. */
    default int pendingRows(Store store) {
        return 0;
    }

    /** Returns how often more has changed than it could follow, which makes a rebuild under way stale. */
    default long generation() {
        return 0;
    }

    long bytes();

    /** Returns about how many of those a later state does not share. */
    default long bytesNotIn(Index later) {
        return later == this ? 0 : bytes();
    }

    /** Returns the bytes of the pages that it keeps and that the store has since replaced. */
    default long pinnedBytes(Store store) {
        return 0;
    }
}
