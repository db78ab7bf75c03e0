package io.colql.internal.write;

import io.colql.internal.compute.Assigner;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.RowCells;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Messages;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an update does to one column, or to those of an embedded record. */
public sealed interface ColumnEdit {
    List<StoredColumn> columnsIn(Shape<?> shape);

    /** Changes ascending rows. */
    void apply(Shape<?> shape, Draft draft, int[] rows, Evaluator before);

    /** Gives each row the same value, which is checked even if there is no row. */
    record To(Term column, @Nullable Object value) implements ColumnEdit {
        @Override
        public List<StoredColumn> columnsIn(Shape<?> shape) {
            return column instanceof ColumnName name ? name.bindAll(shape) : List.of(column.bindStored(shape));
        }

        @Override
        public void apply(Shape<?> shape, Draft draft, int[] rows, Evaluator before) {
            List<StoredColumn> columns = columnsIn(shape);
            List<@Nullable Object> values = shape.takeApart(column.name(), value);
            for (int i = 0; i < columns.size(); i++) {
                columns.get(i).writeAll(draft.editor(), rows, values.get(i));
            }
        }

        @Override
        public String toString() {
            return column.name() + " = " + Messages.describe(value);
        }
    }

    /** Gives each row a value computed from the row as it was before the statement. */
    record Computed(Term column, Term value) implements ColumnEdit {
        @Override
        public List<StoredColumn> columnsIn(Shape<?> shape) {
            return List.of(column.bindStored(shape));
        }

        @Override
        public void apply(Shape<?> shape, Draft draft, int[] rows, Evaluator before) {
            Assigner.assign(column.bindStored(shape), value.bind(shape), before, draft.editor(), rows);
        }

        @Override
        public String toString() {
            return column.name() + " = " + value.name();
        }
    }

    /** Replaces each value that is not null with a function of it. */
    record Mapping(Term column, Function<Object, ?> function) implements ColumnEdit {
        @Override
        public List<StoredColumn> columnsIn(Shape<?> shape) {
            return List.of(column.bindStored(shape));
        }

        @Override
        public void apply(Shape<?> shape, Draft draft, int[] rows, Evaluator before) {
            StoredColumn stored = column.bindStored(shape);
            CellSource source = stored.in(draft.version().store());
            ColumnEditor editor = draft.editor().column(stored.position());
            Codec codec = stored.codec();
            Function<Object, ?> mapping = stored.converter() == null
                    ? function
                    : value -> stored.toStored(function.apply(column.toCaller(shape, value)));
            for (RowCells cells = new RowCells(new CellSource[] {source}, rows, rows.length); cells.hasNext(); ) {
                if (!cells.next().isNull(0)) {
                    codec.write(editor, cells.row(), mapping.apply(codec.decode(source, cells.row(), cells.cell(0))));
                }
            }
        }

        @Override
        public String toString() {
            return column.name() + " = a function of it";
        }
    }
}
