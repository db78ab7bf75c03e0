package io.colql.internal.table;

import io.colql.internal.execute.Scope;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.write.KeptRows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Appends a source's rows to a store. */
final class EditorSink implements RowSink {
    private final KeptRows rows;
    private final List<StoredColumn> stored;
    private final Codec[] codecs;
    private final ColumnEditor[] columns;
    private StoreEditor editor;

    private EditorSink(List<StoredColumn> stored, KeptRows rows) {
        this.rows = rows;
        this.stored = stored;
        this.codecs = stored.stream().map(StoredColumn::codec).toArray(Codec[]::new);
        this.columns = new ColumnEditor[codecs.length];
        this.editor = rows.editor();
        Arrays.setAll(columns, editor::column);
    }

    /** Runs a source, and returns the number of its rows that the table keeps. */
    static int load(Scope.Context<?> table, StoreEditor editor, Consumer<RowSink> source) {
        KeptRows rows = new KeptRows(table.shape(), table.retention(), editor, true);
        source.accept(new EditorSink(table.shape().columns(), rows));
        return rows.finish();
    }

    @Override
    public void set(int column, @Nullable Object value) {
        stored.get(column).write(editor, editor.nextRow(), value);
    }

    @Override
    public void setLong(int column, long value) {
        if (codecs[column] instanceof CellCodec codec) {
            columns[column].set(editor.nextRow(), codec.encodeLong(value));
        } else {
            set(column, value);
        }
    }

    @Override
    public void setDouble(int column, double value) {
        if (codecs[column] instanceof CellCodec codec) {
            columns[column].set(editor.nextRow(), codec.encodeDouble(value));
        } else {
            set(column, value);
        }
    }

    @Override
    public void endRow() {
        editor.endRows(1);
        if (rows.rowAdded()) {
            editor = rows.editor();
            Arrays.setAll(columns, editor::column);
        }
    }
}
