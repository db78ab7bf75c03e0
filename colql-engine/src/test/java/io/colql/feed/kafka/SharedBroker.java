package io.colql.feed.kafka;

import static io.colql.feed.kafka.Broker.get;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColTable;
import io.colql.feed.Feed;
import io.colql.feed.FeedException;
import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** One broker for a class of tests, and a topic for each test. */
abstract class SharedBroker {
    private static final AtomicInteger TOPICS = new AtomicInteger();

    static Broker broker;
    static KafkaProducer<byte[], byte[]> producer;

    final String topic = "topic-" + TOPICS.incrementAndGet();
    private final List<Follower> followers = new ArrayList<>();

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws IOException {
        broker = new Broker(folder);
        producer = broker.producer(Map.of());
    }

    @AfterAll
    static void stopBroker() {
        producer.close();
        broker.close();
    }

    @AfterEach
    void closeFollowers() {
        followers.forEach(Follower::close);
    }

    void createTopic(int partitions) {
        broker.create(topic, partitions, Map.of());
    }

    KafkaFeed feed() {
        return KafkaFeed.of(broker.settings(), topic);
    }

    Follower start(ColTable<?> table, Feed feed, Follower.OnError onError) {
        Follower follower = Follower.start(table, feed, onError);
        followers.add(follower);
        return follower;
    }

    /** Starts to follow, and waits until the table is ready. */
    Follower follow(ColTable<?> table, Feed feed) {
        Follower follower = start(table, feed, Follower.OnError.STOP);
        get(follower.catchUp());
        return follower;
    }

    static FeedException failureOf(Follower follower) {
        return (FeedException)
                Assertions.catchThrowable(() -> get(follower.catchUp())).getCause();
    }

    /** Sends text, in which single quotes stand for double ones. A null value is a tombstone. */
    void send(String key, String value) {
        get(producer.send(message(null, key, value)));
    }

    ProducerRecord<byte[], byte[]> message(Integer partition, String key, String value) {
        return new ProducerRecord<>(topic, partition, bytes(key), bytes(value));
    }

    static byte[] bytes(String text) {
        return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
    }
}
