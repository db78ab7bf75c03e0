package io.colql.internal.type;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** UUIDs, as their 16 bytes. */
final class UuidCodec extends BytesCodec {
    UuidCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    @Override
    public byte[] toBytes(Object value) {
        if (!(value instanceof UUID uuid)) {
            throw mismatch(value);
        }
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(uuid.getMostSignificantBits())
                .putLong(uuid.getLeastSignificantBits())
                .array();
    }

    @Override
    public Object fromBytes(byte[] bytes, int from, int to) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, from, to - from);
        return new UUID(buffer.getLong(), buffer.getLong());
    }

    @Override
    Object parseKind(String text) {
        UUID uuid = UUID.fromString(text.strip());
        // Java's own parser also takes "1-2-3-4-5".
        if (!uuid.toString().equalsIgnoreCase(text.strip())) {
            throw mismatch(text);
        }
        return uuid;
    }

    @Override
    String expectedKind() {
        return "a UUID";
    }
}
