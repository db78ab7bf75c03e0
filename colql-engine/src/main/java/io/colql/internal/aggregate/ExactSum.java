package io.colql.internal.aggregate;

import io.colql.ErrorCode;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.type.Codec;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalDouble;

/** Sums or averages whole numbers and decimals. The halves of a cell are summed apart, so nothing overflows on the way. */
final class ExactSum extends ValueAccumulator implements LaneGrouping.Sum {
    private static final long LOW_HALF = 0xFFFF_FFFFL;

    /** A page of cells nearer to zero than this has a sum that fits a long. */
    private static final long SUMMABLE = Long.MAX_VALUE / Layout.PAGE_ROWS;

    /** With fewer than one row in this many, reading each alone beats a pass over all the words. */
    private static final int SPARSEST_PACKED = 6;

    private final Codec codec;
    private final boolean average;
    private long[] highs = LongArrays.EMPTY_ARRAY;
    private long[] lows = LongArrays.EMPTY_ARRAY;
    private long[] laneSums = LongArrays.EMPTY_ARRAY;

    ExactSum(CellSource column, Codec codec, boolean average) {
        super(column);
        this.codec = codec;
        this.average = average;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        highs = LongArrays.grow(highs, groups);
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
        highs[0] += high;
        // The low halves are what the high ones leave of the whole sum, however often that wrapped.
        lows[0] += wrapped - (high << Integer.SIZE);
    }

    private void add(int group, long value, int times) {
        highs[group] += (value >> Integer.SIZE) * times;
        lows[group] += (value & LOW_HALF) * times;
    }

    @Override
    void add(long[] cells, int count) {
        long high = 0;
        long low = 0;
        for (int i = 0; i < count; i++) {
            high += cells[i] >> Integer.SIZE;
            low += cells[i] & LOW_HALF;
        }
        highs[0] += high;
        lows[0] += low;
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            highs[groups[i]] += cells[i] >> Integer.SIZE;
            lows[groups[i]] += cells[i] & LOW_HALF;
        }
    }

    @Override
    public boolean canAddByLane(Batch batch) {
        Page page = batch.densePage(column);
        return page != null && page.min() > -SUMMABLE && page.max() < SUMMABLE;
    }

    @Override
    public boolean addByLane(Batch batch, LaneTotals keys) {
        laneSums = LongArrays.ensureCapacity(laneSums, LaneTotals.LANES);
        Arrays.fill(laneSums, keys.first(), keys.end(), 0);
        boolean known = keys.add(batch.allCells(Objects.requireNonNull(batch.page(column))), laneSums);
        for (int lane = keys.first(); known && lane < keys.end(); lane++) {
            if (keys.count(lane) > 0) {
                add(keys.group(lane), laneSums[lane], 1);
            }
        }
        return known;
    }

    @Override
    void merge(int group, ValueAccumulator later, int laterGroup) {
        highs[group] += ((ExactSum) later).highs[laterGroup];
        lows[group] += ((ExactSum) later).lows[laterGroup];
    }

    private BigInteger total(int group) {
        return BigInteger.valueOf(highs[group]).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(lows[group]));
    }

    private double mean(int group, long rows) {
        BigDecimal sum = new BigDecimal(total(group), codec.type().scale());
        return sum.divide(BigDecimal.valueOf(valuesIn(group, rows)), MathContext.DECIMAL128)
                .doubleValue();
    }

    @Override
    public Object result(int group, long rows) {
        if (average) {
            return isEmpty(group, rows) ? OptionalDouble.empty() : OptionalDouble.of(mean(group, rows));
        }
        BigInteger total = total(group);
        if (codec.type().isDecimal()) {
            return new BigDecimal(total, codec.type().scale());
        }
        if (total.bitLength() >= Long.SIZE) {
            throw codec.failure(ErrorCode.OVERFLOW, "expected a sum that fits a long, got " + total);
        }
        return total.longValue();
    }

    @Override
    public boolean isEmpty(int group, long rows) {
        return average && valuesIn(group, rows) == 0;
    }

    @Override
    public int compare(int left, long leftRows, int right, long rightRows) {
        if (average) {
            return Double.compare(mean(left, leftRows), mean(right, rightRows));
        }
        int order = Long.compare(
                highs[left] + (lows[left] >>> Integer.SIZE), highs[right] + (lows[right] >>> Integer.SIZE));
        return order != 0 ? order : Long.compare(lows[left] & LOW_HALF, lows[right] & LOW_HALF);
    }
}
