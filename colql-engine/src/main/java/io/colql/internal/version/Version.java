package io.colql.internal.version;

import io.colql.ColqlException;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexDefinition;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.LoggedIndex;
import io.colql.internal.index.ordered.OrderedIndex;
import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.search.WordIndex;
import io.colql.internal.storage.Journaled;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a query reads: a table's rows and its indexes at one moment.
 *
 * @param sequence grows with each statement, compaction and sweep; applying a rebuild leaves it alone
 * @param epoch grows when rows are renumbered, by a compaction or a reload
 * @param position how far a feed had come with these rows, if they are a feed's
 */
public record Version(
        Store store,
        List<Index> indexes,
        long sequence,
        long epoch,
        @Nullable String position,
        ViewState view) implements Journaled {
    public Version(Store store, List<Index> indexes, long sequence, long epoch) {
        this(store, indexes, sequence, epoch, null, ViewState.CURRENT);
    }

    /** Returns this version, or fails if it is that of a view which cannot be read. */
    public Version readable() {
        ColqlException failure = view.failure();
        if (failure != null) {
            throw new ColqlException(failure.code(), failure.table(), null, failure.detail(), failure.getCause());
        }
        return this;
    }

    public Version with(ViewState state) {
        return view.equals(state) ? this : new Version(store, indexes, sequence, epoch, position, state);
    }

    /** Returns this version with another position. */
    public Version at(@Nullable String next) {
        return Objects.equals(position, next) ? this : new Version(store, indexes, sequence, epoch, next, view);
    }

    /** Returns a later version in its place if that has the same rows and indexes, some of which may have been rebuilt. */
    public Version orRebuilt(Version later) {
        boolean same = later.sequence == sequence;
        for (int i = 0; same && i < indexes.size(); i++) {
            same = later.index(indexes.get(i).handle()) != null;
        }
        return same ? later : this;
    }

    public int liveRows() {
        return store.liveRows();
    }

    /** Returns the next version, with each index brought along by a function. */
    public Version next(Store rows, boolean renumbered, UnaryOperator<Index> follow) {
        Index[] followed = new Index[indexes.size()];
        for (int i = 0; i < followed.length; i++) {
            followed[i] = follow.apply(indexes.get(i));
        }
        return new Version(rows, List.of(followed), sequence + 1, renumbered ? epoch + 1 : epoch, position, view);
    }

    /** Returns this version's state of an index, or null if it does not have that very index. */
    public @Nullable Index index(IndexHandle handle) {
        for (int i = 0; i < indexes.size(); i++) {
            if (indexes.get(i).handle().equals(handle)) {
                return indexes.get(i);
            }
        }
        return null;
    }

    /** Returns its state of an index that is rebuilt outside of writes, or null if it has no such index. */
    public @Nullable LoggedIndex<?, ?> logged(IndexHandle handle) {
        return index(handle) instanceof LoggedIndex<?, ?> logged ? logged : null;
    }

    /** Returns the unique index on these columns, in this order, or null. */
    public @Nullable HashIndex unique(List<StoredColumn> columns) {
        for (int i = 0; i < indexes.size(); i++) {
            if (indexes.get(i) instanceof HashIndex unique && unique.key().isOn(columns)) {
                return unique;
            }
        }
        return null;
    }

    public List<HashIndex> uniqueIndexes() {
        return indexes.stream()
                .filter(HashIndex.class::isInstance)
                .map(HashIndex.class::cast)
                .toList();
    }

    public boolean has(IndexDefinition definition) {
        return indexes.stream().anyMatch(index -> index.handle().definition().isSameAs(definition));
    }

    /** Returns this version with a new index, or fails with {@code DUPLICATE_KEY}. Each kind's class is named here. */
    public Version plus(IndexHandle handle) {
        Index created = switch (handle.definition().kind()) {
            case UNIQUE -> HashIndex.build(handle, store);
            case EQUALITY, SORTED -> OrderedIndex.create(handle, store, sequence);
            case SEARCH -> WordIndex.create(handle, store, sequence);
        };
        return withIndexes(Stream.concat(indexes.stream(), Stream.of(created)).toList());
    }

    public Version withIndexes(List<Index> replacement) {
        return new Version(store, List.copyOf(replacement), sequence, epoch, position, view);
    }

    /** Returns this version with another state of one of its indexes. */
    public Version with(Index state) {
        List<Index> replaced = new ArrayList<>(indexes);
        replaced.replaceAll(index -> index.handle().equals(state.handle()) ? state : index);
        return withIndexes(replaced);
    }

    @Override
    public void commit() {
        store.commit();
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).commit();
        }
    }

    @Override
    public void rollBack() {
        store.rollBack();
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).rollBack();
        }
    }
}
