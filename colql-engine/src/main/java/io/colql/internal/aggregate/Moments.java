package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sums behind a standard deviation or, of two operands, a correlation. Values are summed as distances from their
 * group's first, so those that lie close together but far from zero lose no precision.
 *
 * <p>Once a value is not {@linkplain Doubles plain}, each group also keeps <b>extras</b> for each operand: what a double
 * lacks of its origin, and a power of two that its distances are counted in, so that their squares fit. Plain values give the
 * same bits either way.
 */
final class Moments implements ResultAccumulator {
    // A group's sums lie side by side.
    private static final int COUNT = 0;
    private static final int X_ORIGIN = 1;
    private static final int X = 2;
    private static final int XX = 3;
    private static final int Y_ORIGIN = 4;
    private static final int Y = 5;
    private static final int YY = 6;
    private static final int XY = 7;

    /** From a sum of the first operand to the same of the second. */
    private static final int TO_Y = Y_ORIGIN - X_ORIGIN;

    // A group's extras for one operand.
    private static final int REST = 0;
    private static final int EXPONENT = 1;
    private static final int EXTRAS = 2;

    /** Distances beyond two to this power, either way, are counted in the large or the small unit. */
    private static final int PLAIN_EXPONENT = 400;

    private static final int UNIT_EXPONENT = 600;

    private final Doubles x;
    private final @Nullable Doubles y;
    private final int stride;
    private final int operands;
    private double[] sums = DoubleArrays.EMPTY_ARRAY;
    private int[] extras = IntArrays.EMPTY_ARRAY;

    Moments(Doubles x, @Nullable Doubles y) {
        this.x = x;
        this.y = y;
        this.stride = y == null ? XX + 1 : XY + 1;
        this.operands = y == null ? 1 : 2;
    }

    @Override
    public int groupBytes() {
        return stride * Double.BYTES;
    }

    @Override
    public void grow(int groups) {
        sums = DoubleArrays.grow(sums, Math.multiplyExact(groups, stride));
        if (hasExtras()) {
            growExtras();
        }
    }

    private boolean hasExtras() {
        return extras.length > 0;
    }

    private void growExtras() {
        extras = IntArrays.ensureCapacity(extras, sums.length / stride * operands * EXTRAS);
    }

    private int extrasOf(int group, int operand) {
        return (group * operands + operand) * EXTRAS;
    }

    @Override
    public boolean dependsOnOrder() {
        return true;
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        double[] xs = x.read(batch);
        double[] ys = y == null ? xs : y.read(batch);
        if (!x.arePlain() || (y != null && !y.arePlain())) {
            growExtras();
        }
        int from = 0;
        for (int word = 0; word * Long.SIZE < batch.size(); word++) {
            for (long nulls = x.nullBits(word) | (y == null ? 0 : y.nullBits(word)); nulls != 0; nulls &= nulls - 1) {
                int gap = word * Long.SIZE + Long.numberOfTrailingZeros(nulls);
                add(xs, ys, groups, from, gap);
                from = gap + 1;
            }
        }
        add(xs, ys, groups, from, batch.size());
    }

    private void add(double[] xs, double[] ys, int @Nullable [] groups, int from, int to) {
        double[] all = sums;
        if (hasExtras()) {
            addAsGroups(groups, from, to);
        } else if (y == null) {
            for (int i = from; i < to; i++) {
                add(all, groups == null ? 0 : groups[i] * (XX + 1), xs[i]);
            }
        } else {
            for (int i = from; i < to; i++) {
                add(all, groups == null ? 0 : groups[i] * (XY + 1), xs[i], ys[i]);
            }
        }
    }

    /** Takes in each row as a group of one. */
    private void addAsGroups(int @Nullable [] groups, int from, int to) {
        Moments row = new Moments(x, y);
        row.grow(1);
        row.growExtras();
        for (int i = from; i < to; i++) {
            row.sums[COUNT] = 1;
            for (int operand = 0; operand < operands; operand++) {
                Doubles values = y == null || operand == 0 ? x : y;
                row.sums[X_ORIGIN + operand * TO_Y] = values.head(i);
                row.extras[extrasOf(0, operand) + REST] = (int) values.rest(i);
            }
            absorb(row, 0, groups == null ? 0 : groups[i]);
        }
    }

    private static void add(double[] all, int at, double x) {
        if (all[at + COUNT]++ == 0) {
            all[at + X_ORIGIN] = x;
        }
        double dx = x - all[at + X_ORIGIN];
        all[at + X] += dx;
        all[at + XX] += dx * dx;
    }

    private static void add(double[] all, int at, double x, double y) {
        if (all[at + COUNT]++ == 0) {
            all[at + X_ORIGIN] = x;
            all[at + Y_ORIGIN] = y;
        }
        double dx = x - all[at + X_ORIGIN];
        double dy = y - all[at + Y_ORIGIN];
        all[at + X] += dx;
        all[at + XX] += dx * dx;
        all[at + Y] += dy;
        all[at + YY] += dy * dy;
        all[at + XY] += dx * dy;
    }

