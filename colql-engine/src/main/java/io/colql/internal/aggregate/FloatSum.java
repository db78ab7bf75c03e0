package io.colql.internal.aggregate;

import io.colql.ErrorCode;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.Objects;
import java.util.OptionalDouble;

/** Sums or averages floats and doubles, as doubles, in the order in which they come. */
final class FloatSum extends ValueAccumulator implements LaneGrouping.Sum {
    /** Larger values are summed apart and scaled down, so that no sum overflows on the way to one that fits. */
    private static final double HUGE = 0x1p960;

    private static final double SCALE = 0x1p64;

    private final FloatCodec codec;
    private final boolean average;
    private double[] sums = DoubleArrays.EMPTY_ARRAY;
    private double[] scaledSums = DoubleArrays.EMPTY_ARRAY;
    private double[] laneSums = DoubleArrays.EMPTY_ARRAY;

    FloatSum(CellSource column, FloatCodec codec, boolean average) {
        super(column);
        this.codec = codec;
        this.average = average;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        sums = DoubleArrays.grow(sums, groups);
        scaledSums = DoubleArrays.grow(scaledSums, groups);
    }

    @Override
    boolean addInPlace(Batch batch, Page page, long[] mask, int count) {
        if (!isModerate(page) || (count < DENSE_ROWS && !holdsBits(page))) {
            return false;
        }
        if (count < DENSE_ROWS) {
            long[] bits = Scratch.words();
            page.read(Scratch.offsetsOf(mask), count, bits);
            sums[0] = plus(sums[0], bits, count);
        } else if (holdsBits(page)) {
            sums[0] = plus(sums[0], page.words(), page.base(), mask, page.capacity());
        } else {
            sums[0] = plus(sums[0], bitsOf(batch, page), 0, mask, page.capacity());
        }
        return true;
    }

    @Override
    public boolean canAddByLane(Batch batch) {
        Page page = batch.densePage(column);
        return page != null && isModerate(page);
    }

    @Override
    public boolean addByLane(Batch batch, LaneTotals keys) {
        laneSums = DoubleArrays.ensureCapacity(laneSums, LaneTotals.LANES);
        for (int lane = keys.first(); lane < keys.end(); lane++) {
            laneSums[lane] = keys.group(lane) < 0 ? 0 : sums[keys.group(lane)];
        }
        Page page = Objects.requireNonNull(batch.page(column));
        boolean known = holdsBits(page)
                ? keys.add(page.words(), page.base(), laneSums)
                : keys.add(bitsOf(batch, page), 0, laneSums);
        // No two lanes share a group: the cell of -0.0 is never given one, so its pages go row by row.
        for (int lane = keys.first(); known && lane < keys.end(); lane++) {
            if (keys.count(lane) > 0) {
                sums[keys.group(lane)] = laneSums[lane];
            }
        }
        return known;
    }

    /** A page as wide as a double has its cells in row order, and the cell of a double that is not negative is its bits. */
    private static boolean holdsBits(Page page) {
        return page.width() == Long.SIZE && page.min() >= 0;
    }

    private long[] bitsOf(Batch batch, Page page) {
        long[] cells = batch.allCells(page);
        for (int row = 0, end = page.capacity(); row < end; row++) {
            cells[row] = Double.doubleToRawLongBits(codec.valueOf(cells[row]));
        }
        return cells;
    }

    private boolean isModerate(Page page) {
        return codec.valueOf(page.min()) > -HUGE && codec.valueOf(page.max()) < HUGE;
    }

    private static double plus(double sum, long[] bits, int count) {
        for (int i = 0; i < count; i++) {
            sum += Double.longBitsToDouble(bits[i]);
        }
        return sum;
    }

    /** A row that the mask lacks adds a zero, which leaves every bit of the sum as it was. */
    private static double plus(double sum, long[] lanes, long base, long[] mask, int capacity) {
        for (int first = 0; first < capacity; first += Long.SIZE) {
            long rows = mask[first / Long.SIZE];
            if (rows == -1) {
                for (int i = 0; i < Long.SIZE; i++) {
                    sum += Double.longBitsToDouble(base + lanes[first + i]);
                }
            } else {
                for (int i = 0; i < Long.SIZE; i++, rows >>>= 1) {
                    sum += Double.longBitsToDouble((base + lanes[first + i]) & -(rows & 1));
                }
            }
        }
        return sum;
    }

    @Override
    void add(long[] cells, int count) {
        double sum = sums[0];
        for (int i = 0; i < count; i++) {
            double value = codec.valueOf(cells[i]);
            if (Math.abs(value) < HUGE) {
                sum += value;
            } else {
                scaledSums[0] += value / SCALE;
            }
        }
        sums[0] = sum;
    }

    @Override
    void add(long[] cells, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            double value = codec.valueOf(cells[i]);
            if (Math.abs(value) < HUGE) {
                sums[groups[i]] += value;
            } else {
                scaledSums[groups[i]] += value / SCALE;
            }
        }
    }

    @Override
    void merge(int group, ValueAccumulator later, int laterGroup) {
        sums[group] += ((FloatSum) later).sums[laterGroup];
        scaledSums[group] += ((FloatSum) later).scaledSums[laterGroup];
    }

    private double valueOf(int group, long rows) {
        double divisor = average ? (double) valuesIn(group, rows) : 1;
        return sums[group] / divisor + scaledSums[group] / divisor * SCALE;
    }

    @Override
    public Object result(int group, long rows) {
        if (isEmpty(group, rows)) {
            return OptionalDouble.empty();
        }
        double value = valueOf(group, rows);
        if (average) {
            // Rounding alone can carry a mean of the very largest doubles over the edge.
            return OptionalDouble.of(Math.max(-Double.MAX_VALUE, Math.min(value, Double.MAX_VALUE)));
        }
        if (Double.isInfinite(value)) {
            throw codec.failure(ErrorCode.OVERFLOW, "expected a sum that fits a double, got " + value);
        }
        return value;
    }

    @Override
    public boolean isEmpty(int group, long rows) {
        return average && valuesIn(group, rows) == 0;
    }

    @Override
    public int compare(int left, long leftRows, int right, long rightRows) {
        return Double.compare(valueOf(left, leftRows) + 0.0, valueOf(right, rightRows) + 0.0);
    }
}
