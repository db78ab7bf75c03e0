package io.colql.internal.write;

import io.colql.internal.index.Index;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.Sweeper;
import io.colql.internal.util.Tuning;
import io.colql.internal.version.Version;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** The writer's tidying between writes: it gives back what deleted rows, dead text and old index entries hold. */
final class Compaction {

    private Compaction() {}

    /** Returns a version with the same rows that wastes less, or empty if this one needs nothing. */
    static Optional<Version> tidy(Version version) {
        Store store = version.store();
        int holes = store.deletedRows();
        if (holes > 0
                && holes >= store.rowLimit() / 4
                && (holes >= Tuning.FEWEST_COMPACTED_ROWS || store.liveRows() == 0)) {
            return Optional.of(renumber(version));
        }
        for (int column = 0; column < store.columnCount(); column++) {
            ColumnData data = store.column(column);
            if (data.isInterned() && data.pool().isWorthSweeping(store.rowLimit())) {
                return Optional.of(dropDeadValues(version, column));
            }
        }
        for (Index index : version.indexes()) {
            if (index.isCrowded()) {
                return Optional.of(version.with(index.builtFor(store, Long.MAX_VALUE)));
            }
        }
        return Optional.empty();
    }

    private static Version renumber(Version version) {
        Store before = version.store();
        ColumnData[] columns = new ColumnData[before.columnCount()];
        Arrays.setAll(columns, column -> Sweeper.withoutDeletedRows(before, before.column(column)));
        Store after = Store.adopt(columns, before.liveRows());
        IntUnaryOperator newId = newIds(before);
        return version.next(after, true, index -> index.afterCompaction(before, after, newId, version.sequence() + 1));
    }

    private static Version dropDeadValues(Version version, int column) {
        Store before = version.store();
        Optional<ColumnData> swept = Sweeper.withoutDeadValues(before, before.column(column));
        if (swept.isEmpty()) {
            Store marked = before.withColumn(column, Sweeper.markSwept(before.column(column)));
            return new Version(marked, version.indexes(), version.sequence(), version.epoch());
        }
        Store after = before.withColumn(column, swept.get());
        return version.next(
                after,
                false,
                index -> index.key().reads(column) ? index.afterSweep(before, after, version.sequence() + 1) : index);
    }

    /** Returns the function that gives a live row's rank among the live rows. */
    private static IntUnaryOperator newIds(Store store) {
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
        return row -> earlier[row >>> 6] + Long.bitCount(live[row >>> 6] & ((1L << row) - 1));
    }
}
