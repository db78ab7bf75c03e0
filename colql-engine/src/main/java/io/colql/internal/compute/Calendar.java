package io.colql.internal.compute;

import io.colql.internal.util.WholeNumbers;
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
    /** The longest stretch, in seconds: about 34 years, so that a {@link Reciprocal} takes any distance within it. */
    private static final long LONGEST = 1 << 30;

    /** Finding the changes of the clocks in more seconds than this, about 270 years, is not worth it. */
    private static final long LONGEST_SEARCH = 1L << 33;

    /** A stretch of units that are equally long, the first of which begins at {@code start}; or a part of one unit. */
    static final class Units extends Stretches.Stretch {
        private static final Reciprocal ONE_UNIT = new Reciprocal(0, 0, 0);

        private final long start;
        private final Reciprocal length;

        private Units(long from, long to, long start, Reciprocal length) {
            super(from, to);
            this.start = start;
            this.length = length;
        }

        long startOf(long second) {
            return start + length.roundDown(second - start);
        }
    }

    /** A stretch in which a zone has one offset. */
    static final class Period extends Stretches.Stretch {
        final int offset;

        /** The first second whose local time has not come before. */
        private final long firstNew;

        private Period(long from, long to, int offset, long firstNew) {
            super(from, to);
            this.offset = offset;
            this.firstNew = firstNew;
        }

        static Period around(long second, ZoneRules rules) {
            Instant instant = Instant.ofEpochSecond(second);
            ZoneOffsetTransition last = rules.previousTransition(instant.plusSeconds(1));
            ZoneOffsetTransition next = rules.nextTransition(instant);
            long from = second & -LONGEST;
            long to = from + LONGEST;
            return new Period(
                    last == null ? from : Math.max(from, last.toEpochSecond()),
                    next == null ? to : Math.min(to, next.toEpochSecond()),
                    rules.getOffset(instant).getTotalSeconds(),
                    last == null
                            ? from
                            : last.toEpochSecond() - last.getDuration().toSeconds());
        }
    }

    /** Returns the second at which a second's unit begins. */
    long startOf(long second) {
        ZoneOffset offset = rules.getOffset(Instant.ofEpochSecond(second));
        return secondOf(startOf(LocalDateTime.ofEpochSecond(second, 0, offset)), offset);
    }

    /** Returns a stretch around a second, in which the zone has one offset. */
    Units around(long second) {
        Period period = Period.around(second, rules);
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(period.offset);
        LocalDateTime local = startOf(LocalDateTime.ofEpochSecond(second, 0, offset));
        long from = local.toEpochSecond(offset);
        long firstRegular = unit.isTimeBased() ? period.from : Math.max(period.from, period.firstNew);
        long length = unit.getDuration().toSeconds();
        if (length <= ChronoUnit.WEEKS.getDuration().toSeconds() && from >= firstRegular) {
            long first = from - (from - firstRegular) / length * length;
            return new Units(first, period.to, first, Reciprocal.of(length));
        }
        // The calendar's last unit has no next one.
        long to = local.isAfter(LocalDateTime.MAX.minus(1, unit))
                ? LocalDateTime.MAX.toEpochSecond(offset) + 1
                : local.plus(1, unit).toEpochSecond(offset);
        return new Units(Math.max(from, period.from), Math.min(to, period.to), secondOf(local, offset), Units.ONE_UNIT);
    }

    /** Returns a number of seconds that the start of each unit is a multiple of, among those between two seconds. */
    long step(long first, long last) {
        if (last - first > LONGEST_SEARCH) {
            return 1;
        }
        Instant time = Instant.ofEpochSecond(first);
        long step = WholeNumbers.gcd(
                Math.min(unit.getDuration().toSeconds(), Timeline.SECONDS_PER_DAY),
                rules.getOffset(time).getTotalSeconds());
        for (ZoneOffsetTransition change = rules.nextTransition(time);
                change != null && change.toEpochSecond() <= last;
                change = rules.nextTransition(change.getInstant())) {
            step = WholeNumbers.gcd(
                    WholeNumbers.gcd(step, change.getOffsetAfter().getTotalSeconds()), change.toEpochSecond());
        }
        return step;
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
