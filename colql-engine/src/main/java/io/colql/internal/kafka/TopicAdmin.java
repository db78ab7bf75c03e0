package io.colql.internal.kafka;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Asks the brokers about a topic. A consumer cannot stand in: it does not tell a topic's id, caches its partitions, and
 * asks for offsets only once its waiting fetch has returned.
 */
final class TopicAdmin implements AutoCloseable {
    private final TopicSettings settings;
    private final String table;
    private final Admin admin;

    TopicAdmin(TopicSettings settings, String table) {
        this.settings = settings;
        this.table = table;
        this.admin = Admin.create(settings.forAdmin(table));
    }

    CompletableFuture<TopicState> state() {
        long askedAt = System.currentTimeMillis();
        String topic = settings.topic();
        return future(admin.describeTopics(List.of(topic)).allTopicNames())
                .thenCompose(topics -> state(askedAt, Objects.requireNonNull(topics.get(topic))));
    }

    private CompletableFuture<TopicState> state(long askedAt, TopicDescription topic) {
        int count = topic.partitions().size();
        if (count < settings.shards()) {
            throw new FeedException(
                    ErrorCode.FEED_SETUP,
                    table,
                    "the topic has " + count + " partitions for " + settings.shards() + " shards",
                    "use at most as many shards as partitions",
                    null);
        }
        String layout = topic.topicId() + ":" + count + ":" + settings.shard() + "/" + settings.shards();
        List<TopicPartition> partitions = settings.partitionsAmong(count);
        return offsets(partitions, OffsetSpec.latest())
                .thenApply(ends -> new TopicState(askedAt, layout, partitions, ends));
    }

    /** Returns the first offset that each partition still holds. */
    long[] starts(List<TopicPartition> partitions) throws InterruptedException, ExecutionException {
        return offsets(partitions, OffsetSpec.earliest()).get();
    }

    private CompletableFuture<long[]> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> request =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which));
        return future(admin.listOffsets(request).all())
                .thenApply(found -> partitions.stream()
                        .mapToLong(partition ->
                                Objects.requireNonNull(found.get(partition)).offset())
                        .toArray());
    }

    /** Returns {@code delete.retention.ms}, or zero, which rules out resuming, if the application may not read it. */
    Duration tombstoneRetention() throws InterruptedException, ExecutionException {
        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, settings.topic());
        try {
            ConfigEntry entry = Objects.requireNonNull(
                            admin.describeConfigs(List.of(topic)).all().get().get(topic))
                    .get(TopicConfig.DELETE_RETENTION_MS_CONFIG);
            return entry == null ? Duration.ZERO : Duration.ofMillis(Long.parseLong(entry.value()));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return Duration.ZERO;
            }
            throw e;
        }
    }

    private static <V> CompletableFuture<V> future(KafkaFuture<V> answer) {
        return answer.toCompletionStage().toCompletableFuture();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
