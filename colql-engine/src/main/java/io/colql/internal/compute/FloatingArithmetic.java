package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.type.FloatCodec;
import java.util.List;

/** Arithmetic on doubles. A result that is not finite overflows, a zero divisor gives null, and no result is -0.0. */
final class FloatingArithmetic extends Formula {
    private final Operation operation;

    /** No divisor but zero is nearer to zero than this. */
    private final double leastDivisor;

    FloatingArithmetic(String table, String name, Operation operation, Operand left, Operand right) {
        super(
                table,
                name,
                operation == Operation.DIVIDED_BY ? ColumnType.FLOAT64.nullable() : ColumnType.FLOAT64,
                List.of(AsDouble.of(table, left), AsDouble.of(table, right)),
                List.of(operation));
        this.operation = operation;
        this.leastDivisor = Numbers.isFloating(right.type()) ? Double.MIN_VALUE : Numbers.toDouble(right.codec(), 1);
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return new Cells(evaluator.cellsOf(input(0)), evaluator.cellsOf(input(1)));
    }

    private static double of(long cell) {
        return FloatCodec.toDouble(cell);
    }

    private static long cellOf(double value) {
        return FloatCodec.toCell(value + 0.0);
    }

    private final class Cells extends BinaryCells {
        Cells(CellSource left, CellSource right) {
            super(codec(), left, right);
        }

        @Override
        boolean isDefined(long b) {
            return operation != Operation.DIVIDED_BY || of(b) != 0;
        }

        @Override
        boolean fits(long a, long b) {
            return Double.isFinite(of(apply(a, b)));
        }

        @Override
        long apply(long a, long b) {
            return cellOf(
                    switch (operation) {
                        case PLUS -> of(a) + of(b);
                        case MINUS -> of(a) - of(b);
                        case TIMES -> of(a) * of(b);
                        case DIVIDED_BY -> of(a) / of(b);
                    });
        }

        @Override
        Extent apply(Extent a, Extent b) {
            if (operation != Operation.DIVIDED_BY || of(b.min()) > 0 || of(b.max()) < 0) {
                return super.apply(a, b);
            }
            double most = Math.max(Math.abs(of(a.min())), Math.abs(of(a.max()))) / leastDivisor;
            return Double.isFinite(most)
                    ? a.union(b).orNull().between(cellOf(-most), cellOf(most))
                    : Extent.OVERFLOWING;
        }

        @Override
        void apply(long[] a, long[] b, int count, CellVector out) {
            long[] cells = out.cells();
            switch (operation) {
                case PLUS -> {
                    for (int i = 0; i < count; i++) {
                        cells[i] = cellOf(of(a[i]) + of(b[i]));
                    }
                }
                case MINUS -> {
                    for (int i = 0; i < count; i++) {
                        cells[i] = cellOf(of(a[i]) - of(b[i]));
                    }
                }
                case TIMES -> {
                    for (int i = 0; i < count; i++) {
                        cells[i] = cellOf(of(a[i]) * of(b[i]));
                    }
                }
                case DIVIDED_BY -> {
                    for (int i = 0; i < count; i++) {
                        cells[i] = cellOf(of(a[i]) / of(b[i]));
                        if (of(b[i]) == 0) {
                            out.setNull(i);
                        }
                    }
                }
            }
        }
    }
}
