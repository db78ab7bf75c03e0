package io.colql.internal.kafka;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.feed.FeedSink;
import io.colql.internal.json.JsonReader;
import io.colql.internal.json.JsonRows;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a message's key as that of a row: text, JSON, or the four or eight bytes of a whole number.
 *
 * <p>A tombstone has nothing but its key, and one that is misread deletes nothing, or the wrong row, in silence. So it is
 * read the way in which the latest row's message gave that row's key, and refused if no way did.
 */
final class MessageKeys {
    private record Sample(ConsumerRecord<byte[], byte[]> message, Supplier<@Nullable Object[]> cells) {}

    private final List<String> names;
    private final int[] columns;
    private final boolean isOneWholeNumber;
    private final JsonRows rows;
    private final @Nullable JsonReader json;
    private final @Nullable Deserializer<?> deserializer;
    private @Nullable Sample latest;
    private boolean binary;

    MessageKeys(FeedSink sink, JsonRows rows, @Nullable JsonReader json, @Nullable Deserializer<?> deserializer) {
        this.names = sink.key();
        this.columns = names.stream().mapToInt(sink.schema().names()::indexOf).toArray();
        this.rows = rows;
        this.json = json;
        this.deserializer = deserializer;
        this.isOneWholeNumber = columns.length == 1
                && List.of(Long.class, Integer.class, Short.class, Byte.class)
                        .contains(sink.schema().type(names.get(0)).javaType());
    }

    /** Returns the key among a row's cells. */
    List<@Nullable Object> in(@Nullable Object[] cells) {
        List<@Nullable Object> key = new ArrayList<>(columns.length);
        for (int column : columns) {
            key.add(cells[column]);
        }
        return key;
    }

    /** Gives a row the key of its message, where its value left that out, as those of ksqlDB do. */
    void complete(@Nullable Object[] cells, ConsumerRecord<byte[], byte[]> message) {
        for (int i = 0; i < columns.length; i++) {
            if (cells[columns[i]] == null && message.key() != null) {
                cells[columns[i]] = read(message, binary).get(i);
            }
        }
    }

    /** Notes a row. Its cells are asked for only if a tombstone follows. */
    void saw(ConsumerRecord<byte[], byte[]> message, Supplier<@Nullable Object[]> cells) {
        if (message.key() != null) {
            latest = new Sample(message, cells);
        }
    }

    /** Returns the key of the row that a message deletes. */
    List<?> deletedBy(ConsumerRecord<byte[], byte[]> message) {
        if (message.key() == null) {
            throw refusal("a tombstone has no key");
        }
        if (latest != null) {
            List<?> expected = in(latest.cells().get());
            binary = !gives(latest.message(), false, expected)
                    || isOnlyBinary(latest.message().key());
            if (binary && !gives(latest.message(), true, expected)) {
                throw refusal("a tombstone cannot name a row, since the messages' keys are not the rows' " + names);
            }
            latest = null;
        }
        return read(message, binary);
    }

    private boolean gives(ConsumerRecord<byte[], byte[]> message, boolean asBinary, List<?> expected) {
        try {
            return read(message, asBinary).equals(converted(expected));
        } catch (ColqlException unreadable) {
            return false;
        }
    }

    private List<?> read(ConsumerRecord<byte[], byte[]> message, boolean preferBinary) {
        return of(parse(message, preferBinary));
    }

    /** Returns the key that is given as one value, a list of values, or an object with its columns. */
    List<?> of(@Nullable Object key) {
        List<?> values;
        if (key instanceof Map<?, ?> object) {
            values = in(rows.values(object));
        } else {
            values = key instanceof List<?> list ? list : Collections.singletonList(key);
        }
        if (values.size() != columns.length
                || values.stream().anyMatch(value -> value == null || value instanceof JsonRows.Gap)) {
            throw refusal("the message does not give its key, " + names);
        }
        return converted(values);
    }

    private List<?> converted(List<?> values) {
        List<@Nullable Object> key = new ArrayList<>(columns.length);
        for (int i = 0; i < columns.length; i++) {
            key.add(rows.value(columns[i], values.get(i)));
        }
        return key;
    }

    private @Nullable Object parse(ConsumerRecord<byte[], byte[]> message, boolean preferBinary) {
        byte[] key = message.key();
        if (deserializer != null) {
            return deserializer.deserialize(message.topic(), message.headers(), key);
        }
        if (preferBinary ? mayBeBinary(key) : isOnlyBinary(key)) {
            ByteBuffer bytes = ByteBuffer.wrap(key);
            return key.length == Long.BYTES ? bytes.getLong() : bytes.getInt();
        }
        if (json != null
                && key.length > 0
                && (key[0] == '{' || key[0] == '"' || (key[0] == '[' && columns.length > 1))) {
            try {
                return ConnectValues.payloadOf(json.read(key));
            } catch (ColqlException notJson) {
                // Text may start like that too.
            }
        }
        return new String(key, StandardCharsets.UTF_8);
    }

    private boolean mayBeBinary(byte[] key) {
        return isOneWholeNumber && (key.length == Integer.BYTES || key.length == Long.BYTES);
    }

    private boolean isOnlyBinary(byte[] key) {
        if (mayBeBinary(key)) {
            for (byte letter : key) {
                if (letter < ' ') { // Bytes are signed, so this is all but printable ASCII.
                    return true;
                }
            }
        }
        return false;
    }

    private static FeedException refusal(String detail) {
        return new FeedException(ErrorCode.INVALID_SOURCE, null, detail, null, null);
    }
}
