package io.colql.internal.compute;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * Cuts time, in seconds since 1970, into a zone's minutes, days, months or other units.
 *
 * <p>A unit whose local start the clocks skipped begins when they changed. Of an hour that comes twice, each pass is a
 * unit of its own, while a day begins at its first midnight.
 */
record Calendar(TemporalUnit unit, ZoneRules rules) {
    /** Seconds from {@code from} up to {@code to}, whose unit begins at {@code start}. */
    record Stretch(long from, long to, long start) {}

    /** Returns a stretch around a second: as much of its unit as has the same offset. */
    Stretch around(long second) {
        Instant instant = Instant.ofEpochSecond(second);
        ZoneOffset offset = rules.getOffset(instant);
        LocalDateTime local = startOf(LocalDateTime.ofEpochSecond(second, 0, offset));
        long from = local.toEpochSecond(offset);
        long to = local.getYear() == LocalDate.MAX.getYear()
                ? second + 1
                : local.plus(1, unit).toEpochSecond(offset);
        ZoneOffsetTransition last = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition next = rules.nextTransition(instant);
        return new Stretch(
                last == null ? from : Math.max(from, last.toEpochSecond()),
                next == null ? to : Math.min(to, next.toEpochSecond()),
                secondOf(local, offset));
    }

    private LocalDateTime startOf(LocalDateTime time) {
        LocalDate date = time.toLocalDate();
        if (unit.equals(ChronoUnit.WEEKS)) {
            return date.with(DayOfWeek.MONDAY).atStartOfDay();
        }
        if (unit.equals(ChronoUnit.MONTHS)) {
            return date.withDayOfMonth(1).atStartOfDay();
        }
        if (unit.equals(IsoFields.QUARTER_YEARS)) {
            return date.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
        }
        return unit.equals(ChronoUnit.YEARS) ? date.withDayOfYear(1).atStartOfDay() : time.truncatedTo(unit);
    }

    private long secondOf(LocalDateTime start, ZoneOffset current) {
        ZoneOffsetTransition change = rules.getTransition(start);
        if (change == null) {
            return start.toEpochSecond(rules.getOffset(start));
        }
        if (change.isGap()) {
            return change.toEpochSecond();
        }
        boolean repeats = unit.isTimeBased() && change.isValidOffset(current);
        return start.toEpochSecond(repeats ? current : change.getOffsetBefore());
    }
}
