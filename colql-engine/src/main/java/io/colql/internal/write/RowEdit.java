package io.colql.internal.write;

import io.colql.ErrorCode;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What an update or a delete does to each of its rows. */
public interface RowEdit<T> {
    /** Edits ascending rows, and returns how many it had to build. The edit is checked even if there are none. */
    int apply(Shape<T> shape, Draft draft, int[] rows, Evaluator before);

    /** Returns the values that it computes, whose tables the evaluator must have. */
    default List<Operand> operands(Shape<T> shape) {
        return List.of();
    }

    static <T> RowEdit<T> assigning(Map<String, ?> values) {
        List<ColumnEdit> edits = new ArrayList<>();
        Arguments.present(values, "values")
                .forEach((name, value) -> edits.add(new ColumnEdit.To(ColumnName.of(name), value)));
        return assigning(edits);
    }

    static <T> RowEdit<T> assigning(List<ColumnEdit> edits) {
        Arguments.check(!edits.isEmpty(), "an update needs at least one column to set");
        return new RowEdit<>() {
            @Override
            public List<Operand> operands(Shape<T> shape) {
                return edits.stream()
                        .filter(ColumnEdit.Computed.class::isInstance)
                        .map(edit -> ((ColumnEdit.Computed) edit).value().bind(shape))
                        .toList();
            }

            @Override
            public int apply(Shape<T> shape, Draft draft, int[] rows, Evaluator before) {
                BitSet assigned = new BitSet();
                for (ColumnEdit edit : edits) {
                    for (StoredColumn column : edit.columnsIn(shape)) {
                        if (assigned.get(column.position())) {
                            throw column.codec().failure(ErrorCode.INVALID_ARGUMENT, "expected one new value, got two");
                        }
                        assigned.set(column.position());
                    }
                    edit.apply(shape, draft, rows, before);
                }
                return shape.construct(draft.editor(), Arrays.stream(rows), assigned) ? rows.length : 0;
            }
        };
    }

    static <T> RowEdit<T> applying(UnaryOperator<T> function) {
        Arguments.present(function, "function");
        return (shape, draft, rows, before) -> {
            shape.rewrite(draft.editor(), draft.version().store(), rows, function);
            return rows.length;
        };
    }

    static <T> RowEdit<T> deleting() {
        return (shape, draft, rows, before) -> {
            draft.editor().delete(rows);
            return 0;
        };
    }
}
