package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.type.CellCodec;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;

/** One number for every row. */
public final class FixedNumber extends Formula {
    private final long cell;

    /** Takes a {@linkplain Numbers#widen widened} number. */
    public FixedNumber(String table, String name, Number value) {
        super(table, name, typeOf(value), List.of(), List.of(value));
        this.cell = ((CellCodec) codec()).encode(value);
    }

    private static ColumnType typeOf(Number value) {
        if (value instanceof BigDecimal decimal) {
            return ColumnType.decimal(Math.max(0, Math.min(decimal.scale(), Numbers.MOST_DIGITS)));
        }
        return value instanceof Long ? ColumnType.INT64 : ColumnType.FLOAT64;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return new ComputedCells(codec(), null) {
            @Override
            protected void read(Frame frame, CellVector out) {
                Arrays.fill(out.cells(), 0, frame.size(), cell);
            }

            @Override
            public Extent extent(int page) {
                return Extent.NONE.between(cell, cell);
            }

            @Override
            public boolean isNull(int row) {
                return false;
            }

            @Override
            public long cell(int row) {
                return cell;
            }
        };
    }
}
