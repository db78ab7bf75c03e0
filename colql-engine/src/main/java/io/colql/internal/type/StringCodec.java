package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.util.Limits;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Open text, as UTF-8. */
final class StringCodec extends BytesCodec {
    private final Function<String, byte[]> encoder = this::toBytes;

    StringCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    @Override
    public byte[] toBytes(Object value) {
        if (!(value instanceof String text)) {
            throw mismatch(value);
        }
        checkLength(text.length());
        for (int i = 0; i < text.length(); i++) {
            // The encoder would silently turn half a pair into '?'.
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw refusal(ErrorCode.TYPE_MISMATCH, "text without unpaired surrogates", text);
            }
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        checkLength(bytes.length);
        return bytes;
    }

    private void checkLength(int length) {
        if (length > Limits.CELL_BYTES) {
            throw failure(
                    ErrorCode.LIMIT_EXCEEDED,
                    "expected at most " + Limits.CELL_BYTES + " bytes of UTF-8, got " + length + " or more");
        }
    }

    @Override
    public long encode(ColumnEditor editor, Object value) {
        if (value instanceof String text) {
            return editor.pool().intern(text, encoder);
        }
        throw mismatch(value);
    }

    @Override
    public Object decode(CellSource data, long cell) {
        return data.pool().text((int) cell);
    }

    @Override
    public Object fromBytes(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, StandardCharsets.UTF_8);
    }

    @Override
    Object parseKind(String text) {
        return text;
    }

    @Override
    String expectedKind() {
        return "a String";
    }
}
