package io.colql.internal.compute;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.type.CellCodec;
import java.util.List;

/** A sum, difference or product of whole numbers or decimals. */
final class ExactArithmetic extends Formula {
    private final Operation operation;

    ExactArithmetic(String table, String name, Operation operation, Operand left, Operand right) {
        super(
                table,
                name,
                typeOf(table, name, operation, left.type(), right.type()),
                List.of(left, right),
                List.of(operation));
        this.operation = operation;
    }

    private static ColumnType typeOf(String table, String name, Operation operation, ColumnType a, ColumnType b) {
        int scale = operation == Operation.TIMES ? a.scale() + b.scale() : Math.max(a.scale(), b.scale());
        if (scale > Numbers.MOST_DIGITS) {
            String detail = "expected a product with at most " + Numbers.MOST_DIGITS + " digits after the point, got "
                    + scale + "; multiply by 1.0 first to compute with doubles";
            throw new ColqlException(ErrorCode.OVERFLOW, table, name, detail, null);
        }
        return Numbers.isDecimal(a) || Numbers.isDecimal(b) ? ColumnType.decimal(scale) : ColumnType.INT64;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        if (operation == Operation.TIMES) {
            return new Product((CellCodec) codec(), evaluator.cellsOf(input(0)), evaluator.cellsOf(input(1)));
        }
        Operand left = rescaled(input(0));
        Operand right = rescaled(input(1));
        return new Sum(
                (CellCodec) codec(),
                evaluator.cellsOf(left),
                factorOf(left),
                evaluator.cellsOf(right),
                factorOf(right),
                operation == Operation.MINUS);
    }

    /** Brings a number to the scale of the result once, and not for each row. */
    private Operand rescaled(Operand input) {
        return input instanceof FixedValue number ? number.withScale(type().scale()) : input;
    }

    /** Returns what brings an input's cells to the scale of the result. */
    private long factorOf(Operand input) {
        return Numbers.powerOfTen(type().scale() - input.type().scale());
    }

    private static final class Product extends BinaryCells {
        private final CellCodec range;

        Product(CellCodec codec, CellSource left, CellSource right) {
            super(codec, left, right);
            this.range = codec;
        }

        @Override
        boolean fits(long a, long b) {
            return Numbers.productFits(a, b) && range.isValid(a * b);
        }

        @Override
        long apply(long a, long b) {
            return a * b;
        }

        @Override
        void apply(long[] a, long[] b, int count, CellVector out) {
            long[] cells = out.cells();
            for (int i = 0; i < count; i++) {
                cells[i] = a[i] * b[i];
            }
        }
    }

    /** Adds two sources, each times a factor. */
    static final class Sum extends BinaryCells {
        private final CellCodec range;
        private final long leftFactor;

        /** Negative for a difference. */
        private final long rightFactor;

        Sum(CellCodec codec, CellSource left, long leftFactor, CellSource right, long rightFactor, boolean subtracts) {
            super(codec, left, right);
            this.range = codec;
            this.leftFactor = leftFactor;
            this.rightFactor = subtracts ? -rightFactor : rightFactor;
        }

        /** Adds in 128 bits, since a part may be too large where the result is not. */
        @Override
        boolean fits(long a, long b) {
            long sum = apply(a, b);
            long carry = Long.compareUnsigned(sum, a * leftFactor) < 0 ? 1 : 0;
            long high = Math.multiplyHigh(a, leftFactor) + Math.multiplyHigh(b, rightFactor) + carry;
            return high == sum >> 63 && range.isValid(sum);
        }

        @Override
        long apply(long a, long b) {
            return a * leftFactor + b * rightFactor;
        }

        @Override
        void apply(long[] a, long[] b, int count, CellVector out) {
            long[] cells = out.cells();
            for (int i = 0; i < count; i++) {
                cells[i] = a[i] * leftFactor + b[i] * rightFactor;
            }
        }
    }
}
