package io.colql.internal.snapshot;

import java.time.Instant;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How far a feed had come with a snapshot's rows. Its text is the feed's own position, or empty. If the moment is known,
 * its milliseconds since 1970 go before that, between two NUL characters.
 *
 * @param moment when the rows were last known to be all that the source had, which may be long before the file's time
 */
record Progress(@Nullable Instant moment, @Nullable String position) {
    private static final Pattern MOMENT = Pattern.compile("\0(\\d{1,15})\0");

    static Progress parse(@Nullable String text) {
        Matcher moment = MOMENT.matcher(text == null ? "" : text);
        if (text == null || !moment.lookingAt()) {
            return new Progress(null, text);
        }
        return new Progress(
                Instant.ofEpochMilli(Long.parseLong(moment.group(1))),
                moment.end() == text.length() ? null : text.substring(moment.end()));
    }

    String text() {
        return (moment == null ? "" : "\0" + Math.max(0, moment.toEpochMilli()) + "\0")
                + Objects.requireNonNullElse(position, "");
    }
}
