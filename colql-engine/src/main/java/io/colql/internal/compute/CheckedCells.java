package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;

/** A function that tells whether its result fits by working it out. */
abstract class CheckedCells extends StrictCells {
    /** What {@link #apply} gives for a result that does not fit. It is no cell of these functions' types. */
    static final long TOO_LARGE = Long.MIN_VALUE;

    private final LastRow byRow = new LastRow(row -> {
        long[][] cells = readInputs(row);
        return cells == null ? TOO_LARGE : apply(cells, 0);
    });

    CheckedCells(Codec codec, CellSource[] inputs) {
        super(codec, null, inputs);
    }

    /** Returns the result for one position of the inputs' cells. */
    abstract long apply(long[][] cells, int position);

    /** Returns the least and the greatest result for inputs that have cells, either of which may be too large. */
    abstract long[] bounds(Extent[] cells);

    /** Returns the bounds of a function of two inputs that strays no further than a slack from its corners. */
    final long[] corners(Extent[] cells, long slack) {
        Extent a = cells[0];
        Extent b = cells[1];
        long[][] corners = {{a.min(), a.min(), a.max(), a.max()}, {b.min(), b.max(), b.min(), b.max()}};
        LongSummaryStatistics results =
                IntStream.range(0, 4).mapToLong(i -> apply(corners, i)).summaryStatistics();
        boolean fits = results.getMin() > TOO_LARGE + slack && results.getMax() <= Long.MAX_VALUE - slack;
        return new long[] {fits ? results.getMin() - slack : TOO_LARGE, results.getMax() + slack};
    }

    private boolean fits(long result) {
        return result != TOO_LARGE && ((CellCodec) codec).isValid(result);
    }

    @Override
    public final Extent extent(int page) {
        Extent[] cells = new Extent[inputs.length];
        Extent all = Extent.NONE;
        boolean anyEmpty = false;
        for (int i = 0; i < cells.length; i++) {
            cells[i] = inputs[i].extent(page);
            all = all.union(cells[i]);
            anyEmpty |= cells[i].isEmpty();
        }
        if (anyEmpty) {
            return all.between(Long.MAX_VALUE, Long.MIN_VALUE);
        }
        long[] bounds = bounds(cells);
        return fits(bounds[0]) && fits(bounds[1]) ? all.between(bounds[0], bounds[1]) : Extent.OVERFLOWING;
    }

    @Override
    protected final void read(Frame frame, CellVector out) {
        long[][] cells = readInputs(frame, out);
        long[] results = out.cells();
        for (int i = 0; i < frame.size(); i++) {
            results[i] = out.isNull(i) ? 0 : apply(cells, i);
        }
        if (frame.extentOf(this).mayOverflow()) {
            for (int i = 0; i < frame.size(); i++) {
                if (!fits(results[i])) {
                    out.setNull(i);
                    out.noteOverflow();
                }
            }
        }
    }

    @Override
    public final boolean isNull(int row) {
        return !fits(byRow.get(row));
    }

    @Override
    public final long cell(int row) {
        long result = byRow.get(row);
        return result == TOO_LARGE ? 0 : result;
    }

    @Override
    public final boolean canOverflow() {
        return true;
    }

    @Override
    public final boolean overflows(int row) {
        long[][] cells = readInputs(row);
        return super.overflows(row) || (cells != null && !fits(apply(cells, 0)));
    }
}
