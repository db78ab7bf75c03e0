package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.ColumnData;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.jspecify.annotations.Nullable;

/** An accumulator of one column's values, which never sees its nulls. */
abstract class ValueAccumulator implements Accumulator {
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

    /** Takes in one group of a twin. */
    abstract void merge(int group, ValueAccumulator later, int laterGroup);

    @Override
    public void grow(int groups) {
        nullCounts = LongArrays.grow(nullCounts, groups);
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        int count = batch.size();
        if (groups == null) {
            int valued = batch.readValued(column);
            countNulls(count - valued);
            add(batch.buffer(), valued);
            return;
        }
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

    @Override
    public final void merge(Accumulator later, int[] mapping) {
        ValueAccumulator twin = (ValueAccumulator) later;
        for (int group = 0; group < mapping.length; group++) {
            nullCounts[mapping[group]] += twin.nullCounts[group];
            merge(mapping[group], twin, group);
        }
    }

    /** Counts rows of the only group that were null. */
    final void countNulls(int rows) {
        nullCounts[0] += rows;
    }

    final long valuesIn(int group, long rows) {
        return rows - nullCounts[group];
    }
}
