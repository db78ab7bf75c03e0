package io.colql.internal.kafka;

import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * What to read, and how.
 *
 * @param client the application's consumer settings, which may hold passwords
 * @param shard from 0
 */
public record TopicSettings(
        Map<String, Object> client,
        String topic,
        boolean debezium,
        @Nullable Deserializer<?> values,
        @Nullable Deserializer<?> keys,
        int shard,
        int shards,
        @Nullable ZoneId zone) {

    /** How long the brokers may be silent before the feed reports a break, unless the application has set that. */
    private static final int TIMEOUT_MILLIS = 10_000;

    private static final int POLL_RECORDS = 2_000;

    public static TopicSettings of(Map<String, Object> client, String topic) {
        return new TopicSettings(client, topic, false, null, null, 0, 1, null);
    }

    public TopicSettings withValues(boolean debezium, @Nullable Deserializer<?> values) {
        return new TopicSettings(client, topic, debezium, values, keys, shard, shards, zone);
    }

    public TopicSettings withKeys(Deserializer<?> keys) {
        return new TopicSettings(client, topic, debezium, values, keys, shard, shards, zone);
    }

    public TopicSettings withShard(int shard, int shards) {
        return new TopicSettings(client, topic, debezium, values, keys, shard, shards, zone);
    }

    public TopicSettings withZone(ZoneId zone) {
        return new TopicSettings(client, topic, debezium, values, keys, shard, shards, zone);
    }

    /** Returns this shard's partitions of a topic that has so many. */
    List<TopicPartition> partitionsAmong(int count) {
        return IntStream.range(0, count)
                .filter(partition -> partition % shards == shard)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    /** Returns the settings of a consumer whose requests wait this long for a message. */
    Map<String, Object> forConsumer(String table, Duration fetchWait) {
        Map<String, Object> settings = common(table);
        settings.keySet().removeIf(key -> key.startsWith("group."));
        // The application's interceptors expect its own values, and its batch sizes suit its own listeners.
        settings.remove(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, POLL_RECORDS);
        settings.put(ConsumerConfig.FETCH_MIN_BYTES_CONFIG, 1);
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) fetchWait.toMillis());
        settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, ByteArrayDeserializer.class);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return settings;
    }

    Map<String, Object> forAdmin(String table) {
        Map<String, Object> settings = common(table);
        // Names that Kafka does not know stay, since a login module or a key store's factory may read them.
        settings.keySet()
                .removeIf(key -> ConsumerConfig.configNames().contains(key)
                        && !AdminClientConfig.configNames().contains(key));
        // An admin client refuses a request timeout that is the longer of the two.
        Object timeout = settings.getOrDefault(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        settings.put(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, timeout);
        settings.put(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, timeout);
        return settings;
    }

    private Map<String, Object> common(String table) {
        Map<String, Object> settings = new HashMap<>(client);
        String id = "colql-" + table.replaceAll("[^\\w.-]", "_") + (shards == 1 ? "" : "-" + shard);
        settings.merge(CommonClientConfigs.CLIENT_ID_CONFIG, id, (application, own) -> application + "-" + own);
        return settings;
    }

    @Override
    public String toString() {
        return topic;
    }
}
