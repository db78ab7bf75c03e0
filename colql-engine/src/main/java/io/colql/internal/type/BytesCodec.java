package io.colql.internal.type;

import io.colql.ColumnType;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import org.jspecify.annotations.Nullable;

/** A codec whose values are byte strings in the column's dictionary, ordered as their unsigned bytes are. */
public abstract sealed class BytesCodec extends Codec permits StringCodec, UuidCodec {
    BytesCodec(ColumnType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    /** Returns the bytes of a value or an operand, or refuses it. */
    public abstract byte[] toBytes(Object value);

    @Override
    public final Encoding encoding() {
        return Encoding.INTERNED;
    }

    @Override
    public long encode(ColumnEditor editor, Object value) {
        return editor.dictionary().intern(toBytes(value));
    }

    @Override
    public final Object convert(Object value) {
        toBytes(value);
        return value;
    }

    @Override
    public final CellSet equalTo(ColumnData data, Object operand) {
        int code = data.dictionary().find(toBytes(operand));
        return code < 0 ? CellSet.NONE : CellSet.range(code, code);
    }
}
