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
import org.jspecify.annotations.Nullable;

/** One number for every row. */
public final class FixedNumber extends Formula {
    private final long cell;

    /** Takes a {@linkplain Numbers#widen widened} number. */
    public FixedNumber(@Nullable String table, String name, Number value) {
        super(table, name, typeOf(value), List.of(), List.of(value));
        this.cell = ((CellCodec) codec()).encode(value);
    }

    private static ColumnType typeOf(Number value) {
        if (value instanceof BigDecimal decimal) {
            return ColumnType.decimal(Math.max(0, Math.min(decimal.scale(), Numbers.MOST_DIGITS)));
        }
        return value instanceof Long ? ColumnType.INT64 : ColumnType.FLOAT64;
    }

    /** Returns this exact number with more digits after the point, if it fits with them, and otherwise as it is. */
    FixedNumber withScale(int scale) {
        BigDecimal scaled = BigDecimal.valueOf(cell, type().scale()).setScale(scale);
        return scale > type().scale() && scaled.precision() <= Numbers.MOST_DIGITS
                ? new FixedNumber(null, name(), scaled)
                : this;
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
