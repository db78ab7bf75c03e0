package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.type.FloatCodec;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** A double or a float rounded as the decimal that it prints as, with halves away from zero. So 1.005 gives 1.01. */
public final class RoundedDouble extends Formula {
    // Below so many steps, the half between two steps has few enough digits to print as itself.
    private static final double DOUBLE_STEPS = 1e14;
    private static final double FLOAT_STEPS = 1e5;

    private final int scale;

    public RoundedDouble(String table, String name, Operand input, int scale) {
        super(table, name, ColumnType.FLOAT64, List.of(AsDouble.of(table, input)), List.of(scale));
        this.scale = scale;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        boolean ofFloats = input(0) instanceof AsDouble;
        double power = (double) Numbers.powerOfTen(Math.abs(scale));
        return new UnaryCells(codec(), evaluator.cellsOf(input(0))) {
            @Override
            boolean fits(long cell) {
                return Double.isFinite(FloatCodec.toDouble(cell));
            }

            @Override
            long apply(long cell) {
                double value = FloatCodec.toDouble(cell);
                return FloatCodec.toCell(Math.copySign(round(Math.abs(value)), value) + 0.0);
            }

            private double round(double size) {
                double steps = Math.floor(scale < 0 ? size / power : size * power);
                if (steps < (ofFloats ? FLOAT_STEPS : DOUBLE_STEPS)) {
                    double half = ofFloats ? (float) valueOf(steps + 0.5) : valueOf(steps + 0.5);
                    // One step more unless it is below the half. It uses the sign bit, as a branch would be
                    // unpredictable.
                    return valueOf(steps + (double) (1 + (Double.doubleToRawLongBits(size - half) >> 63)));
                }
                if (!Double.isFinite(size)) {
                    return size;
                }
                return new BigDecimal(ofFloats ? Float.toString((float) size) : Double.toString(size))
                        .setScale(scale, RoundingMode.HALF_UP)
                        .doubleValue();
            }

            private double valueOf(double steps) {
                return scale < 0 ? steps * power : steps / power;
            }

            @Override
            void applyInPlace(CellVector vector, int count) {
                long[] cells = vector.cells();
                for (int i = 0; i < count; i++) {
                    cells[i] = vector.isNull(i) ? 0 : apply(cells[i]);
                }
            }
        };
    }
}
