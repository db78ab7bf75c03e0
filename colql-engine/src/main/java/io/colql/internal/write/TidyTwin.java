package io.colql.internal.write;

import io.colql.internal.index.Index;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.IndexKey;
import io.colql.internal.index.RowKeys;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A version that was tidied off to the side, and that follows the table's later writes until it can take its place. Only
 * the columns and indexes that the step rewrote are its own; the others it takes from the table.
 */
final class TidyTwin {
    private final String table;
    private final Compaction step;
    private final boolean renumbers;
    private final IntUnaryOperator newId;
    private final int[] ownColumns;
    private final Set<IndexHandle> ownIndexes = new HashSet<>();
    private final boolean inVain;

    /** The last version that it has followed. */
    private Version followed;

    private Version twin;

    /** Runs the step, which is what takes the time. */
    TidyTwin(String table, Compaction step, Version version) {
        this.table = table;
        this.step = step;
        this.followed = version;
        this.twin = step.apply(version);
        this.renumbers = twin.epoch() != version.epoch();
        this.inVain = step instanceof Compaction.Sweep && twin.sequence() == version.sequence();
        this.newId = renumbers ? Compaction.Renumber.newIds(version.store()) : IntUnaryOperator.identity();
        this.ownColumns = IntStream.range(0, version.store().columnCount())
                .filter(column -> twin.store().column(column) != version.store().column(column))
                .toArray();
        twin.indexes().stream()
                .filter(index -> index != version.index(index.handle()))
                .map(Index::handle)
                .forEach(ownIndexes::add);
    }

    /** Returns whether a later version differs only by writes that it can follow. */
    boolean canFollow(Version later) {
        return later.epoch() == followed.epoch()
                && later.indexes().size() == followed.indexes().size()
                && later.indexes().stream().allMatch(index -> {
                    Index earlier = followed.index(index.handle());
                    return earlier != null && earlier.generation() == index.generation();
                });
    }

    /**
     * Catches up with a later version, and returns its tidy twin.
     *
     * @param touched the rows that were updated or deleted since the last call, ascending
     */
    Version follow(Version later, int[] touched) {
        if (inVain && step instanceof Compaction.Sweep sweep) {
            return sweep.inVain(later);
        }
        Store then = followed.store();
        Store now = later.store();
        int[] updated = Arrays.stream(touched)
                .filter(row -> row < then.rowLimit() && now.isLive(row))
                .toArray();
        StoreEditor editor = new StoreEditor(table, twin.store());
        Store copied = now;
        for (int column : ownColumns) {
            ColumnEditor target = editor.column(column);
            for (int row : updated) {
                target.copy(now.column(column), row, newId.applyAsInt(row));
            }
            for (int row = then.rowLimit(); row < now.rowLimit(); row++) {
                if (now.isLive(row)) {
                    target.copy(now.column(column), row, newId.applyAsInt(row));
                } else {
                    target.setNull(newId.applyAsInt(row));
                }
            }
            copied = renumbers ? copied : copied.withColumn(column, target.toColumn());
        }
        if (renumbers) {
            editor.endRows(now.rowLimit() - then.rowLimit());
            editor.delete(Arrays.stream(touched)
                    .filter(row -> !now.isLive(row))
                    .map(newId)
                    .toArray());
            copied = editor.toStore();
        }
        Store before = twin.store();
        Store after = copied;
        Version own = twin;
        twin = later.next(
                after,
                renumbers,
                index -> ownIndexes.contains(index.handle())
                        ? Objects.requireNonNull(own.index(index.handle()))
                                .afterWrite(before, after, movedIn(index.key(), now, updated), later.sequence() + 1)
                        : index);
        followed = later;
        return twin;
    }

    /** Returns the new ids of those updated rows whose key changed. */
    private IntList movedIn(IndexKey key, Store now, int[] updated) {
        RowKeys before = key.in(followed.store());
        RowKeys after = key.in(now);
        return IntArrayList.wrap(Arrays.stream(updated)
                .filter(row -> !before.isUnchangedIn(after, row))
                .map(newId)
                .toArray());
    }
}
