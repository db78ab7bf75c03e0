package io.colql.feed.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real broker in a process of its own, which can be killed, and started again on its files. */
final class Broker implements AutoCloseable {
    static final long PATIENCE_SECONDS = 90;

    private final Path folder;
    private final int port;
    private final int controllerPort;
    private final Admin admin;
    private Process process;

    Broker(Path folder) throws IOException {
        this.folder = folder;
        try (ServerSocket one = freePort();
                ServerSocket other = freePort()) {
            this.port = one.getLocalPort();
            this.controllerPort = other.getLocalPort();
        }
        start();
        this.admin = Admin.create(settings());
    }

    private static ServerSocket freePort() throws IOException {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    /** Starts a small JVM on the tests' class path. */
    static Process launch(Class<?> main, String heap, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx" + heap,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        try {
            return new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void start() {
        process = launch(BrokerMain.class, "400m", folder, port, controllerPort);
        if (process.inputReader(UTF_8).lines().noneMatch(address()::equals)) {
            throw new IllegalStateException("The broker did not start");
        }
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    String address() {
        return "127.0.0.1:" + port;
    }

    Map<String, Object> settings() {
        return Map.of("bootstrap.servers", address());
    }

    Admin admin() {
        return admin;
    }

    /** Creates a topic, and waits until its partitions can be read. */
    void create(String topic, int partitions, Map<String, String> config) {
        get(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                .all());
        IntStream.range(0, partitions).forEach(partition -> awaitPartition(topic, partition));
    }

    void grow(String topic, int partitions) {
        get(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all());
        IntStream.range(0, partitions).forEach(partition -> awaitPartition(topic, partition));
    }

    private void awaitPartition(String topic, int partition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (true) {
            try {
                endOf(new TopicPartition(topic, partition));
                return;
            } catch (IllegalStateException e) {
                if (!(e.getCause() instanceof RetriableException) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }

    KafkaProducer<byte[], byte[]> producer(Map<String, Object> more) {
        Map<String, Object> settings = new HashMap<>(settings());
        settings.put("retry.backoff.ms", 10);
        settings.putAll(more);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Returns the committed messages that a topic still holds, once its open transactions have ended. */
    List<ConsumerRecord<String, String>> read(String topic, int partitions) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", address(), "fetch.max.wait.ms", 1, "isolation.level", "read_committed");
        List<ConsumerRecord<String, String>> messages = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            for (int i = 0; i < partitions; i++) {
                TopicPartition partition = new TopicPartition(topic, i);
                consumer.assign(List.of(partition));
                consumer.seekToBeginning(List.of(partition));
                for (long end = endOf(partition); consumer.position(partition) < end; ) {
                    consumer.poll(Duration.ofSeconds(1)).forEach(messages::add);
                }
            }
        }
        return messages;
    }

    private long endOf(TopicPartition partition) {
        return get(admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
                .offset();
    }

    static <V> V get(Future<V> future) {
        try {
            return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        kill();
    }
}
