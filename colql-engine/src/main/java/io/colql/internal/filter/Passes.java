package io.colql.internal.filter;

import io.colql.ColumnType;
import io.colql.internal.compute.ComputedCells;
import io.colql.internal.compute.Formula;
import io.colql.internal.expression.Expression;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A value for the rows that meet a condition, and null for the others. The choices and aggregates of one condition share it. */
final class Passes extends Formula {
    private final Criterion criterion;

    Passes(String table, Expression condition, Criterion criterion) {
        super(table, condition.toString(), ColumnType.BOOLEAN.nullable(), operandsOf(criterion), List.of(condition));
        this.criterion = criterion;
    }

    private static List<Operand> operandsOf(Criterion criterion) {
        Set<Operand> operands = new LinkedHashSet<>();
        criterion.forEachOperand(operands::add);
        return List.copyOf(operands);
    }

    @Override
    public void addComputed(Set<String> names) {
        inputs().forEach(input -> input.addComputed(names));
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        Filter filter = criterion.resolve(evaluator);
        Overflows overflows = new Overflows(filter);
        return new ComputedCells(codec(), null) {
            @Override
            protected void read(Frame frame, CellVector out) {
                if (frame.pageIndex() == Frame.LISTED) {
                    dropListed(filter, frame, out);
                } else {
                    long[] failing = out.innerFrame().mask();
                    System.arraycopy(frame.mask(), 0, failing, 0, failing.length);
                    filter.narrow(frame.pageIndex(), failing);
                    for (int word = 0; word < failing.length; word++) {
                        failing[word] = ~failing[word];
                    }
                    frame.setNulls(failing, out);
                }
                if (canOverflow() && frame.extentOf(this).mayOverflow() && overflows.arePossibleIn(frame)) {
                    out.noteOverflow();
                }
            }

            @Override
            public Extent extent(int page) {
                return canOverflow() && overflows.arePossibleIn(page) ? Extent.OVERFLOWING : Extent.ANY;
            }

            @Override
            public boolean isNull(int row) {
                return !filter.test(row);
            }

            @Override
            public long cell(int row) {
                return 1;
            }

            @Override
            public boolean canOverflow() {
                return overflows.arePossible();
            }

            @Override
            public boolean overflows(int row) {
                return overflows.matterIn(row);
            }
        };
    }

    private static void dropListed(Filter filter, Frame frame, CellVector out) {
        for (int i = 0; i < frame.size(); i++) {
            if (!filter.test(frame.row(i))) {
                out.setNull(i);
            }
        }
    }
}
