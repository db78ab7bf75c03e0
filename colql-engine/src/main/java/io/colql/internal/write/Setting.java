package io.colql.internal.write;

import io.colql.internal.row.ColumnName;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.RowCells;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.version.Draft;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an update does to one column. */
public sealed interface Setting {
    ColumnName column();

    /** Changes ascending rows of the column, which is at this position and has this codec. */
    void apply(Draft draft, int position, Codec codec, int[] rows);

    /** Gives each row the same value, which is checked even if there is no row. */
    record To(ColumnName column, @Nullable Object value) implements Setting {
        @Override
        public void apply(Draft draft, int position, Codec codec, int[] rows) {
            ColumnEditor editor = draft.editor().column(position);
            if (value == null) {
                codec.checkNullable();
                for (int row : rows) {
                    editor.setNull(row);
                }
            } else if (rows.length == 0) {
                codec.convert(value);
            } else {
                long cell = codec.encode(editor, value);
                for (int row : rows) {
                    editor.set(row, cell);
                }
            }
        }
    }

    /** Replaces each value that is not null with a function of it. */
    record Mapping(ColumnName column, Function<Object, ?> function) implements Setting {
        @Override
        public void apply(Draft draft, int position, Codec codec, int[] rows) {
            Store store = draft.base().store();
            ColumnData data = store.column(position);
            ColumnEditor editor = draft.editor().column(position);
            for (RowCells cells = new RowCells(store, new int[] {position}, rows, rows.length); cells.hasNext(); ) {
                if (!cells.next().isNull(0)) {
                    codec.write(editor, cells.row(), function.apply(codec.decode(data, cells.cell(0))));
                }
            }
        }
    }
}
