package io.colql.feed;

import io.colql.internal.kafka.TopicReader;
import io.colql.internal.kafka.TopicSettings;
import io.colql.internal.util.Arguments;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Follows a Kafka topic, in which a message is a whole row and a tombstone deletes the row with its key. It needs
 * {@code kafka-clients} and, for JSON, Jackson 2 or 3. It is immutable: each setting returns a new feed.
 *
 * <pre>{@code
 * Follower.start(prices, KafkaFeed.of(Map.of("bootstrap.servers", "localhost:9092"), "prices"));
 * }</pre>
 *
 * <p>It reads the topic from its start, joins no consumer group and commits no offset. It sees only committed
 * transactions, though perhaps one in parts. It goes on from a snapshot's position unless a tombstone may have been
 * removed since, and reads the topic again if that was recreated or has gained a partition.
 */
@SuppressWarnings("exports") // Whoever has a Deserializer reads Kafka's module already.
public final class KafkaFeed implements Feed {
    /** How a message's value is written. Later releases may add formats. */
    public enum Format {
        /** A JSON object with a field for each column. */
        JSON,
        /** A change event of Debezium, in JSON. */
        DEBEZIUM
    }

    private final TopicSettings settings;

    private KafkaFeed(TopicSettings settings) {
        this.settings = settings;
    }

    /**
     * Returns a feed of JSON messages.
     *
     * @param consumer the settings of a Kafka consumer. Those for the connection are used; the group, the
     *     deserializers, the isolation level and the handling of offsets are the feed's own
     */
    public static KafkaFeed of(Map<String, ?> consumer, String topic) {
        Arguments.check(!Arguments.present(topic, "topic").isBlank(), "a topic's name cannot be blank");
        return new KafkaFeed(TopicSettings.of(new HashMap<>(Arguments.present(consumer, "consumer settings")), topic));
    }

    /** Sets the format of the values, in place of any {@linkplain #deserializer deserializer}. */
    public KafkaFeed format(Format format) {
        return new KafkaFeed(settings.withValues(Arguments.present(format, "format") == Format.DEBEZIUM, null));
    }

    /**
     * Reads each value with a deserializer, in place of a format. It gives a record of the table's class, or a map by
     * column name. It is not asked about tombstones, and the feed neither configures nor closes it.
     */
    public KafkaFeed deserializer(Deserializer<?> values) {
        return new KafkaFeed(settings.withValues(false, Arguments.present(values, "deserializer")));
    }

    /**
     * Reads message keys with a deserializer, which gives the key's one value, a list of its values or a map by column
     * name. Text, JSON, and the bytes of an {@code int} or a {@code long} need none.
     */
    public KafkaFeed keyDeserializer(Deserializer<?> keys) {
        return new KafkaFeed(settings.withKeys(Arguments.present(keys, "deserializer")));
    }

    /**
     * Reads only one shard of the topic: the partitions for which {@code partition % count == shard % count}. Shards
     * may therefore be numbered from 0 or from 1.
     */
    public KafkaFeed shard(int shard, int count) {
        Arguments.check(
                count >= 1 && shard >= 0 && shard <= count,
                "expected a shard such as 1 of 4, got " + shard + " of " + count);
        return new KafkaFeed(settings.withShard(shard % count, count));
    }

    /** Sets the zone that relates times without an offset to instants. Without a zone, such a time is refused. */
    public KafkaFeed zone(ZoneId zone) {
        return new KafkaFeed(settings.withZone(Arguments.present(zone, "zone")));
    }

    @Override
    public void run(FeedSink sink) throws InterruptedException {
        TopicReader.run(settings, sink);
    }

    @Override
    public String toString() {
        return "KafkaFeed of " + settings.topic();
    }
}
