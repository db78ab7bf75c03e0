package io.colql.internal.compute;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Operand;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import org.jspecify.annotations.Nullable;

/** How the cells of a date, time or duration count time. A <b>tick</b> is the time from one cell to the next. */
enum Timeline {
    DAYS,
    MICROS,
    NANOS;

    static final long NANOS_PER_SECOND = 1_000_000_000;
    static final long SECONDS_PER_DAY = 86_400;
    static final long NANOS_PER_DAY = SECONDS_PER_DAY * NANOS_PER_SECOND;
    private static final long MICROS_PER_SECOND = 1_000_000;

    /** Returns an operand's timeline, or refuses a use that needs one. */
    static Timeline of(Operand operand, String use) {
        return switch (operand.type().kind()) {
            case DATE -> DAYS;
            case TIME, DURATION -> NANOS;
            case DATETIME, TIMESTAMP, OFFSET_DATETIME -> operand.type().scale() == 9 ? NANOS : MICROS;
            default -> throw operand.codec().unsupported(use, "dates, times or durations");
        };
    }

    static boolean isInstant(ColumnType type) {
        return type.kind() == ColumnType.Kind.TIMESTAMP || type.kind() == ColumnType.Kind.OFFSET_DATETIME;
    }

    static void checkUnit(TemporalUnit unit) {
        boolean known = Arguments.present(unit, "unit") instanceof ChronoUnit plain
                ? plain.compareTo(ChronoUnit.MILLENNIA) <= 0
                : unit.equals(IsoFields.QUARTER_YEARS);
        if (!known) {
            String expected = "a ChronoUnit up to MILLENNIA, or IsoFields.QUARTER_YEARS";
            throw Messages.refusal(ErrorCode.INVALID_ARGUMENT, null, null, expected, unit);
        }
    }

    /**
     * Returns the zone by whose calendar a unit is counted in an operand, or null if it always has the same length there.
     * It refuses a unit that the operand does not have.
     */
    static @Nullable ZoneId calendarOf(Operand operand, TemporalUnit unit, @Nullable ZoneId zone, String use) {
        ColumnType.Kind kind = operand.type().kind();
        boolean months = unit.getDuration().compareTo(ChronoUnit.WEEKS.getDuration()) > 0;
        if (kind == ColumnType.Kind.DATE && unit.isTimeBased()) {
            throw operand.codec().unsupported(use + " in " + unit, "times");
        }
        if ((kind == ColumnType.Kind.TIME && unit.isDateBased()) || (kind == ColumnType.Kind.DURATION && months)) {
            throw operand.codec().unsupported(use + " in " + unit, "dates");
        }
        if (!isInstant(operand.type()) || unit.isTimeBased()) {
            return months ? ZoneOffset.UTC : null;
        }
        if (months && zone == null) {
            throw needsZone(operand, use + " in " + unit);
        }
        return zone;
    }

    static ColqlException needsZone(Operand instant, String use) {
        return instant.codec()
                .failure(ErrorCode.INVALID_ARGUMENT, use + " of an instant needs a time zone, such as ZoneOffset.UTC");
    }

    long tickNanos() {
        return this == DAYS ? NANOS_PER_DAY : this == MICROS ? 1_000 : 1;
    }

    long secondOf(long cell) {
        return this == DAYS
                ? cell * SECONDS_PER_DAY
                : this == MICROS ? Numbers.floorDiv(cell, MICROS_PER_SECOND) : Numbers.floorDiv(cell, NANOS_PER_SECOND);
    }

    /** Returns the cell of a second, which for dates is a midnight. */
    long cellOf(long second) {
        return this == DAYS
                ? Math.floorDiv(second, SECONDS_PER_DAY)
                : second * (this == MICROS ? MICROS_PER_SECOND : NANOS_PER_SECOND);
    }

    void toSeconds(long[] cells, int count) {
        for (int i = 0; i < count; i++) {
            cells[i] = secondOf(cells[i]);
        }
    }

    void toCells(long[] seconds, int count) {
        for (int i = 0; i < count; i++) {
            seconds[i] = cellOf(seconds[i]);
        }
    }

    int nanoOf(long cell) {
        return this == DAYS
                ? 0
                : (int)
                        (this == MICROS
                                ? Math.floorMod(cell, MICROS_PER_SECOND) * 1_000
                                : Math.floorMod(cell, NANOS_PER_SECOND));
    }

    /** Returns a cell as what a zone's clocks and calendar show. */
    ZonedDateTime inZone(long cell, ZoneId zone) {
        return Instant.ofEpochSecond(secondOf(cell), nanoOf(cell)).atZone(zone);
    }
}
