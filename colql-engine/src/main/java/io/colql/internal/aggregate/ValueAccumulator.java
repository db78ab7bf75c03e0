package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.ColumnData;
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

    final ColumnData column;
    /** How many of each group's rows were null. Counting those, and not the others, keeps it off the common path. */
    private long[] nullCounts = LongArrays.EMPTY_ARRAY;

    private int[] valuedGroups = IntArrays.EMPTY_ARRAY;

    ValueAccumulator(ColumnData column) {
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
            nullCounts[0] += batch.size() - addValued(batch);
            return;
        }
        int count = batch.size();
        boolean[] nulls = batch.nulls(column);
        long[] cells = batch.cells(column);
        if (nulls == null) {
            add(cells, groups, count);
            return;
        }
        valuedGroups = IntArrays.grow(valuedGroups, count, 0);
        int valued = 0;
        for (int i = 0; i < count; i++) {
            int isNull = nulls[i] ? 1 : 0;
            nullCounts[groups[i]] += isNull;
            cells[valued] = cells[i];
            valuedGroups[valued] = groups[i];
            valued += 1 - isNull;
        }
        add(cells, valuedGroups, valued);
    }

    /** Returns how many rows were not null. */
    private int addValued(Batch batch) {
        Page page = batch.page(column);
        if (page != null) {
            long[] valued = batch.valuedRows(page);
            int count = page.nulls() == null ? batch.size() : Masks.count(valued);
            if (addInPlace(batch, page, valued, count)) {
                return count;
            }
        }
        int count = batch.readValued(column);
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
