package io.colql.feed.kafka;

import static io.colql.feed.kafka.Broker.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.UniqueIndex;
import io.colql.feed.Await;
import io.colql.feed.FeedException;
import io.colql.feed.FeedStatus;
import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KafkaFeedTest extends SharedBroker {
    record Price(@PrimaryKey String sku, int cents) {}

    private final ColTable<Price> prices = ColTable.of(Price.class);

    private void put(String sku, int cents) {
        send(sku, json(sku, cents));
    }

    private static String json(String sku, int cents) {
        return "{'sku':'" + sku + "','cents':" + cents + "}";
    }

    private static List<Price> rows(ColTable<Price> table) {
        return table.query().list();
    }

    @Test
    void replaysTheTopicAndThenFollowsIt() {
        createTopic(3);
        put("a", 1);
        put("b", 2);
        put("a", 3);
        send("b", null);
        // Settings that suit the application's own listeners, and would break a feed.
        Map<String, Object> settings = new HashMap<>(broker.settings());
        settings.putAll(Map.of(
                "group.id", "shop",
                "enable.auto.commit", "true",
                "auto.offset.reset", "latest",
                "value.deserializer", "com.example.Missing",
                "interceptor.classes", "com.example.Missing",
                "request.timeout.ms", "120000"));

        Follower follower = follow(prices, KafkaFeed.of(settings, topic));
        assertThat(rows(prices)).containsExactly(new Price("a", 3));

        put("c", 4);
        Await.until(() -> prices.size() == 2);
        for (int cents = 0; cents < 20; cents++) {
            put("c", cents);
            get(follower.catchUp());
            assertThat(prices.findByKey("c")).contains(new Price("c", cents));
        }
        assertThat(follower.status())
                .extracting(FeedStatus::state, FeedStatus::applied, FeedStatus::reloads)
                .containsExactly(FeedStatus.State.LIVE, 21L, 1L);
        assertThat(get(broker.admin().listConsumerGroups().all())).isEmpty();
    }

    record Seat(@PrimaryKey String guest, @UniqueIndex Integer number) {}

    private void seat(int guest, Integer number) {
        var unused =
                producer.send(message(guest % 4, "g" + guest, "{'guest':'g" + guest + "','number':" + number + "}"));
    }

    @Test
    void uniqueValuesMayPassFromKeyToKeyAcrossPartitions() {
        createTopic(4);
        ColTable<Seat> seats = ColTable.of(Seat.class);
        Follower follower = follow(seats, feed());
        seat(0, 0);
        for (int guest = 1; guest <= 5000; guest++) {
            seat(guest - 1, null);
            seat(guest, 0);
        }
        producer.flush();
        get(follower.catchUp());
        ColTable<Seat> replayed = ColTable.of(Seat.class);
        follow(replayed, feed());

        assertThat(seats.findBy("number", 0)).contains(new Seat("g5000", 0));
        assertThat(replayed.query().list())
                .hasSize(5001)
                .containsAll(seats.query().limit(20).list());
        assertThat(replayed.findBy("number", 0)).contains(new Seat("g5000", 0));
        assertThat(follower.status().lastError()).isNull();

        seat(1, 0);
        producer.flush();
        FeedException failure = failureOf(follower);
        assertThat(failure.code()).isEqualTo(ErrorCode.DUPLICATE_KEY);
        assertThat(failure.place()).startsWith("partition 1, offset ");
    }

    @Test
    void theManualsExample() {
        createTopic(1);
        put("A-1", 790);
        String servers = broker.address();

        KafkaFeed feed = KafkaFeed.of(Map.of("bootstrap.servers", servers), topic);
        try (Follower follower = Follower.start(prices, feed)) {
            follower.catchUp().join();
            assertThat(prices.findByKey("A-1")).contains(new Price("A-1", 790));
        }
    }

    @Test
    void seesCommittedTransactionsOnlyAndIsReadyWhateverTheTopicEndsIn() {
        createTopic(1);
        try (KafkaProducer<byte[], byte[]> writer = broker.producer(Map.of("transactional.id", topic))) {
            writer.initTransactions();
            writer.beginTransaction();
            get(writer.send(message(0, "a", json("a", 1))));
            Follower follower = start(prices, feed(), Follower.OnError.STOP);
            CompletableFuture<Void> ready = follower.catchUp();
            Await.until(() -> String.valueOf(follower.status().activity()).contains("open in partition 0"));
            assertThat(ready).isNotDone();

            writer.commitTransaction();
            get(ready);
            assertThat(rows(prices)).containsExactly(new Price("a", 1));

            for (int cents = 2; cents < 8; cents++) {
                writer.beginTransaction();
                get(writer.send(message(0, "a", json("a", cents))));
                writer.commitTransaction();
                get(follower.catchUp());
                assertThat(rows(prices)).containsExactly(new Price("a", cents));
            }

            writer.beginTransaction();
            get(writer.send(message(0, "a", json("a", -1))));
            writer.abortTransaction();
            get(follower.catchUp());
        }
        ColTable<Price> later = ColTable.of(Price.class);
        follow(later, feed());
        assertThat(rows(later)).isEqualTo(rows(prices)).containsExactly(new Price("a", 7));
    }

    @Test
    void stopsAtAMessageThatIsNotJsonOrSkipsAndCountsIt() {
        createTopic(1);
        Follower stops = follow(prices, feed());
        put("a", 1);
        send("b", "secret <xml>");
        send("c", "{'sku':'c','cents':'secret'}");
        put("d", 4);

        FeedException failure = failureOf(stops);
        assertThat(failure.place()).isEqualTo("partition 0, offset 1");
        assertThat(failure).hasMessageContaining("not valid JSON").hasMessageNotContaining("secret");
        assertThat(stops.status().state()).isEqualTo(FeedStatus.State.STOPPED);
        assertThat(rows(prices)).containsExactly(new Price("a", 1));

        ColTable<Price> lenient = ColTable.of(Price.class);
        Follower skips = start(lenient, feed(), Follower.OnError.SKIP);
        get(skips.catchUp());
        assertThat(rows(lenient)).containsExactly(new Price("a", 1), new Price("d", 4));
        assertThat(skips.status().skipped()).isEqualTo(2);
        assertThat(skips.status().lastError()).contains("offset 2", "'cents'").doesNotContain("secret");
    }

    @Test
    void saysWhatIsMissing() {
        FeedException noTopic = failureOf(start(prices, feed(), Follower.OnError.STOP));
        assertThat(noTopic.code()).isEqualTo(ErrorCode.FEED_SETUP);
        assertThat(noTopic.remedy()).contains("--create --topic " + topic);
        assertThat(get(broker.admin().listTopics().names())).doesNotContain(topic);

        createTopic(2);
        assertThat(failureOf(start(ColTable.of(Price.class), feed().shard(1, 4), Follower.OnError.STOP)))
                .hasMessageContaining("2 partitions for 4 shards");
        KafkaFeed unusable = KafkaFeed.of(Map.of("bootstrap.servers", "secret"), topic);
        assertThat(failureOf(start(ColTable.of(Price.class), unusable, Follower.OnError.STOP)))
                .hasMessageContaining("bootstrap.servers")
                .hasMessageNotContaining("secret");
    }

    /** Follows until the table has caught up, and returns a table that is restored from its snapshot. */
    private ColTable<Price> restoredAfterFollowing(KafkaFeed feed) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Follower follower = follow(prices, feed);
        prices.writeTo(file);
        follower.close();
        ColTable<Price> restored = ColTable.of(Price.class);
        restored.restore(new ByteArrayInputStream(file.toByteArray()));
        return restored;
    }

    @Test
    void goesOnFromASnapshot() {
        createTopic(2);
        put("a", 1);
        put("b", 2);
        ColTable<Price> restored = restoredAfterFollowing(feed());
        send("a", null);
        put("c", 3);

        FeedStatus status = follow(restored, feed()).status();

        assertThat(rows(restored)).containsExactlyInAnyOrder(new Price("b", 2), new Price("c", 3));
        assertThat(status.reloads()).isZero();
        assertThat(status.applied()).isEqualTo(2);
    }

    @Test
    void replaysIfTheMessagesAfterTheSnapshotAreGone() {
        createTopic(1);
        put("a", 1);
        ColTable<Price> restored = restoredAfterFollowing(feed());
        send("a", null);
        put("b", 2);
        get(broker.admin()
                .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
                .all());

        follow(restored, feed());

        assertThat(rows(restored)).containsExactly(new Price("b", 2));
    }

    @Test
    void replaysIfTheSnapshotIsAnotherShards() {
        createTopic(2);
        get(producer.send(message(0, "a", json("a", 1))));
        get(producer.send(message(1, "b", json("b", 2))));
        ColTable<Price> restored = restoredAfterFollowing(feed().shard(1, 2));
        assertThat(rows(restored)).containsExactly(new Price("b", 2));

        follow(restored, feed().shard(2, 2));

        assertThat(rows(restored)).containsExactly(new Price("a", 1));
    }

    @Test
    void replaysIfTheSnapshotIsOlderThanTheTombstones() {
        broker.create(
                topic,
                1,
                Map.of(
                        "cleanup.policy", "compact",
                        "delete.retention.ms", "50",
                        "segment.ms", "1",
                        "min.cleanable.dirty.ratio", "0"));
        put("b", 1);
        put("a", 1);
        ColTable<Price> restored = restoredAfterFollowing(feed());
        send("a", null);
        Await.until(() -> {
            put("b", 2); // The cleaner leaves the newest segment alone.
            return broker.read(topic, 1).stream()
                    .noneMatch(message -> message.key().equals("a"));
        });

        follow(restored, feed());

        assertThat(rows(restored)).containsExactly(new Price("b", 2));
    }

    @Test
    void replaysARecreatedTopic() {
        createTopic(1);
        put("old", 1);
        ColTable<Price> restored = restoredAfterFollowing(feed());
        ColTable<Price> live = ColTable.of(Price.class);
        Follower follower = follow(live, feed());

        get(broker.admin().deleteTopics(List.of(topic)).all());
        createTopic(1);
        try (KafkaProducer<byte[], byte[]> fresh = broker.producer(Map.of())) {
            get(fresh.send(message(0, "a", json("a", 1))));
            get(fresh.send(message(0, "b", json("b", 2))));
        }
        follow(restored, feed());
        Await.until(() -> follower.status().reloads() > 1);
        get(follower.catchUp());

        assertThat(rows(restored)).containsExactly(new Price("a", 1), new Price("b", 2));
        // It may have read the second message before it noticed, and a replay leaves such a row in its place.
        assertThat(rows(live)).containsExactlyInAnyOrderElementsOf(rows(restored));
    }

    @Test
    void keysThatMoveWithANewPartitionKeepTheirOrder() {
        createTopic(2);
        long time = System.currentTimeMillis();
        get(producer.send(new ProducerRecord<>(topic, 1, time, bytes("down"), bytes(json("down", 1)))));
        get(producer.send(new ProducerRecord<>(topic, 0, time, bytes("up"), bytes(json("up", 1)))));
        ColTable<Price> restored = restoredAfterFollowing(feed());
        ColTable<Price> live = ColTable.of(Price.class);
        Follower follower = follow(live, feed());

        broker.grow(topic, 3);
        try (KafkaProducer<byte[], byte[]> fresh = broker.producer(Map.of())) {
            get(fresh.send(new ProducerRecord<>(topic, 0, time + 1, bytes("down"), bytes(null))));
            get(fresh.send(new ProducerRecord<>(topic, 2, time + 1, bytes("up"), bytes(json("up", 2)))));
        }
        follow(restored, feed());
        get(follower.catchUp());

        assertThat(rows(restored)).isEqualTo(rows(live)).containsExactly(new Price("up", 2));
    }

    record Counter(@PrimaryKey int id, int count) {}

    record Stock(@PrimaryKey String shop, @PrimaryKey int item, int count) {}

    @Test
    void readsKeysAsProducersWriteThem() {
        createTopic(1);
        ColTable<Counter> counters = ColTable.of(Counter.class);
        Follower follower = follow(counters, feed());
        Map<Integer, byte[]> keys = Map.of(
                1, bytes("1"),
                2, bytes("'2'"),
                3, bytes("{'id':3}"),
                4, ByteBuffer.allocate(4).putInt(4).array(),
                5, ByteBuffer.allocate(8).putLong(5).array(),
                1234, bytes("1234"),
                825373493, bytes("1235")); // The bytes of this int are also digits.
        send("1235", "{'count':1}");
        keys.forEach((id, key) -> {
            get(producer.send(new ProducerRecord<>(topic, key, bytes("{'id':" + id + ",'count':0}"))));
            get(producer.send(new ProducerRecord<>(topic, key, null)));
        });
        get(follower.catchUp());

        assertThat(counters.query().list()).containsExactly(new Counter(1235, 1));
    }

    @Test
    void aKeyOfSeveralColumnsIsAnObject() {
        createTopic(1);
        send("{'shop':'berlin','item':1}", "{'count':5}");
        send("{'item':2,'shop':'berlin'}", "{'shop':'berlin','item':2,'count':6}");
        send("{'shop':'berlin','item':2}", null);
        ColTable<Stock> stock = ColTable.of(Stock.class);

        follow(stock, feed());

        assertThat(stock.query().list()).containsExactly(new Stock("berlin", 1, 5));
    }

    @Test
    void refusesATombstoneThatCouldNotFindItsRow() {
        createTopic(1);
        send("price-a", json("a", 1));
        Follower follower = follow(prices, feed());
        send("price-a", null);

        assertThat(failureOf(follower)).hasMessageContainingAll("offset 1", "keys are not the rows' [sku]");
    }

    @Test
    void takesTheUsersDeserializers() {
        createTopic(1);
        send("#a", "a=1");
        send("#b", "b=2");
        send("#c", "c:3");
        send("#a", null);
        Deserializer<Object> values = (name, bytes) -> {
            String text = new String(bytes, UTF_8);
            return switch (text.charAt(1)) {
                case '=' -> new Price(text.substring(0, 1), Integer.parseInt(text.substring(2)));
                case ':' -> Map.of("sku", text.substring(0, 1), "cents", text.substring(2));
                default -> null;
            };
        };
        Deserializer<String> keys = (name, bytes) -> new String(bytes, UTF_8).substring(1);

        Follower follower = follow(prices, feed().deserializer(values).keyDeserializer(keys));
        send("#b", "b?");

        assertThat(failureOf(follower)).hasMessageContainingAll("offset 4", "from the deserializer, got null");
        assertThat(rows(prices)).containsExactly(new Price("b", 2), new Price("c", 3));
    }

    @Test
    void readsDebeziumsTruncateAndFlatRows() {
        createTopic(1);
        KafkaFeed debezium = feed().format(KafkaFeed.Format.DEBEZIUM);
        send("{'sku':'a'}", "{'after':" + json("a", 1) + ",'op':'c'}");
        Follower follower = follow(prices, debezium);
        send("{'sku':'z'}", json("z", 0));
        send(null, "{'source':{'table':'prices'},'op':'t'}");
        send("{'sku':'b'}", "{'sku':'b','cents':2,'__deleted':'false'}");
        send("{'sku':'c'}", json("c", 3));
        send("{'sku':'c'}", "{'sku':'c','cents':null,'__deleted':'true'}");
        get(follower.catchUp());
        ColTable<Price> later = ColTable.of(Price.class);
        follow(later, debezium);

        assertThat(rows(prices)).isEqualTo(rows(later)).containsExactly(new Price("b", 2));
        assertThat(failureOf(start(ColTable.of(Price.class), feed(), Follower.OnError.STOP)))
                .hasMessageContaining("set the format to debezium");
    }
}
