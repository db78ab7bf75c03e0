package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.Codec;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * How one operand compares with another in the same row: -1, 0 or 1. Any comparison of the two is a test of this, so
 * it shares the kernels of a comparison with a value. Plans call it by the left one's name.
 */
public final class Ordering extends Formula {
    private Ordering(String table, Operand left, Operand right) {
        super(table, left.name(), ColumnType.INT8, List.of(left, right), List.of());
    }

    /** Returns the ordering, or fails with {@code TYPE_MISMATCH} if the two hold different kinds of value. */
    public static Ordering of(String table, Operand left, Operand right) {
        if (!areComparable(left.type(), right.type())) {
            String detail = "expected a value of its own kind to compare " + left.type() + " with, but " + right.name()
                    + " is " + right.type();
            throw left.codec().failure(ErrorCode.TYPE_MISMATCH, detail);
        }
        if (!left.type().values().equals(right.type().values())) {
            return new Ordering(
                    table, Widened.of(table, left, ColumnType.STRING), Widened.of(table, right, ColumnType.STRING));
        }
        return Numbers.isFloating(left.type()) || Numbers.isFloating(right.type())
                ? new Ordering(table, AsDouble.of(table, left), AsDouble.of(table, right))
                : new Ordering(table, left, right);
    }

    /** Returns whether both types are numbers, both text, both instants, or of one other kind that has an order. */
    public static boolean areComparable(ColumnType a, ColumnType b) {
        return a.elementType() == null && familyOf(a) == familyOf(b);
    }

    private static ColumnType.Kind familyOf(ColumnType type) {
        return switch (type.kind()) {
            case DICTIONARY -> ColumnType.Kind.STRING;
            case OFFSET_DATETIME -> ColumnType.Kind.TIMESTAMP;
            default -> Numbers.isNumber(type) ? ColumnType.Kind.DECIMAL : type.kind();
        };
    }

    @Override
    public void addComputed(Set<String> names) {
        inputs().forEach(input -> input.addComputed(names));
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        CellSource left = evaluator.cellsOf(input(0));
        CellSource right = evaluator.cellsOf(input(1));
        if (left.isInterned()) {
            return new OfBytes(codec(), left, right);
        }
        ColumnType a = input(0).type();
        ColumnType b = input(1).type();
        int scale = Math.max(a.scale(), b.scale());
        return new OfCells(
                codec(), left, Numbers.powerOfTen(scale - a.scale()), right, Numbers.powerOfTen(scale - b.scale()));
    }

    private abstract static class Signs extends BinaryCells {
        Signs(Codec codec, CellSource left, CellSource right) {
            super(codec, left, right);
        }

        @Override
        final boolean fits(long a, long b) {
            return true;
        }

        @Override
        Extent apply(Extent a, Extent b) {
            return a.union(b).between(-1, 1);
        }

        @Override
        public final boolean canOverflow() {
            return left.canOverflow() || right.canOverflow();
        }
    }

    /** Compares cells, each times a factor that brings it to their common scale. */
    private static final class OfCells extends Signs {
        private final long leftFactor;
        private final long rightFactor;

        OfCells(Codec codec, CellSource left, long leftFactor, CellSource right, long rightFactor) {
            super(codec, left, right);
            this.leftFactor = leftFactor;
            this.rightFactor = rightFactor;
        }

        @Override
        long apply(long a, long b) {
            long x = left.keyOf(a);
            long y = right.keyOf(b);
            int high = Long.compare(Math.multiplyHigh(x, leftFactor), Math.multiplyHigh(y, rightFactor));
            return high != 0 ? high : Long.compareUnsigned(x * leftFactor, y * rightFactor);
        }

        @Override
        Extent apply(Extent a, Extent b) {
            return a.union(b).between(apply(a.min(), b.max()), apply(a.max(), b.min()));
        }

        @Override
        void apply(long[] a, long[] b, int count, CellVector out) {
            long[] signs = out.cells();
            if (leftFactor == rightFactor) {
                for (int i = 0; i < count; i++) {
                    signs[i] = Numbers.isBelow(b[i], a[i]) - Numbers.isBelow(a[i], b[i]);
                }
                // The cells of 0.0 and -0.0 differ, and their keys do not.
                for (int i = 0, end = left.encoding() == Encoding.FLOATING ? count : 0; i < end; i++) {
                    if ((((a[i] + 1) | (b[i] + 1)) >>> 1) == 0) {
                        signs[i] = 0;
                    }
                }
            } else {
                for (int i = 0; i < count; i++) {
                    signs[i] = apply(a[i], b[i]);
                }
            }
        }
    }

    private static final class OfBytes extends Signs {
        private final ValuePool.BytesFunction againstRight;

        OfBytes(Codec codec, CellSource left, CellSource right) {
            super(codec, left, right);
            this.againstRight = (a, from, to, code) -> right.pool()
                    .apply(code, (b, start, end, unused) -> Arrays.compareUnsigned(a, from, to, b, start, end), 0);
        }

        @Override
        long apply(long a, long b) {
            return Long.signum(left.pool().apply((int) a, againstRight, (int) b));
        }

        @Override
        void apply(long[] a, long[] b, int count, CellVector out) {
            for (int i = 0; i < count; i++) {
                out.cells()[i] = out.isNull(i) ? 0 : apply(a[i], b[i]);
            }
        }

        @Override
        public long cell(int row) {
            return isNull(row) ? 0 : super.cell(row);
        }
    }
}
