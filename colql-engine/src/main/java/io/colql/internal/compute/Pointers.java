package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.type.Codec;

/** Row ids of another store, from an array that has one for each row here. */
public final class Pointers extends ComputedCells {
    private static final Codec IDS = Operand.codecOf(ColumnType.INT32, null, null);

    private final int[] ids;

    /** Takes over the array. */
    public Pointers(int[] ids) {
        super(IDS, null);
        this.ids = ids;
    }

    @Override
    protected void read(Frame frame, CellVector out) {
        readCells(frame.rows(), frame.size(), out.cells());
    }

    @Override
    public void readCells(int[] rows, int count, long[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = ids[rows[i]];
        }
    }

    @Override
    public Extent extent(int page) {
        return Extent.NONE.between(0, Integer.MAX_VALUE);
    }

    @Override
    public boolean isNull(int row) {
        return false;
    }

    @Override
    public long cell(int row) {
        return ids[row];
    }
}
