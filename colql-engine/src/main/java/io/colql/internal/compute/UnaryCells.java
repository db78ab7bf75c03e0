package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A function of one source's cells. Null gives null. */
abstract class UnaryCells extends ComputedCells {
    final CellSource input;

    UnaryCells(Codec codec, CellSource input) {
        this(codec, null, input);
    }

    UnaryCells(Codec codec, @Nullable ValuePool pool, CellSource input) {
        super(codec, pool);
        this.input = input;
    }

    /** Returns whether a cell has a result that fits. */
    abstract boolean fits(long cell);

    abstract long apply(long cell);

    /** The kernel: replaces each cell of a vector with its result. Those that are not null all fit. */
    abstract void applyInPlace(CellVector vector, int count);

    /** Returns the extent of the results, for one that has cells. This one suits a function that never falls. */
    Extent apply(Extent cells) {
        return fits(cells.min()) && fits(cells.max())
                ? cells.between(apply(cells.min()), apply(cells.max()))
                : Extent.OVERFLOWING;
    }

    @Override
    public final Extent extent(int page) {
        Extent cells = input.extent(page);
        return cells.isEmpty() ? cells : apply(cells);
    }

    @Override
    protected final void read(Frame frame, CellVector out) {
        Extent extent = frame.extentOf(this);
        if (extent.isOneValue()) {
            Arrays.fill(out.cells(), 0, frame.size(), extent.min());
            return;
        }
        CellVector cells = frame.read(input);
        out.inherit(cells);
        if (extent.mayOverflow()) {
            for (int i = 0; i < frame.size(); i++) {
                if (!out.isNull(i) && !fits(cells.cells()[i])) {
                    out.setNull(i);
                    out.noteOverflow();
                }
            }
        }
        System.arraycopy(cells.cells(), 0, out.cells(), 0, frame.size());
        applyInPlace(out, frame.size());
    }

    @Override
    public final boolean isNull(int row) {
        return input.isNull(row) || !fits(input.cell(row));
    }

    @Override
    public final long cell(int row) {
        long cell = input.cell(row);
        return fits(cell) ? apply(cell) : 0;
    }

    @Override
    public boolean canOverflow() {
        return true;
    }

    @Override
    public final boolean overflows(int row) {
        return input.overflows(row) || (!input.isNull(row) && !fits(input.cell(row)));
    }
}
