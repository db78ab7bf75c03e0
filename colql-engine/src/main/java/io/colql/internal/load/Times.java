package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts a source's time to the kind that a column of dates or times holds, without loss or guess. */
public final class Times {
    private Times() {}

    public static Object convert(LocalDateTime time, ColumnType.Kind kind, @Nullable ZoneId zone) {
        return switch (kind) {
            case TIMESTAMP -> time.toInstant(offsetAt(time, required(zone, time, "has no offset")));
            case OFFSET_DATETIME -> time.atOffset(offsetAt(time, required(zone, time, "has no offset")));
            // With a time of day it stays as it is, for the column to refuse.
            case DATE -> time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time;
            default -> time;
        };
    }

    public static Object convert(OffsetDateTime time, ColumnType.Kind kind, @Nullable ZoneId zone) {
        return kind == ColumnType.Kind.OFFSET_DATETIME ? time : convert(time.toInstant(), kind, zone);
    }

    /** A column that keeps offsets gets the zone's at that instant. */
    public static Object convert(Instant time, ColumnType.Kind kind, @Nullable ZoneId zone) {
        if (kind == ColumnType.Kind.TIMESTAMP) {
            return time;
        }
        ZoneId local = required(zone, time, "is an instant, and the column holds local times");
        try {
            OffsetDateTime shown = OffsetDateTime.ofInstant(time, local);
            return kind == ColumnType.Kind.OFFSET_DATETIME ? shown : convert(shown.toLocalDateTime(), kind, local);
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
