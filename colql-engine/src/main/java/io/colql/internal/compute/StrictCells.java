package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A function of several sources' cells that is null where any of them is. */
abstract class StrictCells extends ComputedCells {
    final CellSource[] inputs;

    StrictCells(Codec codec, @Nullable ValuePool pool, CellSource[] inputs) {
        super(codec, pool);
        this.inputs = inputs;
    }

    /** Returns the inputs' cells, and passes their nulls and overflows on. */
    final long[][] readInputs(Frame frame, CellVector out) {
        long[][] cells = new long[inputs.length][];
        for (int i = 0; i < inputs.length; i++) {
            CellVector vector = frame.read(inputs[i]);
            out.inherit(vector);
            cells[i] = vector.cells();
        }
        return cells;
    }

    /** Returns the inputs' cells in one row, as those of a vector of one; or null if one has none. */
    final long @Nullable [][] readInputs(int row) {
        long[][] cells = new long[inputs.length][1];
        for (int i = 0; i < inputs.length; i++) {
            if (inputs[i].isNull(row)) {
                return null;
            }
            cells[i][0] = inputs[i].cell(row);
        }
        return cells;
    }

    /** Returns the extent of results between two bounds, with the inputs' nulls and overflows. */
    final Extent between(int page, long min, long max) {
        Extent all = Extent.NONE;
        for (CellSource input : inputs) {
            all = all.union(input.extent(page));
        }
        return all.between(min, max);
    }

    @Override
    public boolean isNull(int row) {
        for (CellSource input : inputs) {
            if (input.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean canOverflow() {
        return Arrays.stream(inputs).anyMatch(CellSource::canOverflow);
    }

    @Override
    public boolean overflows(int row) {
        return Arrays.stream(inputs).anyMatch(input -> input.overflows(row));
    }
}
