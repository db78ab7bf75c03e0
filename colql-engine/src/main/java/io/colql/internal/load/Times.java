package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a source's time, and converts it to the kind that a column of dates or times holds, without loss or guess. */
public final class Times {
    private static final String INFINITY = "infinity";

    private Times() {}

    /** Returns whether a value is a database's word for a time before or after all others. */
    public static boolean isInfinity(Object value) {
        if (!(value instanceof String || value instanceof Converter.Special)) {
            return false;
        }
        String text = value.toString().strip();
        int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        return text.length() == sign + INFINITY.length() && text.substring(sign).equalsIgnoreCase(INFINITY);
    }

    /**
     * Returns the {@code LocalDate}, {@code LocalDateTime} or {@code OffsetDateTime} that text spells in ISO 8601, with a
     * space or a T before the time of day; or else null.
     */
    public static @Nullable Temporal parse(String written) {
        String text = written.strip();
        if (text.length() < "2024-05-31".length() || text.indexOf('-', 1) < "2024".length()) {
            return null;
        }
        Moment moment = text.charAt(4) == '-' && text.charAt(7) == '-' ? Moment.parse(text, true) : null;
        if (moment != null) {
            return moment.value(true);
        }
        // What only programs write: a year with a sign, an offset with seconds, or the name of a zone.
        try {
            if (text.indexOf(':') < 0) {
                return LocalDate.parse(text);
            }
            return (Temporal) DateTimeFormatter.ISO_DATE_TIME.parseBest(
                    text.replace(' ', 'T'), OffsetDateTime::from, LocalDateTime::from);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Returns the {@code Instant}, {@code LocalDateTime} or {@code LocalDate} that text spells, or else the value. */
    public static Object orderable(Object value) {
        Object time = value instanceof String text ? Objects.requireNonNullElse(parse(text), value) : value;
        return time instanceof OffsetDateTime offset ? offset.toInstant() : time;
    }

    /** Whatever is no date or time comes back as it is, for the column to refuse. */
    public static Object convert(Object value, ColumnType.Kind kind, @Nullable ZoneId zone) {
        if (value instanceof Instant time) {
            return fromInstant(time, kind, zone);
        } else if (value instanceof OffsetDateTime time) {
            return kind == ColumnType.Kind.OFFSET_DATETIME ? time : fromInstant(time.toInstant(), kind, zone);
        } else if (value instanceof LocalDate date && kind != ColumnType.Kind.DATE) {
            return fromLocal(date.atStartOfDay(), kind, zone);
        }
        return value instanceof LocalDateTime time ? fromLocal(time, kind, zone) : value;
    }

    private static Object fromLocal(LocalDateTime time, ColumnType.Kind kind, @Nullable ZoneId zone) {
        return switch (kind) {
            case TIMESTAMP -> time.toInstant(offsetAt(time, required(zone, time, "has no offset")));
            case OFFSET_DATETIME -> time.atOffset(offsetAt(time, required(zone, time, "has no offset")));
            // With a time of day it stays as it is, for the column to refuse.
            case DATE -> time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time;
            default -> time;
        };
    }

    /** A column that keeps offsets gets the zone's at that instant, or else UTC. */
    private static Object fromInstant(Instant time, ColumnType.Kind kind, @Nullable ZoneId zone) {
        if (kind == ColumnType.Kind.TIMESTAMP || (kind == ColumnType.Kind.OFFSET_DATETIME && zone == null)) {
            return time;
        }
        ZoneId local = required(zone, time, "is an instant, and the column holds local times");
        try {
            OffsetDateTime shown = OffsetDateTime.ofInstant(time, local);
            return kind == ColumnType.Kind.OFFSET_DATETIME ? shown : fromLocal(shown.toLocalDateTime(), kind, local);
        } catch (DateTimeException e) {
            throw new ColqlException(ErrorCode.OUT_OF_RANGE, null, null, time + " is beyond any calendar", e);
        }
    }

    private static ZoneId required(@Nullable ZoneId zone, Temporal time, String complaint) {
        if (zone == null) {
            throw unclear(time, complaint + "; set zone to say where its clock was");
        }
        return zone;
    }

    private static ZoneOffset offsetAt(LocalDateTime time, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.size() != 1) {
            String what = offsets.isEmpty() ? "was skipped" : "came twice";
            throw unclear(
                    time, what + " when the clocks of " + zone + " changed; give it an offset, or set a fixed zone");
        }
        return offsets.get(0);
    }

    private static ColqlException unclear(Temporal time, String complaint) {
        return new LoadException(ErrorCode.INVALID_SOURCE, time + " " + complaint, "a time " + complaint, null);
    }
}
