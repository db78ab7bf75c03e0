package io.colql.internal.kafka;

import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * What the brokers said of a topic.
 *
 * @param askedAt when they were asked, in milliseconds since 1970
 * @param layout the topic's id, its number of partitions and the shard. Offsets mean nothing under another layout
 * @param partitions the shard's, in order
 * @param ends the offset after each one's last message, counting those of open transactions. The last stable offset
 *     would not do: it passes a transaction only some time after its producer was told of the commit
 */
record TopicState(long askedAt, String layout, List<TopicPartition> partitions, long[] ends) {
    boolean isReachedBy(long[] offsets) {
        for (int i = 0; i < ends.length; i++) {
            if (offsets[i] < ends[i]) {
                return false;
            }
        }
        return true;
    }
}
