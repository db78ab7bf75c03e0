package io.colql.internal.version;

import io.colql.internal.build.BuildPlan;
import io.colql.internal.index.Build;
import io.colql.internal.index.HashIndex;
import io.colql.internal.index.Index;
import io.colql.internal.index.OrderedIndex;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.Sweeper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** The writer's tidying between writes: it gives back what deleted rows, dead text and old index entries hold. */
public final class Compaction {
    /** Fewer holes than this are not worth a pass, unless nothing else is left. */
    private static final int FEWEST_HOLES = Layout.TINY ? 8 : 64;

    private Compaction() {}

    /** Returns a version with the same rows that wastes less, or empty if this one needs nothing. */
    public static Optional<Version> tidy(Shape<?> shape, Version version) {
        Store store = version.store();
        int holes = store.deletedRows();
        if (holes > 0 && holes >= store.rowLimit() / 4 && (holes >= FEWEST_HOLES || store.liveRows() == 0)) {
            return Optional.of(renumber(shape, version));
        }
        for (int column = 0; column < store.columnCount(); column++) {
            ColumnData data = store.column(column);
            if (data.isInterned() && data.dictionary().isWorthSweeping(store.rowLimit())) {
                return Optional.of(dropDeadValues(shape, version, column));
            }
        }
        for (Index index : version.indexes()) {
            if (index instanceof HashIndex unique && unique.isCrowded()) {
                return Optional.of(version.with(rehash(shape, unique, store)));
            }
        }
        return Optional.empty();
    }

    private static Version renumber(Shape<?> shape, Version version) {
        Store before = version.store();
        ColumnData[] columns = new ColumnData[before.columnCount()];
        Arrays.setAll(columns, column -> Sweeper.withoutDeletedRows(before, before.column(column)));
        Store after = Store.adopt(columns, before.liveRows());
        IntUnaryOperator newId = newIds(before);
        long sequence = version.sequence() + 1;
        List<Index> indexes = new ArrayList<>();
        for (Index index : version.indexes()) {
            if (index instanceof OrderedIndex ordered) {
                indexes.add(
                        ordered.build() == null
                                ? ordered.withoutLog(sequence)
                                : ordered.withBuild(remap(ordered, before, after, newId), sequence));
            } else {
                indexes.add(rehash(shape, index, after));
            }
        }
        return new Version(after, List.copyOf(indexes), sequence, version.epoch() + 1);
    }

    private static Version dropDeadValues(Shape<?> shape, Version version, int column) {
        Store before = version.store();
        Optional<ColumnData> swept = Sweeper.withoutDeadValues(before, before.column(column));
        if (swept.isEmpty()) {
            Store marked = before.withColumn(column, Sweeper.markSwept(before.column(column)));
            return new Version(marked, version.indexes(), version.sequence(), version.epoch());
        }
        Store after = before.withColumn(column, swept.get());
        long sequence = version.sequence() + 1;
        List<Index> indexes = new ArrayList<>();
        for (Index index : version.indexes()) {
            if (index.column() != column) {
                indexes.add(index);
            } else if (index instanceof OrderedIndex ordered) {
                OrderedIndex next = ordered.nextGeneration(sequence);
                indexes.add(
                        ordered.build() == null
                                ? next.withoutBuild(ordered.loss())
                                : next.withBuild(remap(ordered, before, after, row -> row), sequence));
            } else {
                indexes.add(rehash(shape, index, after));
            }
        }
        return new Version(after, List.copyOf(indexes), sequence, version.epoch());
    }

    private static HashIndex rehash(Shape<?> shape, Index index, Store store) {
        return HashIndex.build(index.handle(), store, shape.codec(index.column()));
    }

    /** Carries a build over to a store with the same rows and the same order of keys, merging its log in first. */
    private static Build remap(OrderedIndex index, Store before, Store after, IntUnaryOperator newId) {
        Build build = index.patchSize(before) == 0
                ? index.requireBuild()
                : new BuildPlan(before, index, Long.MAX_VALUE).run();
        int[] rows = new int[before.liveRows()];
        int count = 0;
        int valued = 0;
        for (int position = 0; position < build.rows().length; position++) {
            int row = build.rows()[position];
            if (before.isLive(row)) {
                rows[count++] = newId.applyAsInt(row);
                valued = position < build.valued() ? count : valued;
            }
        }
        return Build.adopt(rows, valued, after.column(index.column()), after);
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
