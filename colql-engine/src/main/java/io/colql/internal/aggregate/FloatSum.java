package io.colql.internal.aggregate;

import io.colql.internal.expression.AggregateFunction;
import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Scratch;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.Objects;

/** Sums or averages floats and doubles, as doubles, in the order in which they come. */
final class FloatSum extends ValueAccumulator {
    /** Larger values are summed apart and scaled down, so that no sum overflows on the way to one that fits. */
    private static final double HUGE = 0x1p960;

    private static final double SCALE = 0x1p64;

    private final FloatCodec codec;

    private double[] sums = DoubleArrays.EMPTY_ARRAY;
    private double[] scaledSums = DoubleArrays.EMPTY_ARRAY;
    private double[] binSums = DoubleArrays.EMPTY_ARRAY;

    FloatSum(CellSource column, FloatCodec codec) {
        super(column);
        this.codec = codec;
    }

    @Override
    public void grow(int groups) {
        super.grow(groups);
        sums = DoubleArrays.grow(sums, groups);
    }

    /** Few columns have such values, so their sums take no room until one comes. */
    private double[] scaledSums() {
        scaledSums = DoubleArrays.grow(scaledSums, capacity);
        return scaledSums;
    }

    @Override
    public boolean dependsOnOrder() {
        return true;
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
    boolean addInPlace(Batch batch, Page page, int[] groups) {
        if (!isModerate(page)) {
            return false;
        }
        if (holdsBits(page) && page.nulls() == null) {
            add(page.words(), page.base(), groups, sums);
        } else {
            add(bitsOf(batch, page), 0, groups, sums);
        }
        return true;
    }

    private static void add(long[] lanes, long base, int[] groups, double[] sums) {
        for (int row = 0; row < Layout.PAGE_ROWS; row++) {
            sums[groups[row]] += Double.longBitsToDouble(base + lanes[row]);
        }
    }

    @Override
    public boolean canAddByBin(Batch batch) {
        Page page = batch.densePage(column);
        return page != null && isModerate(page);
    }

    @Override
    public void addByBin(Batch batch, PageBins keys) {
        binSums = DoubleArrays.ensureCapacity(binSums, PageBins.BINS);
        for (int bin = 0; bin < keys.size(); bin++) {
            binSums[bin] = sums[keys.group(bin)];
        }
        Page page = Objects.requireNonNull(batch.page(column));
        if (holdsBits(page) && page.nulls() == null) {
            keys.add(page.words(), page.base(), binSums);
        } else {
            keys.add(bitsOf(batch, page), 0, binSums);
        }
        countNulls(batch, page, keys);
        for (int bin = 0; bin < keys.size(); bin++) {
            sums[keys.group(bin)] = binSums[bin];
        }
    }

    /** A page as wide as a double has its cells in row order, and the cell of a double that is not negative is its bits. */
    private static boolean holdsBits(Page page) {
        return page.width() == Long.SIZE && page.min() >= 0;
    }

    /** Returns the bits of each row's double, with a zero for a null. */
    private long[] bitsOf(Batch batch, Page page) {
        long[] cells = batch.allCells(page);
        for (int row = 0, end = holdsBits(page) ? 0 : page.capacity(); row < end; row++) {
            cells[row] = Double.doubleToRawLongBits(codec.valueOf(cells[row]));
        }
        for (int next = 0, nulls = batch.listNulls(page); next < nulls; next++) {
            cells[batch.nullAt(next)] = 0;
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
                scaledSums()[0] += value / SCALE;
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
                scaledSums()[groups[i]] += value / SCALE;
            }
        }
    }

    @Override
    void absorbValues(ValueAccumulator other, int[] groups, int count) {
        FloatSum twin = (FloatSum) other;
        move(twin.sums, sums, groups, count);
        if (twin.scaledSums.length > 0) {
            move(twin.scaledSums(), scaledSums(), groups, count);
        }
    }

    private static void move(double[] source, double[] target, int[] groups, int count) {
        for (int i = 0; i < count; i++) {
            target[groups[i]] += source[groups[i]];
            source[groups[i]] = 0;
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        boolean average = aggregate.function() == AggregateFunction.AVG;
        for (int i = 0; i < groups.size(); i++) {
            int group = groups.numbers()[i];
            double scaled = group < scaledSums.length ? scaledSums[group] : 0;
            int values = valuesIn(group, groups);
            if (!average) {
                out.setDouble(i, sums[group] + scaled * SCALE);
            } else if (values == 0) {
                out.setNull(i);
            } else {
                double mean = sums[group] / values + scaled / values * SCALE;
                // Rounding alone can carry a mean of the very largest doubles over the edge.
                out.setDouble(i, Math.max(-Double.MAX_VALUE, Math.min(mean, Double.MAX_VALUE)));
            }
        }
    }
}
