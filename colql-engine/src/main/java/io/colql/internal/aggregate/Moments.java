package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.type.FloatCodec;
import it.unimi.dsi.fastutil.doubles.DoubleArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sums behind a standard deviation or, of two operands, a correlation. Values are summed as distances from their
 * group's first, so those that lie close together but far from zero lose no precision.
 */
final class Moments implements Accumulator {
    // A group's sums lie side by side.
    private static final int COUNT = 0;
    private static final int X_ORIGIN = 1;
    private static final int X = 2;
    private static final int XX = 3;
    private static final int Y_ORIGIN = 4;
    private static final int Y = 5;
    private static final int YY = 6;
    private static final int XY = 7;

    private final CellSource x;
    private final @Nullable CellSource y;
    private final int stride;
    private double[] sums = DoubleArrays.EMPTY_ARRAY;

    /** Takes sources of doubles. */
    Moments(CellSource x, @Nullable CellSource y) {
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
        CellVector xs = batch.read(x);
        CellVector ys = y == null ? xs : batch.read(y);
        long[] xCells = xs.cells();
        long[] yCells = ys.cells();
        double[] all = sums;
        for (int word = 0; word < xs.nullWords(); word++) {
            for (long rest = xs.valueBits(word) & ys.valueBits(word); rest != 0; rest &= rest - 1) {
                int i = word * Long.SIZE + Long.numberOfTrailingZeros(rest);
                int group = groups == null ? 0 : groups[i];
                if (y == null) {
                    add(all, group * (XX + 1), FloatCodec.toDouble(xCells[i]));
                } else {
                    add(all, group * (XY + 1), FloatCodec.toDouble(xCells[i]), FloatCodec.toDouble(yCells[i]));
                }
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
    public void absorb(Accumulator twin, int[] from, int[] to, int count) {
        double[] theirs = ((Moments) twin).sums;
        for (int i = 0; i < count; i++) {
            int source = from[i] * stride;
            if (theirs[source + COUNT] > 0) {
                absorb(theirs, source, to[i] * stride);
                Arrays.fill(theirs, source, source + stride, 0);
            }
        }
    }

    /** Moves the other sums to the origins here, and adds them. */
    private void absorb(double[] theirs, int from, int to) {
        if (sums[to + COUNT] == 0) {
            System.arraycopy(theirs, from, sums, to, stride);
            return;
        }
        double n = theirs[from + COUNT];
        double dx = theirs[from + X_ORIGIN] - sums[to + X_ORIGIN];
        sums[to + COUNT] += n;
        sums[to + X] += theirs[from + X] + n * dx;
        sums[to + XX] += theirs[from + XX] + dx * (2 * theirs[from + X] + n * dx);
        if (y != null) {
            double dy = theirs[from + Y_ORIGIN] - sums[to + Y_ORIGIN];
            sums[to + Y] += theirs[from + Y] + n * dy;
            sums[to + YY] += theirs[from + YY] + dy * (2 * theirs[from + Y] + n * dy);
            sums[to + XY] += theirs[from + XY] + dx * theirs[from + Y] + dy * (theirs[from + X] + n * dx);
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
