package io.colql.internal.jdbc;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;

/** Times as databases keep them in text: ISO 8601, with a space or a T before the time of day. */
final class TimeText {
    private static final DateTimeFormatter FORMAT = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(ISO_LOCAL_TIME)
            .optionalStart()
            .appendPattern("[ ][XXXXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private TimeText() {}

    /** Returns the text of a SQL literal, such as {@code 2024-05-01 12:00:00}. */
    static String format(LocalDateTime time) {
        return time.toLocalDate() + " " + ISO_LOCAL_TIME.format(time);
    }

    /** Returns the {@code Instant}, {@code LocalDateTime} or {@code LocalDate} that text spells, or else the value. */
    static Object parse(Object value) {
        Object time = parseKeepingOffset(value);
        return time instanceof OffsetDateTime offset ? offset.toInstant() : time;
    }

    /** Returns what {@link #parse} does, but an {@code OffsetDateTime} in place of an {@code Instant}. */
    static Object parseKeepingOffset(Object value) {
        if (!(value instanceof String text)) {
            return value;
        }
        String iso = text.strip();
        int space = iso.indexOf(' ');
        if (space >= 0 && iso.indexOf(':') > space) {
            iso = iso.substring(0, space) + 'T' + iso.substring(space + 1);
        }
        try {
            TemporalAccessor time = FORMAT.parse(iso);
            if (time.query(TemporalQueries.localTime()) == null) {
                return LocalDate.from(time);
            }
            return time.query(TemporalQueries.offset()) == null ? LocalDateTime.from(time) : OffsetDateTime.from(time);
        } catch (DateTimeParseException e) {
            return value;
        }
    }
}
