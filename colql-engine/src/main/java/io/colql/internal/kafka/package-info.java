/** Follows a Kafka topic. Only this package and its facade touch the Kafka client, which is optional. */
@NullMarked
package io.colql.internal.kafka;

import org.jspecify.annotations.NullMarked;
