package io.colql.internal.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/** A consumer of fixed partitions, for which being woken is no failure. */
final class TopicConsumer implements AutoCloseable {
    private final Consumer<byte[], byte[]> consumer;
    private final List<TopicPartition> partitions;

    TopicConsumer(Map<String, Object> settings, List<TopicPartition> partitions, long[] offsets) {
        this.consumer = new KafkaConsumer<>(settings);
        this.partitions = partitions;
        consumer.assign(partitions);
        for (int i = 0; i < offsets.length; i++) {
            consumer.seek(partitions.get(i), offsets[i]);
        }
    }

    ConsumerRecords<byte[], byte[]> poll(Duration longest) {
        try {
            return consumer.poll(longest);
        } catch (WakeupException woken) {
            return ConsumerRecords.empty();
        }
    }

    /** Ends the wait of this poll or the next. Any thread may call it. */
    void wake() {
        consumer.wakeup();
    }

    /** Makes polls bring only these partitions. What was fetched of the others is kept. */
    void readOnly(List<TopicPartition> wanted) {
        List<TopicPartition> others = new ArrayList<>(partitions);
        others.removeAll(wanted);
        consumer.pause(others);
        consumer.resume(wanted);
    }

    /** Returns each partition's next offset. Unlike those of messages, it passes markers and aborted batches. */
    long[] positions() {
        while (true) {
            try {
                return partitions.stream().mapToLong(consumer::position).toArray();
            } catch (WakeupException woken) {
                // The caller looks for the reason before it polls again.
            }
        }
    }

    /** Returns whether all that is committed in a partition has been polled, so that only open transactions remain. */
    boolean isAtStableEnd(TopicPartition partition) {
        return consumer.currentLag(partition).orElse(1) == 0;
    }

    @Override
    public void close() {
        // An interrupt would make the client log errors. It has done its work, which was to end the run.
        boolean interrupted = Thread.interrupted();
        try {
            consumer.close(Duration.ZERO);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
