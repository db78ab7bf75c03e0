package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sums behind a standard deviation or, of two operands, a correlation. Values are summed as distances from their
 * group's first, so those that lie close together but far from zero lose no precision.
 */
final class Moments implements Measurer {
    // A group's sums lie side by side.
    private static final int COUNT = 0;
    private static final int X_ORIGIN = 1;
    private static final int X = 2;
    private static final int XX = 3;
    private static final int Y_ORIGIN = 4;
    private static final int Y = 5;
    private static final int YY = 6;
    private static final int XY = 7;

    private final Doubles x;
    private final @Nullable Doubles y;
    private final int stride;
    private double[] sums = DoubleArrays.EMPTY_ARRAY;

    Moments(Doubles x, @Nullable Doubles y) {
        this.x = x;
        this.y = y;
        this.stride = y == null ? XX + 1 : XY + 1;
    }

    @Override
    public void grow(int groups) {
        sums = DoubleArrays.grow(sums, Math.multiplyExact(groups, stride));
    }

    @Override
    public boolean dependsOnOrder() {
        return true;
    }

    @Override
    public void add(Batch batch, int @Nullable [] groups) {
        double[] xs = x.read(batch);
        double[] ys = y == null ? xs : y.read(batch);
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
        if (y == null) {
            for (int i = from; i < to; i++) {
                add(all, groups == null ? 0 : groups[i] * (XX + 1), xs[i]);
            }
        } else {
            for (int i = from; i < to; i++) {
                add(all, groups == null ? 0 : groups[i] * (XY + 1), xs[i], ys[i]);
            }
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
    public void absorb(Accumulator twin, int[] groups, int count) {
        double[] theirs = ((Moments) twin).sums;
        for (int i = 0; i < count; i++) {
            int at = groups[i] * stride;
            if (theirs[at + COUNT] > 0) {
                absorb(theirs, at);
                Arrays.fill(theirs, at, at + stride, 0);
            }
        }
    }

    /** Moves the other sums to the origins here, and adds them. */
    private void absorb(double[] theirs, int at) {
        if (sums[at + COUNT] == 0) {
            System.arraycopy(theirs, at, sums, at, stride);
            return;
        }
        double n = theirs[at + COUNT];
        double dx = theirs[at + X_ORIGIN] - sums[at + X_ORIGIN];
        sums[at + COUNT] += n;
        sums[at + X] += theirs[at + X] + n * dx;
        sums[at + XX] += theirs[at + XX] + dx * (2 * theirs[at + X] + n * dx);
        if (y != null) {
            double dy = theirs[at + Y_ORIGIN] - sums[at + Y_ORIGIN];
            sums[at + Y] += theirs[at + Y] + n * dy;
            sums[at + YY] += theirs[at + YY] + dy * (2 * theirs[at + Y] + n * dy);
            sums[at + XY] += theirs[at + XY] + dx * theirs[at + Y] + dy * (theirs[at + X] + n * dx);
        }
    }

    @Override
    public void finish(Measure measure, Found groups, Figure out) {
        for (int i = 0; i < groups.size(); i++) {
            int at = groups.numbers()[i] * stride;
            double n = sums[at + COUNT];
            double xx = Math.max(0, centred(at, XX, X, X));
            double yy = y == null ? 1 : Math.max(0, centred(at, YY, Y, Y));
            if (n < 2 || (y != null && (xx == 0 || yy == 0))) {
                out.setNull(i);
            } else if (!Double.isFinite(sums[at + XX] + xx) || !Double.isFinite(y == null ? 0 : sums[at + YY] + yy)) {
                out.setDouble(i, Double.POSITIVE_INFINITY);
            } else if (y == null) {
                out.setDouble(i, Math.sqrt(xx / (n - 1)));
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
