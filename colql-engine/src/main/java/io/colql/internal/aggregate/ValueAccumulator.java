package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.ints.IntArrays;
import org.jspecify.annotations.Nullable;

/** An accumulator of one operand's values, which never sees its nulls. */
abstract class ValueAccumulator implements ResultAccumulator {
    /** From so many of a page's rows on, adding a zero for each of the others beats picking them out. */
    static final int DENSE_ROWS = Layout.PAGE_ROWS / 3;

    final CellSource column;

    /** The groups that there is room for. */
    int capacity;

    /** How many of each group's rows were null. Counting those, and not the others, keeps it off the common path. */
    private int[] nullCounts = IntArrays.EMPTY_ARRAY;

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
    boolean addInPlace(Batch batch, Page page, long[] mask, int count) {
        return false;
    }

    /** Takes in all the rows of a page but its nulls; or returns false if it wants their cells picked out. */
    boolean addInPlace(Batch batch, Page page, int[] groups) {
        return false;
    }

    abstract void absorbValues(ValueAccumulator twin, int[] groups, int count);

    /** Most keep one word for a group. */
    @Override
    public int groupBytes() {
        return Long.BYTES;
    }

    @Override
    public void grow(int groups) {
        capacity = Math.max(capacity, groups);
    }

    @Override
    public final void add(Batch batch, int @Nullable [] groups) {
        if (groups == null) {
            addToOnlyGroup(batch);
            return;
        }
        Page page = batch.hasRead(column) ? null : batch.wholePage(column);
        if (page != null && addInPlace(batch, page, groups)) {
            for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
                nullCounts()[groups[batch.nullAt(next)]]++;
            }
            return;
        }
        CellVector vector = batch.read(column);
        if (!vector.hasNulls()) {
            add(vector.cells(), groups, batch.size());
            return;
        }
        int[] nulls = nullCounts();
        long[] cells = vector.cells();
        long[] values = batch.buffer(batch.size());
        nonNullGroups = IntArrays.grow(nonNullGroups, batch.size(), 0);
        int[] kept = nonNullGroups;
        int count = 0;
        for (int word = 0; word < vector.nullWords(); word++) {
            for (long rest = vector.nullBits(word); rest != 0; rest &= rest - 1) {
                nulls[groups[word * Long.SIZE + Long.numberOfTrailingZeros(rest)]]++;
            }
            for (long rest = vector.valueBits(word); rest != 0; rest &= rest - 1, count++) {
                int i = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                values[count] = cells[i];
                kept[count] = groups[i];
            }
        }
        add(values, kept, count);
    }

    private void addToOnlyGroup(Batch batch) {
        int nulls = batch.size() - addNonNull(batch);
        if (nulls > 0) {
            nullCounts()[0] += nulls;
        }
    }

    /** Counts the nulls of a page that was taken in by bins. */
    final void countNulls(Batch batch, Page page, PageBins keys) {
        for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
            int bin = keys.binOf(batch.nullAt(next));
            if (bin < keys.size()) {
                nullCounts()[keys.group(bin)]++;
            }
        }
    }

    private int[] nullCounts() {
        nullCounts = IntArrays.grow(nullCounts, capacity);
        return nullCounts;
    }

    /** Returns how many rows were not null. */
    private int addNonNull(Batch batch) {
        Page page = batch.hasRead(column) ? null : batch.page(column);
        if (page != null) {
            long[] nonNull = batch.nonNullRows(page);
            int count = page.nulls() == null ? batch.size() : Masks.count(nonNull);
            if (addInPlace(batch, page, nonNull, count)) {
                return count;
            }
        }
        if (page == null && !batch.read(column).hasNulls()) {
            add(batch.read(column).cells(), batch.size());
            return batch.size();
        }
        int count = batch.readNonNull(column);
        add(batch.buffer(count), count);
        return count;
    }

    @Override
    public final void absorb(Accumulator other, int[] groups, int count) {
        ValueAccumulator twin = (ValueAccumulator) other;
        if (twin.nullCounts.length > 0) {
            int[] mine = nullCounts();
            int[] theirs = twin.nullCounts();
            for (int i = 0; i < count; i++) {
                mine[groups[i]] += theirs[groups[i]];
                theirs[groups[i]] = 0;
            }
        }
        absorbValues(twin, groups, count);
    }

    final int valuesIn(int group, Found groups) {
        return groups.rowCounts()[group] - (group < nullCounts.length ? nullCounts[group] : 0);
    }
}
