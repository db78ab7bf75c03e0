package io.colql.internal.kafka;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Merges partitions by their messages' timestamps, keeping each one's own order.
 *
 * <p>When a topic gains a partition, keys move, and a key's history then lies in two partitions. Nothing in Kafka says
 * that this has happened. Read in any other order, an old row could replace a newer one, or outlive its tombstone.
 */
final class TimeOrder {
    private final Map<Integer, Queue<ConsumerRecord<byte[], byte[]>>> waiting = new HashMap<>();
    private final Queue<Queue<ConsumerRecord<byte[], byte[]>>> byFirstMessage = new PriorityQueue<>(
            Comparator.comparingLong(queue -> queue.element().timestamp()));

    void add(ConsumerRecords<byte[], byte[]> messages) {
        for (TopicPartition partition : messages.partitions()) {
            var queue = waiting.computeIfAbsent(partition.partition(), unused -> new ArrayDeque<>());
            boolean wasEmpty = queue.isEmpty();
            if (queue.addAll(messages.records(partition)) && wasEmpty) {
                byFirstMessage.add(queue);
            }
        }
    }

    /**
     * Passes on messages until an earlier one could still come.
     *
     * @param unfinished the partitions that have more to read
     * @return those of them that must be read before the merge can go on
     */
    List<TopicPartition> drain(List<TopicPartition> unfinished, Consumer<ConsumerRecord<byte[], byte[]>> next) {
        List<TopicPartition> needed = emptyAmong(unfinished);
        while (needed.isEmpty() && !byFirstMessage.isEmpty()) {
            var queue = byFirstMessage.remove();
            next.accept(queue.remove());
            if (queue.isEmpty()) {
                needed = emptyAmong(unfinished);
            } else {
                byFirstMessage.add(queue);
            }
        }
        return needed;
    }

    private List<TopicPartition> emptyAmong(List<TopicPartition> partitions) {
        List<TopicPartition> empty = new ArrayList<>();
        for (TopicPartition partition : partitions) {
            var queue = waiting.get(partition.partition());
            if (queue == null || queue.isEmpty()) {
                empty.add(partition);
            }
        }
        return empty;
    }
}
