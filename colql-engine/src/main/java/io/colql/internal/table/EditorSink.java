package io.colql.internal.table;

import io.colql.internal.row.Shape;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends a source's rows to a store. */
final class EditorSink implements RowSink {
    private final Shape<?> shape;
    private final StoreEditor editor;

    private EditorSink(Shape<?> shape, StoreEditor editor) {
        this.shape = shape;
        this.editor = editor;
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
        shape.codec(column).write(editor.column(column), editor.nextRow(), value);
    }

    @Override
    public void setLong(int column, long value) {
        if (shape.codec(column) instanceof CellCodec codec) {
            editor.column(column).set(editor.nextRow(), codec.encodeLong(value));
        } else {
            set(column, value);
        }
    }

    @Override
    public void setDouble(int column, double value) {
        if (shape.codec(column) instanceof CellCodec codec) {
            editor.column(column).set(editor.nextRow(), codec.encodeDouble(value));
        } else {
            set(column, value);
        }
    }

    @Override
    public void endRow() {
        editor.endRows(1);
    }
}
