package io.colql.internal.table;

import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends a source's rows to a store. */
final class EditorSink implements RowSink {

    private final StoreEditor editor;
    private final List<StoredColumn> stored;
    private final Codec[] codecs;
    private final ColumnEditor[] columns;

    private EditorSink(Shape<?> shape, StoreEditor editor) {
        this.editor = editor;
        this.stored = shape.columns();
        this.codecs = shape.columns().stream().map(StoredColumn::codec).toArray(Codec[]::new);
        this.columns =
                IntStream.range(0, codecs.length).mapToObj(editor::column).toArray(ColumnEditor[]::new);
    }

    /** Runs a source, and returns the number of rows that it gave. */
    static int load(Shape<?> shape, StoreEditor editor, Consumer<RowSink> source) {
        int first = editor.nextRow();
        source.accept(new EditorSink(shape, editor));
        shape.construct(editor, IntStream.range(first, editor.nextRow()));
        return editor.nextRow() - first;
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
    }
}
