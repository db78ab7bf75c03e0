package io.colql.internal.write;

import io.colql.internal.expression.Term;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.StoreEditor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an update does to one column. */
public sealed interface ColumnEdit {
    Term column();

    /** Changes ascending rows of the column. */
    void apply(Draft draft, StoredColumn stored, int[] rows);

    /** Gives each row the same value, which is checked even if there is no row. */
    record To(Term column, @Nullable Object value) implements ColumnEdit {
        @Override
        public void apply(Draft draft, StoredColumn stored, int[] rows) {
            stored.writeAll(draft.editor(), rows, value);
        }
    }

    /** Replaces each value that is not null with a function of it. */
    record Mapping(Term column, Function<Object, ?> function) implements ColumnEdit {
        @Override
        public void apply(Draft draft, StoredColumn stored, int[] rows) {
            CellSource source = stored.in(draft.version().store());
            StoreEditor editor = draft.editor();
            for (RowCells cells = new RowCells(new CellSource[] {source}, rows, rows.length); cells.hasNext(); ) {
                if (!cells.next().isNull(0)) {
                    stored.write(
                            editor, cells.row(), function.apply(stored.codec().decode(source, cells.cell(0))));
                }
            }
        }
    }
}
