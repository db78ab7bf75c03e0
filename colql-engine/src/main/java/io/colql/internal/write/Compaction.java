package io.colql.internal.write;

import io.colql.internal.index.IndexHandle;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.Sweeper;
import io.colql.internal.util.Tuning;
import io.colql.internal.version.Version;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One step of tidying: it gives back what deleted rows, dead text or old index entries hold, and changes no row. */
sealed interface Compaction {
    /** Returns the step that a version needs next, or null. */
    static @Nullable Compaction dueFor(Version version) {
        Store store = version.store();
        int holes = store.deletedRows();
        if (holes > 0
                && holes >= store.rowLimit() / 4
                && (holes >= Tuning.FEWEST_COMPACTED_ROWS || store.liveRows() == 0)) {
            return new Renumber();
        }
        for (int column = 0; column < store.columnCount(); column++) {
            ColumnData data = store.column(column);
            if (data.isInterned() && data.pool().isWorthSweeping(store.rowLimit())) {
                return new Sweep(column);
            }
        }
        for (int i = 0; i < version.indexes().size(); i++) {
            if (version.indexes().get(i).isCrowded()) {
                return new Rehash(version.indexes().get(i).handle());
            }
        }
        return null;
    }

    /** Returns a version with the same rows that wastes less. It shares with the other whatever it does not rewrite. */
    Version apply(Version version);

    /** Drops the deleted rows, and rewrites everything. */
    record Renumber() implements Compaction {
        @Override
        public Version apply(Version version) {
            Store before = version.store();
            ColumnData[] columns = new ColumnData[before.columnCount()];
            Arrays.setAll(columns, column -> Sweeper.withoutDeletedRows(before, before.column(column)));
            Store after = Store.adopt(columns, before.liveRows());
            IntUnaryOperator newId = newIds(before);
            return version.next(
                    after, true, index -> index.afterCompaction(before, after, newId, version.sequence() + 1));
        }

        /** Returns the function that gives a live row's rank among the live rows, and counts on for later rows. */
        static IntUnaryOperator newIds(Store store) {
            long[] live = new long[store.pageCount() * Layout.MASK_WORDS];
            long[] mask = Masks.forPage();
            for (int page = 0; page < store.pageCount(); page++) {
                store.liveRows(page, mask);
                System.arraycopy(mask, 0, live, page * mask.length, mask.length);
            }
            int[] earlier = new int[live.length];
            for (int word = 1; word < live.length; word++) {
                earlier[word] = earlier[word - 1] + Long.bitCount(live[word - 1]);
            }
            int rowLimit = store.rowLimit();
            int holes = store.deletedRows();
            return row -> row >= rowLimit
                    ? row - holes
                    : earlier[row >>> 6] + Long.bitCount(live[row >>> 6] & ((1L << row) - 1));
        }
    }

    /** Drops the values that no row uses from a column's pool or, if they turn out to be few, notes that. */
    record Sweep(int column) implements Compaction {
        @Override
        public Version apply(Version version) {
            Store before = version.store();
            Optional<ColumnData> swept = Sweeper.withoutDeadValues(before, before.column(column));
            if (swept.isEmpty()) {
                return inVain(version);
            }
            Store after = before.withColumn(column, swept.get());
            return version.next(
                    after,
                    false,
                    index -> index.key().reads(column)
                            ? index.afterSweep(before, after, version.sequence() + 1)
                            : index);
        }

        Version inVain(Version version) {
            Store marked = version.store()
                    .withColumn(column, Sweeper.markSwept(version.store().column(column)));
            return new Version(
                    marked, version.indexes(), version.sequence(), version.epoch(), version.position(), version.view());
        }
    }

    /** Builds a crowded index anew. */
    record Rehash(IndexHandle index) implements Compaction {
        @Override
        public Version apply(Version version) {
            return version.with(Objects.requireNonNull(version.index(index)).builtFor(version.store(), Long.MAX_VALUE));
        }
    }
}
