package io.colql.internal.kafka;

import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has read. Snapshots store its text: {@code kafka <layout> <completeAt> <offset>,<offset>...}.
 *
 * @param layout see {@link TopicState#layout}
 * @param completeAt a time, in milliseconds since 1970, at which no unread message had been written
 * @param offsets the next to read, for each of the shard's partitions in order
 */
record TopicPosition(String layout, long completeAt, long[] offsets) {
    private static final Pattern TEXT = Pattern.compile("kafka (\\S+) (\\d{1,18}) (\\d{1,18}+(?:,\\d{1,18}+)*+)");

    /** Returns null for what another kind of feed wrote. */
    static @Nullable TopicPosition parse(@Nullable String text) {
        Matcher parts = TEXT.matcher(text == null ? "" : text);
        if (!parts.matches()) {
            return null;
        }
        long[] offsets = Arrays.stream(parts.group(3).split(","))
                .mapToLong(Long::parseLong)
                .toArray();
        return new TopicPosition(parts.group(1), Long.parseLong(parts.group(2)), offsets);
    }

    /**
     * Returns whether reading on from here misses nothing. Compaction keeps a tombstone for at least the retention after
     * it was written. Half of that is left for reading up to the end, and for clocks that differ.
     */
    boolean leadsOn(TopicState topic, long[] starts, Duration tombstoneRetention) {
        long age = topic.askedAt() - completeAt;
        if (!layout.equals(topic.layout())
                || offsets.length != starts.length
                || Math.abs(age) >= tombstoneRetention.toMillis() / 2) {
            return false;
        }
        for (int i = 0; i < offsets.length; i++) {
            if (offsets[i] < starts[i] || offsets[i] > topic.ends()[i]) {
                return false;
            }
        }
        return true;
    }

    String text() {
        StringBuilder text = new StringBuilder("kafka " + layout + " " + completeAt);
        for (int i = 0; i < offsets.length; i++) {
            text.append(i == 0 ? ' ' : ',').append(offsets[i]);
        }
        return text.toString();
    }
}
