package io.colql.internal.version;

import io.colql.IndexKind;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.storage.Journaled;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a query reads: a table's rows and its indexes at one moment.
 *
 * @param sequence grows with each write; applying a rebuild leaves it alone
 * @param epoch grows when rows are renumbered, by a compaction or a reload
 */
public record Version(Store store, List<Index> indexes, long sequence, long epoch) {
    public int liveRows() {
        return store.liveRows();
    }

    public @Nullable Index index(IndexKind kind, int column) {
        for (int i = 0; i < indexes.size(); i++) {
            Index index = indexes.get(i);
            if (index.column() == column && index.kind() == kind) {
                return index;
            }
        }
        return null;
    }

    public @Nullable HashIndex unique(int column) {
        return (HashIndex) index(IndexKind.UNIQUE, column);
    }

    /** Returns this version's state of an equality or sorted index, or null if it does not have that very index. */
    public @Nullable OrderedIndex ordered(IndexHandle handle) {
        Index index = index(handle.definition().kind(), handle.definition().column());
        return index instanceof OrderedIndex ordered && ordered.handle().equals(handle) ? ordered : null;
    }

    public Version withIndexes(List<Index> replacement) {
        return new Version(store, List.copyOf(replacement), sequence, epoch);
    }

    /** Returns this version with another state of one of its indexes. */
    public Version with(Index state) {
        List<Index> replaced = new ArrayList<>(indexes);
        replaced.replaceAll(index -> index.handle().equals(state.handle()) ? state : index);
        return withIndexes(replaced);
    }

    /** Keeps, or else forgets, what writes added to the structures that this version shares. It does not allocate. */
    public void settle(boolean keep) {
        for (int column = 0; column < store.columnCount(); column++) {
            if (store.column(column).isInterned()) {
                settle(store.column(column).dictionary(), keep);
            }
        }
        for (int i = 0; i < indexes.size(); i++) {
            if (indexes.get(i) instanceof HashIndex unique) {
                settle(unique.shared(), keep);
            }
        }
    }

    private static void settle(Journaled shared, boolean keep) {
        if (keep) {
            shared.commit();
        } else {
            shared.rollBack();
        }
    }
}
