package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A value as one of a wider type: a number or a time with more digits, or a closed set's name as open text. */
final class Widened extends Formula {
    private Widened(String table, String name, Operand input, ColumnType type) {
        super(table, name, type, List.of(input), List.of(type));
    }

    /** Returns an exact number as the result of a function that has nothing to do but add digits. */
    static Operand named(String table, String name, Operand input, ColumnType type) {
        return new Widened(table, name, input, type);
    }

    static Operand of(String table, Operand input, ColumnType type) {
        if (input.type().nullable().equals(type.nullable())) {
            return input;
        }
        return Numbers.isFloating(type) ? AsDouble.of(table, input) : new Widened(table, input.name(), input, type);
    }

    /** Returns text as a string, or refuses a use that needs text. */
    static Operand text(String table, Operand input, String use) {
        if (input.type().kind() != ColumnType.Kind.STRING && input.type().kind() != ColumnType.Kind.DICTIONARY) {
            throw input.codec().unsupported(use, "text");
        }
        return of(table, input, ColumnType.STRING);
    }

    @Override
    public void addComputed(Set<String> names) {
        input(0).addComputed(names);
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        ColumnType from = input(0).type();
        CellSource source = evaluator.cellsOf(input(0));
        long factor = Numbers.powerOfTen(type().scale() - from.scale());
        if (!(codec() instanceof CellCodec range)) {
            List<byte[]> names = from.values().stream()
                    .map(name -> name.getBytes(StandardCharsets.UTF_8))
                    .toList();
            return new Scaled(codec(), GrowingPool.of(names), source, 1, cell -> true);
        }
        return factor == 1 && Numbers.isDecimal(type()) == Numbers.isDecimal(from)
                ? source
                : new Scaled(range, null, source, factor, range::isValid);
    }

    private static final class Scaled extends UnaryCells {
        private final long factor;
        private final LongPredicate isValid;

        Scaled(Codec codec, @Nullable ValuePool pool, CellSource input, long factor, LongPredicate isValid) {
            super(codec, pool, input);
            this.factor = factor;
            this.isValid = isValid;
        }

        @Override
        boolean fits(long cell) {
            return Numbers.productFits(cell, factor) && isValid.test(cell * factor);
        }

        @Override
        long apply(long cell) {
            return cell * factor;
        }

        @Override
        void applyInPlace(CellVector vector, int count) {
            long[] cells = vector.cells();
            for (int i = 0; factor != 1 && i < count; i++) {
                cells[i] *= factor;
            }
        }

        @Override
        public long detail(int row) {
            return input.detail(row);
        }

        @Override
        public boolean canOverflow() {
            return !isInterned() || input.canOverflow();
        }
    }
}
