package io.colql.internal.type;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import org.jspecify.annotations.Nullable;

/** A codec whose values are byte strings in the column's pool, ordered as their unsigned bytes are. */
public abstract sealed class BytesCodec extends Codec permits StringCodec, UuidCodec, CollectionCodec {
    BytesCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    /** Returns the bytes of a value or a literal, or refuses it. */
    public abstract byte[] toBytes(Object value);

    /** Returns the value of bytes that {@link #toBytes} made. */
    public abstract Object fromBytes(byte[] bytes, int from, int to);

    @Override
    public Object decode(CellSource data, long cell) {
        byte[] bytes = data.pool().value((int) cell);
        return fromBytes(bytes, 0, bytes.length);
    }

    @Override
    public final Encoding encoding() {
        return Encoding.INTERNED;
    }

    @Override
    public long encode(ColumnEditor editor, Object value) {
        return editor.pool().intern(toBytes(value));
    }

    @Override
    public Object convert(Object value) {
        toBytes(value);
        return value;
    }

    @Override
    public final CellSet equalTo(CellSource data, Object literal) {
        int code = data.pool().find(toBytes(literal));
        return code < 0 ? CellSet.NONE : CellSet.range(code, code);
    }
}
