package io.colql.feed.kafka;

import static io.colql.feed.kafka.Broker.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.feed.Await;
import io.colql.feed.FeedStatus;
import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import io.colql.feed.kafka.Instance.Account;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Run by {@code .ci/kafka}. The property {@code colql.seed} repeats the faults and the writes, though not their timing. */
@Tag("long")
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class KafkaFaultsTest extends SharedBroker {
    private static final long SEED = Long.getLong("colql.seed", 17);
    private static final int WRITERS = 3;
    private static final int KEYS = 600;

    private enum Fault {
        KILL_INSTANCE,
        KILL_BROKER,
        KILL_BOTH,
        ADD_PARTITION
    }

    private final Random random = new Random(SEED);
    private final AtomicLong versions = new AtomicLong();
    private final AtomicLong commits = new AtomicLong();
    private final Process[] instances = new Process[3];
    private volatile boolean writing;
    private int partitions = 3;

    @TempDir
    Path snapshots;

    @Test
    void threeInstancesEqualTheTopicAfterEachFault() throws IOException {
        broker.create(topic, partitions, Map.of("cleanup.policy", "compact", "segment.ms", "1000"));
        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        faults.addAll(List.of(Fault.KILL_INSTANCE, Fault.KILL_INSTANCE));
        Collections.shuffle(faults, random);
        int resumed = 0;
        try {
            IntStream.range(0, instances.length).forEach(this::launch);
            for (Fault fault : faults) {
                writeThrough(fault);
                String truth = committedRows().toString();
                for (Process instance : instances) {
                    instance.getOutputStream().write('\n');
                    instance.getOutputStream().flush();
                    resumed += "0".equals(instance.inputReader(UTF_8).readLine()) ? 1 : 0;
                    assertThat(instance.inputReader(UTF_8).readLine())
                            .as("after %s, with seed %d", fault, SEED)
                            .hasSizeGreaterThan(KEYS)
                            .isEqualTo(truth);
                }
            }
        } finally {
            writing = false;
            IntStream.range(0, instances.length).forEach(this::kill);
        }
        assertThat(resumed)
                .as("answers of instances that went on from a snapshot")
                .isPositive();
        System.out.println(commits + " transactions of " + versions + " messages went through " + faults);
    }

    private void writeThrough(Fault fault) {
        writing = true;
        CompletableFuture<?>[] writers = IntStream.range(0, WRITERS)
                .mapToObj(writer -> {
                    Random own = new Random(random.nextLong());
                    return CompletableFuture.runAsync(() -> write(writer, own), work -> new Thread(work).start());
                })
                .toArray(CompletableFuture<?>[]::new);
        awaitCommits();
        int victim = random.nextInt(instances.length);
        boolean killsInstance = fault == Fault.KILL_INSTANCE || fault == Fault.KILL_BOTH;
        if (killsInstance) {
            assertThat(instances[victim].isAlive()).isTrue();
            kill(victim);
            awaitCommits();
            launch(victim);
        }
        if (fault == Fault.KILL_BROKER || fault == Fault.KILL_BOTH) {
            broker.kill();
            broker.start();
        } else if (fault == Fault.ADD_PARTITION) {
            broker.grow(topic, ++partitions); // The next round's producers learn of it, and move keys.
        }
        awaitCommits();
        writing = false;
        get(CompletableFuture.allOf(writers));
    }

    private void awaitCommits() {
        long goal = commits.get() + 50 + random.nextInt(50);
        Await.until(() -> commits.get() >= goal);
    }

    /** Each writer has keys of its own, so that a key's versions are sent in order. */
    private void write(int writer, Random own) {
        for (boolean clean = false; !clean; ) {
            KafkaProducer<byte[], byte[]> transactions = broker.producer(Map.of("transactional.id", topic + writer));
            try {
                transactions.initTransactions();
                while (writing) {
                    transact(transactions, writer, own);
                }
                clean = true;
            } catch (KafkaException broken) {
                // The next producer's start ends what this one left open.
            } finally {
                transactions.close(Duration.ZERO);
            }
        }
    }

    private void transact(KafkaProducer<byte[], byte[]> transactions, int writer, Random own) {
        boolean aborts = own.nextInt(6) == 0;
        transactions.beginTransaction();
        for (int i = own.nextInt(30); i >= 0; i--) {
            int id = own.nextInt(KEYS / WRITERS) * WRITERS + writer;
            long version = versions.incrementAndGet();
            String row = own.nextInt(5) == 0 ? null : json(id, aborts ? -version : version);
            ProducerRecord<byte[], byte[]> message = message(null, Integer.toString(id), row);
            message.headers().add("version", bytes(Long.toString(version)));
            var unused = transactions.send(message);
        }
        if (aborts) {
            transactions.flush();
            transactions.abortTransaction();
        } else {
            transactions.commitTransaction();
            commits.incrementAndGet();
        }
    }

    private static String json(int id, long version) {
        return "{'id':" + id + ",'version':" + version + "}";
    }

    /** A writer cannot know how a broken commit ended, so the truth is what a plain consumer reads. */
    private Map<Integer, Long> committedRows() {
        List<ConsumerRecord<String, String>> messages = broker.read(topic, partitions);
        messages.sort(Comparator.comparingLong(KafkaFaultsTest::versionOf));
        Map<Integer, Long> rows = new TreeMap<>();
        for (ConsumerRecord<String, String> message : messages) {
            rows.compute(
                    Integer.valueOf(message.key()), (id, old) -> message.value() == null ? null : versionOf(message));
        }
        return rows;
    }

    private static long versionOf(ConsumerRecord<?, ?> message) {
        return Long.parseLong(new String(message.headers().lastHeader("version").value(), UTF_8));
    }

    private void launch(int instance) {
        instances[instance] =
                Broker.launch(Instance.class, "128m", broker.address(), topic, snapshots.resolve(instance + ".colql"));
    }

    private void kill(int instance) {
        if (instances[instance] != null) {
            instances[instance].destroyForcibly().onExit().join();
        }
    }

    @Test
    void aTableServesItsRowsThroughABreakAndSaysSo() {
        createTopic(1);
        send("1", json(1, 1));
        ColTable<Account> accounts = ColTable.of(Account.class);
        Map<String, Object> impatient = Map.of("bootstrap.servers", broker.address(), "default.api.timeout.ms", 2000);
        Follower follower = follow(accounts, KafkaFeed.of(impatient, topic));

        broker.kill();
        try {
            Await.until(() -> follower.status().state() == FeedStatus.State.RECOVERING);
            assertThat(follower.status().lastError()).contains("the brokers do not answer");
            assertThat(accounts.query().list()).containsExactly(new Account(1, 1));
        } finally {
            broker.start();
        }
        send("2", json(2, 2));
        get(follower.catchUp());

        assertThat(accounts.size()).isEqualTo(2);
        assertThat(follower.status())
                .extracting(FeedStatus::state, FeedStatus::reloads)
                .containsExactly(FeedStatus.State.LIVE, 1L);
    }

    @Test
    void fourShardsTogetherHoldEachKeyExactlyOnce() {
        createTopic(10);
        Map<Integer, Account> expected = new HashMap<>();
        writeAtRandom(expected);
        List<ColTable<Account>> shards = new ArrayList<>();
        List<Follower> followers = new ArrayList<>();
        for (int shard = 1; shard <= 4; shard++) {
            shards.add(ColTable.of(Account.class));
            followers.add(follow(shards.get(shard - 1), feed().shard(shard, 4)));
        }
        writeAtRandom(expected);
        followers.forEach(follower -> get(follower.catchUp()));

        assertThat(shards).allMatch(shard -> shard.size() > expected.size() / 10);
        assertThat(shards.stream()
                        .flatMap(shard -> shard.query().stream())
                        .sorted(Comparator.comparingInt(Account::id))
                        .toList())
                .isEqualTo(List.copyOf(new TreeMap<>(expected).values()));
    }

    private void writeAtRandom(Map<Integer, Account> expected) {
        List<Future<?>> sends = new ArrayList<>();
        for (int i = 0; i < 50_000; i++) {
            int id = random.nextInt(20_000);
            Account row = random.nextInt(5) == 0 ? null : new Account(id, versions.incrementAndGet());
            expected.compute(id, (key, old) -> row);
            sends.add(producer.send(message(null, "" + id, row == null ? null : json(id, row.version()))));
        }
        sends.forEach(Broker::get);
    }
}