    @Override
    public void absorb(Accumulator other, int[] groups, int count) {
        Moments twin = (Moments) other;
        if (hasExtras() || twin.hasExtras()) {
            growExtras();
            twin.growExtras();
        }
        for (int i = 0; i < count; i++) {
            int at = groups[i] * stride;
            if (twin.sums[at + COUNT] > 0) {
                absorb(twin, groups[i], groups[i]);
                Arrays.fill(twin.sums, at, at + stride, 0);
                if (hasExtras()) {
                    Arrays.fill(twin.extras, extrasOf(groups[i], 0), extrasOf(groups[i] + 1, 0), 0);
                }
            }
        }
    }

    /** Moves the sums of a twin's group to the origins here, and adds them. */
    private void absorb(Moments twin, int twinGroup, int group) {
        double[] theirs = twin.sums;
        int from = twinGroup * stride;
        int at = group * stride;
        if (sums[at + COUNT] == 0) {
            System.arraycopy(theirs, from, sums, at, stride);
            if (hasExtras()) {
                System.arraycopy(twin.extras, extrasOf(twinGroup, 0), extras, extrasOf(group, 0), operands * EXTRAS);
            }
            return;
        }
        double n = theirs[from + COUNT];
        double dx = align(twin, twinGroup, group, 0);
        double dy = y == null ? 0 : align(twin, twinGroup, group, 1);
        sums[at + COUNT] += n;
        sums[at + X] += theirs[from + X] + n * dx;
        sums[at + XX] += theirs[from + XX] + dx * (2 * theirs[from + X] + n * dx);
        if (y != null) {
            sums[at + Y] += theirs[from + Y] + n * dy;
            sums[at + YY] += theirs[from + YY] + dy * (2 * theirs[from + Y] + n * dy);
            sums[at + XY] += theirs[from + XY] + dx * theirs[from + Y] + dy * (theirs[from + X] + n * dx);
        }
    }

    /** Gives two groups one unit for an operand, and returns the distance to the twin's origin in that. */
    private double align(Moments twin, int twinGroup, int group, int operand) {
        double origin = sums[group * stride + X_ORIGIN + operand * TO_Y];
        double theirs = twin.sums[twinGroup * stride + X_ORIGIN + operand * TO_Y];
        if (!hasExtras()) {
            return theirs - origin;
        }
        double distance = (theirs - origin)
                + (twin.extras[extrasOf(twinGroup, operand) + REST] - extras[extrasOf(group, operand) + REST]);
        int size = Math.getExponent(distance);
        int unit = Math.max(
                Math.abs(size) <= PLAIN_EXPONENT ? 0 : Integer.signum(size) * UNIT_EXPONENT,
                Math.max(leastUnit(group, operand), twin.leastUnit(twinGroup, operand)));
        setUnit(group, operand, unit);
        twin.setUnit(twinGroup, operand, unit);
        return Double.isFinite(distance)
                ? Math.scalb(distance, -unit)
                : Math.scalb(theirs, -unit) - Math.scalb(origin, -unit);
    }

    private int unitOf(int group, int operand) {
        return hasExtras() ? extras[extrasOf(group, operand) + EXPONENT] : 0;
    }

    /** Any unit suits a group whose values are all the same. */
    private int leastUnit(int group, int operand) {
        return sums[group * stride + XX + operand * TO_Y] == 0 ? -UNIT_EXPONENT : unitOf(group, operand);
    }

    private void setUnit(int group, int operand, int unit) {
        int shift = unitOf(group, operand) - unit;
        if (shift != 0) {
            int at = group * stride + operand * TO_Y;
            sums[at + X] = Math.scalb(sums[at + X], shift);
            sums[at + XX] = Math.scalb(sums[at + XX], 2 * shift);
            if (y != null) {
                sums[group * stride + XY] = Math.scalb(sums[group * stride + XY], shift);
            }
            extras[extrasOf(group, operand) + EXPONENT] = unit;
        }
    }

    @Override
    public void finish(AggregateOperand aggregate, Found groups, AggregateCells out) {
        for (int i = 0; i < groups.size(); i++) {
            int at = groups.numbers()[i] * stride;
            double n = sums[at + COUNT];
            double xx = Math.max(0, centred(at, XX, X, X));
            double yy = y == null ? 1 : Math.max(0, centred(at, YY, Y, Y));
            if (n < 2 || (y != null && (xx == 0 || yy == 0))) {
                out.setNull(i);
            } else if (y == null) {
                out.setDouble(i, Math.scalb(Math.sqrt(xx / (n - 1)), unitOf(groups.numbers()[i], 0)) / x.unitsPerOne());
            } else {
                double r = centred(at, XY, X, Y) / Math.sqrt(xx) / Math.sqrt(yy);
                out.setDouble(i, Math.max(-1, Math.min(r, 1)));
            }
        }
    }

    /** Returns a sum of products as it would be with the means for origins. */
    private double centred(int at, int products, int first, int second) {
        return sums[at + products] - sums[at + first] * (sums[at + second] / sums[at + COUNT]);
    }
}
