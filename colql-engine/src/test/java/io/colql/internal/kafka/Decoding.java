package io.colql.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.feed.Feed;
import io.colql.feed.FeedException;
import io.colql.feed.Follower;
import io.colql.internal.feed.TableSink;
import io.colql.source.ValueCases;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Feeds messages to a table through the feed's decoder, without a broker. */
public final class Decoding {
    private Decoding() {}

    public static ConsumerRecord<byte[], byte[]> message(String key, String value) {
        return new ConsumerRecord<>("topic", 0, 0, bytes(key), bytes(value));
    }

    private static byte[] bytes(String json) {
        return json.equals("null") ? null : json.getBytes(UTF_8);
    }

    /** Returns a table whose key is its column {@code id}. */
    public static ColTable<Row> table(Schema schema) {
        return ColTable.builder(schema).key("id").build();
    }

    /** Applies messages on top of the table's rows, or throws what stopped the feed. */
    public static ColTable<Row> apply(
            ColTable<Row> table, boolean debezium, List<ConsumerRecord<byte[], byte[]>> messages) {
        TopicSettings settings =
                TopicSettings.of(Map.of(), "topic").withValues(debezium, null).withZone(ValueCases.ZONE);
        Feed feed = sink -> {
            MessageDecoder decoder = new MessageDecoder(settings, TableSink.of(sink), () -> {
                sink.beginReload();
                sink.finishReload("truncated");
                return true;
            });
            messages.forEach(decoder::decode);
            sink.commit("end");
            while (sink.isOpen()) {
                sink.caughtUp(sink.mark());
                sink.pause(Duration.ofDays(1));
            }
        };
        try (Follower follower = Follower.start(table, feed)) {
            follower.catchUp().orTimeout(1, TimeUnit.MINUTES).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof FeedException refusal ? refusal : e;
        }
        return table;
    }

    /** Returns the text of the position that a text parses to, or null if it is none. */
    public static String reprintPosition(String text) {
        TopicPosition position = TopicPosition.parse(text);
        return position == null ? null : position.text();
    }
}
