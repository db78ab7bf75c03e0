package io.colql.internal.aggregate;

import io.colql.internal.compute.ComputedCells;
import io.colql.internal.compute.Formula;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operand's value in the rows that pass a condition. The others are null, even if they would overflow. */
final class Restricted extends Formula {
    Restricted(String table, Operand value, Operand passes) {
        super(table, value.name(), value.type(), List.of(value, passes), List.of());
    }

    @Override
    public @Nullable StoredColumn origin() {
        return input(0).origin();
    }

    @Override
    public void addComputed(Set<String> names) {
        inputs().forEach(input -> input.addComputed(names));
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        CellSource value = evaluator.cellsOf(input(0));
        CellSource passes = evaluator.cellsOf(input(1));
        return new ComputedCells(codec(), value.isInterned() ? value.pool() : null) {
            @Override
            protected void read(Frame frame, CellVector out) {
                CellVector values = frame.read(value);
                System.arraycopy(values.cells(), 0, out.cells(), 0, frame.size());
                out.inherit(values);
                out.inherit(frame.read(passes));
            }

            @Override
            public Extent extent(int page) {
                Extent values = value.extent(page);
                return values.union(passes.extent(page)).between(values.min(), values.max());
            }

            @Override
            public boolean isNull(int row) {
                return passes.isNull(row) || value.isNull(row);
            }

            @Override
            public long cell(int row) {
                return value.cell(row);
            }

            @Override
            public long detail(int row) {
                return value.detail(row);
            }

            @Override
            public boolean canOverflow() {
                return value.canOverflow() || passes.canOverflow();
            }

            @Override
            public boolean overflows(int row) {
                return passes.overflows(row) || (!passes.isNull(row) && value.overflows(row));
            }
        };
    }
}
