package io.colql.internal.kafka;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.ReloadNeeded;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Words the client's failures. Their own messages may quote settings, so they stay in the cause. */
final class TopicFailures {
    private TopicFailures() {}

    static RuntimeException of(Exception failure, String table, String topic) {
        Throwable origin = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            origin = cause;
            if (cause instanceof FeedException worded) {
                return worded;
            } else if (cause instanceof OffsetOutOfRangeException) {
                return new ReloadNeeded("the topic no longer holds the next message");
            } else if (cause instanceof UnknownTopicOrPartitionException || cause instanceof InvalidTopicException) {
                String create = "kafka-topics.sh --create --topic " + topic + " --config cleanup.policy=compact";
                return setup(table, "the topic does not exist", "correct its name, or run " + create, cause);
            } else if (cause instanceof AuthorizationException) {
                String grant = "allow the operations Read, Describe and DescribeConfigs on the topic " + topic;
                return setup(table, "the application may not read the topic", grant, cause);
            } else if (cause instanceof AuthenticationException) {
                String check = "check the consumer's security.protocol, sasl.* and ssl.* settings";
                return setup(table, "the brokers and the application do not accept each other", check, cause);
            } else if (cause instanceof ConfigException) {
                String check = "check bootstrap.servers and the consumer's other settings";
                return setup(table, "the Kafka client refuses its settings", check, cause);
            } else if (cause instanceof TimeoutException) {
                return new FeedException(ErrorCode.IO_ERROR, table, "the brokers do not answer", null, cause);
            }
        }
        String detail = "the Kafka client failed with " + origin.getClass().getName();
        return new FeedException(ErrorCode.IO_ERROR, table, detail, null, failure);
    }

    private static FeedException setup(String table, String detail, String remedy, Throwable cause) {
        return new FeedException(ErrorCode.FEED_SETUP, table, detail, remedy, cause);
    }
}
