package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.type.Codec;
import io.colql.internal.type.FloatCodec;
import java.util.List;
import java.util.Set;

/** A number of another type as a double. */
public final class AsDouble extends Formula {
    private AsDouble(String table, Operand input) {
        super(table, input.name(), ColumnType.FLOAT64, List.of(input), List.of());
    }

    public static Operand of(String table, Operand number) {
        return number.type().kind() == ColumnType.Kind.FLOAT64 ? number : new AsDouble(table, number);
    }

    @Override
    public void addComputed(Set<String> names) {
        input(0).addComputed(names);
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        Codec from = input(0).codec();
        return new UnaryCells(codec(), evaluator.cellsOf(input(0))) {
            @Override
            boolean fits(long cell) {
                return true;
            }

            @Override
            long apply(long cell) {
                return FloatCodec.toCell(Numbers.toDouble(from, cell));
            }

            @Override
            Extent apply(Extent cells) {
                // Bounds that rule nothing out are no floats.
                boolean known = !(from instanceof FloatCodec floats)
                        || (floats.isValid(cells.min()) && floats.isValid(cells.max()));
                return known ? super.apply(cells) : cells.between(Long.MIN_VALUE, Long.MAX_VALUE);
            }

            @Override
            void applyInPlace(CellVector vector, int count) {
                long[] cells = vector.cells();
                if (from instanceof FloatCodec || from.type().scale() > 0) {
                    for (int i = 0; i < count; i++) {
                        cells[i] = apply(cells[i]);
                    }
                } else {
                    for (int i = 0; i < count; i++) {
                        cells[i] = FloatCodec.toCell((double) cells[i]);
                    }
                }
            }

            @Override
            public boolean canOverflow() {
                return input.canOverflow();
            }
        };
    }
}
