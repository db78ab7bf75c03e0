package io.colql.internal.table;

import io.colql.ColumnType;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import it.unimi.dsi.fastutil.Hash;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends a source's rows to a store. */
final class EditorSink implements RowSink {
    private static final int SHORT_CHARS = 7;
    private static final int MAX_SHORT_CODES = 1 << 14;
    private static final long NO_KEY = -1;

    private final StoreEditor editor;
    private final Codec[] codecs;
    private final ColumnEditor[] columns;

    /** The dictionary codes of short texts that came by lately, which then need no string. */
    private final Long2IntOpenHashMap shortCodes = new Long2IntOpenHashMap(16, Hash.VERY_FAST_LOAD_FACTOR);

    private EditorSink(Shape<?> shape, StoreEditor editor) {
        this.editor = editor;
        int count = shape.schema().names().size();
        this.codecs = IntStream.range(0, count).mapToObj(shape::codec).toArray(Codec[]::new);
        this.columns = IntStream.range(0, count).mapToObj(editor::column).toArray(ColumnEditor[]::new);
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
        codecs[column].write(columns[column], editor.nextRow(), value);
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
    public void setText(int column, char[] chars, int from, int to) {
        long key = codecs[column].type().kind() == ColumnType.Kind.STRING ? shortKey(column, chars, from, to) : NO_KEY;
        if (key == NO_KEY) {
            set(column, new String(chars, from, to - from));
            return;
        }
        int code = shortCodes.getOrDefault(key, -1);
        if (code < 0) {
            code = (int) codecs[column].encode(columns[column], new String(chars, from, to - from));
            if (shortCodes.size() == MAX_SHORT_CODES) {
                shortCodes.clear();
            }
            shortCodes.put(key, code);
        }
        columns[column].set(editor.nextRow(), code);
    }

    /** Packs a column's number, which is below 2^14, with up to seven ASCII characters other than NUL. */
    private static long shortKey(int column, char[] chars, int from, int to) {
        if (to - from > SHORT_CHARS) {
            return NO_KEY;
        }
        long packed = 0;
        for (int i = from; i < to; i++) {
            if (chars[i] == 0 || chars[i] > 0x7F) {
                return NO_KEY;
            }
            packed = packed << 7 | chars[i];
        }
        return (long) column << (7 * SHORT_CHARS) | packed;
    }

    @Override
    public void endRow() {
        editor.endRows(1);
    }
}
