package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.type.Codec;

/** A function of two sources' cells. It is null where either is. */
abstract class BinaryCells extends ComputedCells {
    final CellSource left;
    final CellSource right;

    BinaryCells(Codec codec, CellSource left, CellSource right) {
        super(codec, null);
        this.left = left;
        this.right = right;
    }

    /** Returns whether there is a result for a right cell. If not, it is null. */
    boolean isDefined(long b) {
        return true;
    }

    abstract boolean fits(long a, long b);

    abstract long apply(long a, long b);

    /** The kernel. It may be given anything for a row that is null or does not fit. */
    abstract void apply(long[] a, long[] b, int count, CellVector out);

    /** Returns the extent of the results. This one suits a function that has its extremes at the corners. */
    Extent apply(Extent a, Extent b) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int corner = 0; corner < 4; corner++) {
            long x = corner < 2 ? a.min() : a.max();
            long y = corner % 2 == 0 ? b.min() : b.max();
            if (!fits(x, y)) {
                return Extent.OVERFLOWING;
            }
            min = Math.min(min, apply(x, y));
            max = Math.max(max, apply(x, y));
        }
        return a.union(b).between(min, max);
    }

    @Override
    public final Extent extent(int page) {
        Extent a = left.extent(page);
        Extent b = right.extent(page);
        return a.isEmpty() || b.isEmpty() ? a.union(b).between(Long.MAX_VALUE, Long.MIN_VALUE) : apply(a, b);
    }

    @Override
    protected final void read(Frame frame, CellVector out) {
        CellVector a = frame.read(left);
        CellVector b = frame.read(right);
        out.inherit(a);
        out.inherit(b);
        apply(a.cells(), b.cells(), frame.size(), out);
        // The bounds of a page mostly show that no row needs a check.
        if (canOverflow() && frame.extentOf(this).mayOverflow()) {
            for (int i = 0; i < frame.size(); i++) {
                if (!out.isNull(i) && !fits(a.cells()[i], b.cells()[i])) {
                    out.setNull(i);
                    out.noteOverflow();
                }
            }
        }
    }

    private boolean lacksInput(int row) {
        return left.isNull(row) || right.isNull(row) || !isDefined(right.cell(row));
    }

    @Override
    public final boolean isNull(int row) {
        return lacksInput(row) || !fits(left.cell(row), right.cell(row));
    }

    @Override
    public long cell(int row) {
        return apply(left.cell(row), right.cell(row));
    }

    /** A time that is moved keeps its offset. */
    @Override
    public long detail(int row) {
        return left.detail(row);
    }

    @Override
    public boolean canOverflow() {
        return true;
    }

    @Override
    public final boolean overflows(int row) {
        return left.overflows(row)
                || right.overflows(row)
                || (!lacksInput(row) && !fits(left.cell(row), right.cell(row)));
    }
}
