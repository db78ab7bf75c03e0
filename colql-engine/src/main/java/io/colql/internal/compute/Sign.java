package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.FloatCodec;
import java.util.List;

/** A number without its sign, or with the other one. */
public record Sign(boolean drops) implements Call {
    @Override
    public String function() {
        return drops ? "abs" : "negate";
    }

    @Override
    public Operand on(String table, String name, List<Operand> inputs) {
        Numbers.check(inputs.get(0), function());
        ColumnType type = Numbers.resultOf(inputs.get(0).type());
        return new Formula(table, name, type, List.of(Widened.of(table, inputs.get(0), type)), List.of(this)) {
            @Override
            public CellSource open(Evaluator evaluator) {
                return new Cells((CellCodec) codec(), evaluator.cellsOf(input(0)), drops);
            }
        };
    }

    private static final class Cells extends UnaryCells {
        private final CellCodec range;
        private final boolean floating;
        private final boolean drops;

        Cells(CellCodec codec, CellSource input, boolean drops) {
            super(codec, input);
            this.range = codec;
            this.floating = codec instanceof FloatCodec;
            this.drops = drops;
        }

        @Override
        boolean fits(long cell) {
            return cell != Long.MIN_VALUE && range.isValid(cell);
        }

        /** A double's cell is the complement of its negative's. No result is -0.0. */
        @Override
        long apply(long cell) {
            long flip = drops ? cell >> 63 : -1;
            return floating ? input.keyOf(cell ^ flip) : (cell ^ flip) - flip;
        }

        @Override
        Extent apply(Extent cells) {
            if (!fits(cells.min()) || !fits(cells.max())) {
                return Extent.OVERFLOWING;
            }
            long a = apply(cells.min());
            long b = apply(cells.max());
            boolean spansZero = drops && cells.min() < 0 && cells.max() >= 0;
            return cells.between(spansZero ? 0 : Math.min(a, b), Math.max(a, b));
        }

        @Override
        void applyInPlace(CellVector vector, int count) {
            long[] cells = vector.cells();
            for (int i = 0; i < count; i++) {
                cells[i] = apply(cells[i]);
            }
        }
    }
}
