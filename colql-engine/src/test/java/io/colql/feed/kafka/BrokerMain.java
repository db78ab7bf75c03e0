package io.colql.feed.kafka;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.utils.Time;

/** Runs Kafka's own broker on loopback until its input ends, and prints its address. It takes a folder and two ports. */
public final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        Path file = folder.resolve("server.properties");
        boolean isNew = Files.notExists(file);
        Files.writeString(file, """
                node.id=1
                process.roles=broker,controller
                log.dirs=%s
                listeners=PLAINTEXT://127.0.0.1:%s,CONTROLLER://127.0.0.1:%s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@127.0.0.1:%3$s
                controller.quorum.election.timeout.ms=200
                broker.heartbeat.interval.ms=200
                broker.session.timeout.ms=2000
                offsets.topic.replication.factor=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.backoff.ms=100
                log.cleaner.dedupe.buffer.size=4194304
                log.index.size.max.bytes=1048576
                num.network.threads=2
                num.io.threads=2
                """.formatted(folder.resolve("data").toString().replace('\\', '/'), args[1], args[2]));
        if (isNew) {
            StorageTool.execute(
                    new String[] {"format", "--cluster-id", "Y29scWwtdGVzdC1icm9rZQ", "--config", file.toString()},
                    System.err);
        }
        Properties settings = new Properties();
        try (var in = Files.newBufferedReader(file)) {
            settings.load(in);
        }
        new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM).startup();
        System.out.println("127.0.0.1:" + args[1]);
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }
}
