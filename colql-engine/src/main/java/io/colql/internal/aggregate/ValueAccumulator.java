package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** An accumulator of one column's values, which never sees its nulls. */
abstract class ValueAccumulator implements Accumulator {
    /** From so many of a page's rows on, adding a zero for each of the others beats picking them out. */
    static final int DENSE_ROWS = Layout.PAGE_ROWS / 3;

    final CellSource column;
    /** How many of each group's rows were null. Counting those, and not the others, keeps it off the common path. */
    private long[] nullCounts = LongArrays.EMPTY_ARRAY;

    private int[] nonNullGroups = IntArrays.EMPTY_ARRAY;

    ValueAccumulator(CellSource column) {
        this.column = column;
    }

    /** Takes in cells of the only group. */
    abstract void add(long[] cells, int count);

    abstract void add(long[] cells, int[] groups, int count);

    /**
     * Takes in a page's {@code count} rows that the mask has, none of them null, for the only group; or returns false if
     * it wants their cells picked out.
     */
    abstract boolean addInPlace(Batch batch, Page page, long[] mask, int count);

    /** Takes in one group of a twin. */
    abstract void merge(int group, ValueAccumulator later, int laterGroup);

    @Override
    public void grow(int groups) {
        nullCounts = LongArrays.grow(nullCounts, groups);
    }

    @Override
    public final void add(Batch batch, int @Nullable [] groups) {
        if (groups == null) {
            nullCounts[0] += batch.size() - addNonNull(batch);
            return;
        }
        int count = batch.size();
        boolean[] nulls = batch.nulls(column);
        long[] cells = batch.cells(column);
        if (nulls == null) {
            add(cells, groups, count);
            return;
        }
        nonNullGroups = IntArrays.grow(nonNullGroups, count, 0);
        int nonNull = 0;
        for (int i = 0; i < count; i++) {
            int isNull = nulls[i] ? 1 : 0;
            nullCounts[groups[i]] += isNull;
            cells[nonNull] = cells[i];
            nonNullGroups[nonNull] = groups[i];
            nonNull += 1 - isNull;
        }
        add(cells, nonNullGroups, nonNull);
    }

    /** Returns how many rows were not null. */
    private int addNonNull(Batch batch) {
        Page page = batch.page(column);
        if (page != null) {
            long[] nonNull = batch.nonNullRows(page);
            int count = page.nulls() == null ? batch.size() : Masks.count(nonNull);
            if (addInPlace(batch, page, nonNull, count)) {
                return count;
            }
        }
        int count = batch.readNonNull(column);
        add(batch.buffer(), count);
        return count;
    }

    @Override
    public final void merge(Accumulator later, int[] mapping) {
        ValueAccumulator twin = (ValueAccumulator) later;
        for (int group = 0; group < mapping.length; group++) {
            nullCounts[mapping[group]] += twin.nullCounts[group];
            merge(mapping[group], twin, group);
        }
    }

    final long valuesIn(int group, long rows) {
        return rows - nullCounts[group];
    }
}
