package io.colql.internal.kafka;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.Edit;
import io.colql.internal.feed.TableSink;
import io.colql.internal.json.JsonReader;
import io.colql.internal.json.JsonRows;
import io.colql.internal.json.JsonRows.Gap;
import io.colql.internal.load.LoadException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** Turns each message into a change for the sink. One that cannot be read becomes a refusal at its place. */
final class MessageDecoder {
    private static final @Nullable JsonReader JSON = JsonReader.find();

    private record Place(int partition, long offset) {
        @Override
        public String toString() {
            return "partition " + partition + ", offset " + offset;
        }
    }

    private final TopicSettings settings;
    private final TableSink sink;
    private final BooleanSupplier truncate;
    private final JsonRows rows;
    private final MessageKeys keys;
    private final LargeArrays largeArrays;

    /** {@code truncate} deletes all rows, or returns false if it cannot. */
    MessageDecoder(TopicSettings settings, TableSink sink, BooleanSupplier truncate) {
        if (JSON == null && settings.values() == null) {
            throw new FeedException(
                    ErrorCode.FEED_SETUP,
                    sink.table(),
                    "reading JSON needs Jackson",
                    "add the dependency jackson-databind, of Jackson 2 or 3",
                    null);
        }
        this.settings = settings;
        this.sink = sink;
        this.truncate = truncate;
        this.rows = new JsonRows(sink.table(), sink.schema(), settings.zone());
        this.keys = new MessageKeys(sink, rows, JSON, settings.keys());
        this.largeArrays = new LargeArrays(sink, keys);
    }

    void decode(ConsumerRecord<byte[], byte[]> message) {
        sink.at(new Place(message.partition(), message.offset()));
        Runnable change;
        try {
            change = read(message);
        } catch (LoadException e) {
            change = () -> sink.refuse(new FeedException(e.code(), e.table(), e.column(), e.summary(), null, null, e));
        } catch (RuntimeException unreadable) {
            change = () -> sink.refuse(unreadable);
        }
        // Apart from the reading, since what the sink throws is not this message's fault.
        change.run();
        sink.endTransaction();
    }

    private Runnable read(ConsumerRecord<byte[], byte[]> message) {
        if (message.value() == null) {
            return adding(delete(keys.deletedBy(message)));
        }
        if (settings.values() != null) {
            return deserialize(settings.values(), message);
        }
        Object json = parse(message.value());
        Object value = settings.debezium() || ConnectValues.hasSchema(json) ? ConnectValues.payloadOf(json) : json;
        if (!(value instanceof Map<?, ?> object)) {
            throw refusal("the message is not a JSON object");
        }
        if (isChangeEvent(object)) {
            if (!settings.debezium()) {
                throw refusal("the message is a change event of Debezium; set the format to debezium");
            }
            return changeEvent(object, message);
        }
        // Debezium's transformation ExtractNewRecordState leaves the bare row, and can mark it as deleted.
        boolean deleted = settings.debezium() && "true".equals(String.valueOf(object.get("__deleted")));
        return adding(deleted ? delete(object, message) : upsert(object, message, settings.debezium()));
    }

    private static @Nullable Object parse(byte[] value) {
        try {
            return Objects.requireNonNull(JSON).read(value);
        } catch (ColqlException e) {
            String detail = e.code() == ErrorCode.LIMIT_EXCEEDED ? e.detail() : "the message is not valid JSON";
            throw new FeedException(e.code(), null, detail, null, e);
        }
    }

    private Runnable deserialize(Deserializer<?> deserializer, ConsumerRecord<byte[], byte[]> message) {
        Object value = deserializer.deserialize(message.topic(), message.headers(), message.value());
        if (value instanceof Map<?, ?> object) {
            return adding(upsert(object, message, /* mayLackArrays= */ false));
        }
        if (value instanceof Record row && sink.rowType().isInstance(row)) {
            keys.saw(message, () -> sink.shape().valuesOf(row));
            return () -> sink.upsert(row);
        }
        // Null is no delete: it is how Spring's ErrorHandlingDeserializer reports a failure.
        throw refusal("expected a " + sink.rowType().getSimpleName() + " or a Map from the deserializer, got "
                + (value == null ? "null" : value.getClass().getName()));
    }

    private static boolean isChangeEvent(Map<?, ?> object) {
        return object.get("op") instanceof String
                && (object.get("source") instanceof Map
                        || object.get("after") instanceof Map
                        || object.get("before") instanceof Map);
    }

    private Runnable changeEvent(Map<?, ?> event, ConsumerRecord<byte[], byte[]> message) {
        return switch (String.valueOf(event.get("op"))) {
            case "c", "r", "u" -> {
                if (!(event.get("after") instanceof Map<?, ?> after)) {
                    throw refusal("the change event has no row in its field after");
                }
                // With the whole old row, Debezium fills in what the update left alone.
                yield adding(upsert(after, message, "u".equals(event.get("op")) && event.get("before") == null));
            }
            case "d" -> adding(delete(event.get("before"), message));
            case "t" ->
                () -> {
                    if (!truncate.getAsBoolean()) {
                        sink.refuse(refusal("a truncate event has no order among the messages of several partitions"));
                    }
                };
            case "m" -> () -> {}; // A message of the database's log, about no row.
            default -> throw refusal("the change event has an unknown op");
        };
    }

    private Edit delete(@Nullable Object before, ConsumerRecord<byte[], byte[]> message) {
        // The message's key goes first: the old row may hold stand-ins, such as 0, for columns that were not logged.
        return delete(message.key() == null ? keys.of(before) : keys.deletedBy(message));
    }

    private Edit delete(List<?> key) {
        largeArrays.deleted(key);
        return new Edit.Delete(key);
    }

    private Edit upsert(Map<?, ?> object, ConsumerRecord<byte[], byte[]> message, boolean mayLackArrays) {
        @Nullable Object[] cells = rows.values(object);
        keys.complete(cells, message);
        keys.saw(message, () -> cells);
        for (int column = 0; column < cells.length; column++) {
            if (cells[column] == Gap.NULL_OR_UNKNOWN) {
                if (mayLackArrays && largeArrays.holds(keys.in(cells), column)) {
                    throw nullOrUnchanged(column);
                }
                cells[column] = null;
            }
        }
        if (settings.debezium()) {
            largeArrays.upserted(cells);
        }
        BitSet given = null;
        for (int column = 0; column < cells.length; column++) {
            if (cells[column] == Gap.UNKNOWN) {
                if (given == null) {
                    given = new BitSet();
                    given.set(0, cells.length);
                }
                given.clear(column);
                cells[column] = null;
            }
        }
        return given == null ? new Edit.Upsert(cells) : new Edit.Update(keys.in(cells), cells, given, null);
    }

    private FeedException nullOrUnchanged(int column) {
        String detail = "a large array is null, which Debezium also sends for one that is unchanged; give the source"
                + " table REPLICA IDENTITY FULL, and do not flatten its events";
        return new FeedException(
                ErrorCode.INVALID_SOURCE, null, sink.schema().names().get(column), detail, null, null, null);
    }

    private Runnable adding(Edit edit) {
        return () -> sink.add(edit);
    }

    private static FeedException refusal(String detail) {
        return new FeedException(ErrorCode.INVALID_SOURCE, null, detail, null, null);
    }
}
