package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Sums or averages whole numbers and decimals. Unless the bounds show that any sum fits a long, the halves of a cell
 * are summed apart, so nothing overflows on the way.
 */
final class ExactSum extends ValueAccumulator {
    private static final long LOW_HALF = 0xFFFF_FFFFL;

    /** A page of cells nearer to zero than this has a sum that fits a long. */
    private static final long SUMMABLE = Long.MAX_VALUE / Layout.PAGE_ROWS;

    /** With fewer than one row in this many, reading each alone beats a pass over all the words. */
    private static final int SPARSEST_PACKED = 6;

    /** Whether each sum is all in its low part. */
    private final boolean narrow;

    private long[] highs = LongArrays.EMPTY_ARRAY;
    private long[] lows = LongArrays.EMPTY_ARRAY;
    private long[] binSums = LongArrays.EMPTY_ARRAY;

    ExactSum(CellSource column, boolean narrow) {
        super(column);
        this.narrow = narrow;
    }

    /** Returns whether the sum of so many cells always fits a long. */
    static boolean isNarrow(Extent cells, int rows) {
        long most = Long.MAX_VALUE / Math.max(1, rows);
        return cells.min() >= -most && cells.max() <= most;
    }

    @Override
    public int groupBytes() {
        return narrow ? Long.BYTES : 2 * Long.BYTES;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        highs = narrow ? highs : LongArrays.grow(highs, groups);
        lows = LongArrays.grow(lows, groups);
    }

    @Override
    boolean addInPlace(Batch batch, Page page, long[] mask, int count) {
        if (page.width() == Long.SIZE && count >= DENSE_ROWS) {
            addMasked(page.words(), page.base(), mask);
            return true;
        }
        boolean packed = page.width() < Long.SIZE
                && page.max() - page.min() < SUMMABLE
                && count * SPARSEST_PACKED >= Layout.PAGE_ROWS;
        if (packed) {
            add(0, page.sumLanes(mask) * page.step(), 1);
            add(0, page.base(), count);
        }
        return packed;
    }

    private void addMasked(long[] lanes, long base, long[] mask) {
        long high = 0;
        long wrapped = 0;
        for (int first = 0; first < lanes.length; first += Long.SIZE) {
            long rows = mask[first / Long.SIZE];
            for (int i = 0; i < Long.SIZE; i++, rows >>>= 1) {
                long cell = (base + lanes[first + i]) & -(rows & 1);
                high += cell >> Integer.SIZE;
                wrapped += cell;
            }
        }
        // The sum of the low halves is the whole sum less that of the high ones, even if the whole sum wrapped.
        addHalves(0, high, wrapped - (high << Integer.SIZE));
    }

    private void addHalves(int group, long high, long low) {
        if (narrow) {
            lows[group] += (high << Integer.SIZE) + low;
        } else {
            highs[group] += high;
            lows[group] += low;
        }
    }

    private void add(int group, long value, int times) {
        addHalves(group, (value >> Integer.SIZE) * times, (value & LOW_HALF) * times);
    }

    @Override
    void add(long[] cells, int count) {
        if (narrow) {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += cells[i];
            }
            lows[0] += sum;
            return;
        }
        long high = 0;
        long low = 0;
        for (int i = 0; i < count; i++) {
            high += cells[i] >> Integer.SIZE;
            low += cells[i] & LOW_HALF;
        }
        addHalves(0, high, low);
    }

    @Override
    void add(long[] cells, int[] groups, int count) {

        if (narrow) {
            long[] sums = lows;
            for (int i = 0; i < count; i++) {
                sums[groups[i]] += cells[i];
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            highs[groups[i]] += cells[i] >> Integer.SIZE;
            lows[groups[i]] += cells[i] & LOW_HALF;
        }
    }

    @Override
    boolean addInPlace(Batch batch, Page page, int[] groups) {
        if (!narrow) {
            return false;
        }
        if (page.hasByteLanes()) {
            addBytes(batch.bytesOf(page), page.base(), groups, lows);
        } else {
            add(batch.allCells(page), groups, Layout.PAGE_ROWS);
        }
        // Taking back what the nulls added is less work than leaving them out, and exact even if a sum wrapped.
        for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
            lows[groups[batch.nullAt(next)]] -= page.cell(batch.nullAt(next));
        }
        return true;
    }

    private static void addBytes(long[] bytes, long base, int[] groups, long[] sums) {
        for (int row = 0; row < Layout.PAGE_ROWS; row += 8) {
            long eight = bytes[row >>> 3];
            for (int i = 0; i < 8; i++) {
                sums[groups[row + i]] += base + (eight >>> (8 * i) & 0xFF);
            }
        }
    }

    @Override
    public boolean canAddByBin(Batch batch) {
        Extent cells = batch.extentOf(column);
        boolean readable =
                batch.densePage(column) != null || (batch.isWholePage() && !cells.mayBeNull() && !cells.mayOverflow());
        return readable && cells.min() > -SUMMABLE && cells.max() < SUMMABLE;
    }

    @Override
    public void addByBin(Batch batch, PageBins keys) {
        binSums = LongArrays.ensureCapacity(binSums, PageBins.BINS);
        Arrays.fill(binSums, 0, keys.size(), 0);
        Page page = batch.page(column);
        if (page != null && page.hasByteLanes() && !batch.hasRead(column)) {
            keys.addBytes(batch.bytesOf(page), page.base(), binSums);
        } else {
            // What the frame reads is at hand for computed values too.
            keys.add(page == null || batch.isWholePage() ? batch.read(column).cells() : batch.allCells(page), binSums);
        }
        if (page != null) {
            for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
                binSums[keys.binOf(batch.nullAt(next))] -= page.cell(batch.nullAt(next));
            }
            countNulls(batch, page, keys);
        }
        for (int bin = 0; bin < keys.size(); bin++) {
            add(keys.group(bin), binSums[bin], 1);
        }
    }

    @Override
    void absorbValues(ValueAccumulator other, int[] groups, int count) {
        ExactSum twin = (ExactSum) other;
        for (int i = 0; i < count; i++) {
            addHalves(groups[i], narrow ? 0 : twin.highs[groups[i]], twin.lows[groups[i]]);
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        boolean average = aggregate.function() == AggregateFunction.AVG;
        for (int i = 0; i < groups.size(); i++) {
            int group = groups.numbers()[i];
            long sum = narrow ? lows[group] : (highs[group] << Integer.SIZE) + lows[group];
            BigInteger wide = narrow ? null : ExactTotals.wideSum(highs[group], lows[group]);
            if (average && valuesIn(group, groups) == 0) {
                out.setNull(i);
            } else if (average) {
                out.set(i, ExactTotals.meanCell(aggregate, sum, wide, valuesIn(group, groups)));
            } else if (wide == null) {
                out.set(i, sum);
            } else {
                out.setWide(i, wide);
            }
        }
    }
}
