package io.colql.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.OperatingSystemMXBean;
import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.Subscription;
import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;

/**
 * The Kafka feed beside a bare consumer that has Jackson bind each message to a record. Its argument is a broker's address,
 * and {@code .ci/kafka bench} runs it on a throw-away one. It is not JMH, since it times single events across threads.
 */
public final class KafkaBenchmark {
    private static final int PARTITIONS = 4;
    private static final int KEYS = 200_000;
    private static final int BACKLOG = 1_000_000;
    private static final int ROUNDS = 3;
    private static final int WARM_UP = 4_000;
    private static final int TIMED = 10_000;
    private static final ObjectReader JSON = new ObjectMapper().readerFor(Trade.class);

    /** A row with three indexes. */
    public record Trade(
            @PrimaryKey long id,
            @EqualityIndex int account,
            @SortedIndex double amount,
            String symbol,
            long number) {}

    private final Map<String, Object> client;
    private final String topic = "bench-" + UUID.randomUUID();
    private final Random random = new Random(1);

    private KafkaBenchmark(String address) throws Exception {
        this.client = Map.of("bootstrap.servers", address);
        try (Admin admin = Admin.create(client)) {
            admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                    .all()
                    .get();
        }
    }

    public static void main(String[] args) throws Exception {
        new KafkaBenchmark(args[0]).catchingUp();
        new KafkaBenchmark(args[0]).sendToVisible();
    }

    /** A replay builds the rows aside. A table that goes on from its position takes each batch as a commit. */
    private void catchingUp() {
        List<ColTable<Trade>> behind = IntStream.range(0, ROUNDS)
                .mapToObj(i -> ColTable.of(Trade.class))
                .toList();
        behind.forEach(this::catchUp);
        try (KafkaProducer<byte[], byte[]> producer = producer(20)) {
            IntStream.range(0, BACKLOG).forEach(number -> send(producer, number));
        }
        double[][] seconds = new double[3][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            Map<Long, Trade> map = new HashMap<>();
            long start = System.nanoTime();
            consume(BACKLOG, trade -> map.put(trade.id(), trade));
            seconds[0][round] = (System.nanoTime() - start) / 1e9;
            ColTable<Trade> replayed = ColTable.of(Trade.class);
            seconds[1][round] = catchUp(replayed);
            seconds[2][round] = catchUp(behind.get(round));
            for (ColTable<Trade> table : List.of(replayed, behind.get(round))) {
                if (table.size() != map.size()
                        || !table.query().stream().allMatch(row -> row.equals(map.get(row.id())))) {
                    throw new IllegalStateException("The table differs from the map");
                }
            }
        }
        double bare = percentile(seconds[0], 50);
        System.out.printf("Catching up on %,d changes, median of %d: bare reader %.2f s%n", BACKLOG, ROUNDS, bare);
        for (int way = 1; way <= 2; way++) {
            double feed = percentile(seconds[way], 50);
            String name = way == 1 ? "by a replay" : "from a position";
            System.out.printf("  %s: %.2f s, %.2f of the bare rate (target 0.5)%n", name, feed, bare / feed);
        }
    }

    private double catchUp(ColTable<Trade> table) {
        long start = System.nanoTime();
        try (Follower follower = Follower.start(table, KafkaFeed.of(client, topic))) {
            follower.catchUp().join();
            return (System.nanoTime() - start) / 1e9;
        }
    }

    /** Both read the same messages at the same time. A listener hears of a commit only after queries can see it. */
    private void sendToVisible() throws InterruptedException {
        int count = WARM_UP + TIMED;
        long[] sent = new long[count];
        long[] bare = new long[count];
        long[] visible = new long[count];
        CountDownLatch last = new CountDownLatch(1);
        ColTable<Trade> table = ColTable.of(Trade.class);
        try (Follower follower = Follower.start(table, KafkaFeed.of(client, topic))) {
            follower.catchUp().join();
            int[] seen = {0};
            Subscription listening = table.onChange(changes -> {
                long now = System.nanoTime();
                changes.forEach(change -> {
                    visible[(int) change.after().number()] = now;
                    if (++seen[0] == count) {
                        last.countDown();
                    }
                });
            });
            try (KafkaProducer<byte[], byte[]> producer = producer(0)) {
                CompletableFuture<Void> reader = CompletableFuture.runAsync(() ->
                        consume(count, trade -> bare[(int) trade.number()] = System.nanoTime()));
                long start = System.nanoTime();
                for (int number = 0; number < count; number++) {
                    LockSupport.parkNanos(start + TimeUnit.MILLISECONDS.toNanos(number) - System.nanoTime());
                    sent[number] = System.nanoTime();
                    send(producer, number, number);
                }
                reader.join();
                if (!last.await(1, TimeUnit.MINUTES)) {
                    throw new IllegalStateException("The table missed a change");
                }
            }
            listening.close();
            System.out.println("Send to visible, at 1,000 changes a second (target: within 10 ms of the bare median)");
            report("bare consumer", sent, bare);
            report("feed", sent, visible);
            idle();
        }
    }

    private static void report(String name, long[] sent, long[] arrived) {
        double[] millis = IntStream.range(WARM_UP, sent.length)
                .mapToDouble(i -> (arrived[i] - sent[i]) / 1e6)
                .toArray();
        System.out.printf("  %s: median %.2f ms, p99 %.2f ms%n", name, percentile(millis, 50), percentile(millis, 99));
    }

    private static void idle() throws InterruptedException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        TimeUnit.SECONDS.sleep(3); // For the compiler to finish.
        long before = system.getProcessCpuTime();
        TimeUnit.SECONDS.sleep(10);
        double percent = (system.getProcessCpuTime() - before) / 1e8;
        System.out.printf("An idle feed: %.1f%% of a core for the whole JVM (target 2%%)%n", percent);
    }

    private KafkaProducer<byte[], byte[]> producer(int lingerMillis) {
        Map<String, Object> settings = new HashMap<>(client);
        settings.putAll(Map.of("linger.ms", lingerMillis, "batch.size", lingerMillis == 0 ? 16_384 : 262_144));
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private void send(KafkaProducer<byte[], byte[]> producer, int number) {
        send(producer, random.nextInt(KEYS), number);
    }

    private void send(KafkaProducer<byte[], byte[]> producer, int id, int number) {
        String row = "{\"id\":" + id + ",\"account\":" + random.nextInt(10_000) + ",\"amount\":"
                + random.nextInt(1_000_000) / 100.0 + ",\"symbol\":\"S" + random.nextInt(500) + "\",\"number\":"
                + number + "}";
        var unused = producer.send(new ProducerRecord<>(topic, ("" + id).getBytes(UTF_8), row.getBytes(UTF_8)));
    }

    private void consume(int count, Consumer<Trade> action) {
        Map<String, Object> settings = new HashMap<>(client);
        settings.putAll(Map.of("isolation.level", "read_committed", "max.poll.records", 2_000));
        List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
        var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        try {
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            for (int read = 0; read < count; ) {
                for (ConsumerRecord<byte[], byte[]> message : consumer.poll(Duration.ofSeconds(1))) {
                    action.accept(JSON.readValue(message.value()));
                    read++;
                }
            }
        } finally {
            consumer.close(Duration.ZERO);
        }
    }

    private static double percentile(double[] values, int percent) {
        return Arrays.stream(values).sorted().toArray()[values.length * percent / 100];
    }
}
