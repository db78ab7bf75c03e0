package io.colql.internal.spring.loading;

import io.colql.feed.Feed;
import io.colql.feed.KafkaFeed;
import io.colql.internal.spring.config.SourceProperties;
import org.apache.kafka.common.serialization.Deserializer;
import org.springframework.kafka.core.ConsumerFactory;

/** Makes Kafka feeds. It is apart so that it loads only where Spring for Apache Kafka is present. */
final class KafkaFeeds {
    private KafkaFeeds() {}

    static Feed of(String topic, SourceProperties properties, SourceBeans beans) {
        ConsumerFactory<?, ?> consumers =
                beans.get("source.consumer-factory", properties.consumerFactory(), ConsumerFactory.class);
        KafkaFeed feed = KafkaFeed.of(consumers.getConfigurationProperties(), topic);
        if (properties.format() != null) {
            feed = feed.format(properties.format());
        }
        if (properties.deserializer() != null) {
            feed = feed.deserializer(beans.get("source.deserializer", properties.deserializer(), Deserializer.class));
        }
        if (properties.keyDeserializer() != null) {
            feed = feed.keyDeserializer(
                    beans.get("source.key-deserializer", properties.keyDeserializer(), Deserializer.class));
        }
        if (properties.shard() != null) {
            String[] parts = properties.shard().split("/", -1);
            feed = feed.shard(Integer.parseInt(parts[0].strip()), Integer.parseInt(parts[1].strip()));
        }
        return properties.zone() == null ? feed : feed.zone(properties.zone());
    }
}
