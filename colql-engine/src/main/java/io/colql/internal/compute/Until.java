package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.type.Codec;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The time from one date or time to another.
 *
 * @param unit what it is counted in, leaving out a part of one as {@code java.time} does; or null for a duration
 */
public record Until(@Nullable TemporalUnit unit, @Nullable ZoneId zone) implements Call {
    public Until {
        if (unit != null) {
            Timeline.checkUnit(unit);
        }
    }

    @Override
    public String function() {
        return "until";
    }

    @Override
    public String shownArguments() {
        return unit == null ? "" : ", " + unit.toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public Operand on(String table, String name, List<Operand> inputs) {
        Operand from = inputs.get(0);
        Timeline start = Timeline.of(from, function());
        if (!Ordering.areComparable(from.type(), inputs.get(1).type())) {
            String detail = "expected two times of one kind, got " + from.type() + " and "
                    + inputs.get(1).type();
            throw from.codec().failure(ErrorCode.TYPE_MISMATCH, detail);
        }
        Timeline end = Timeline.of(inputs.get(1), function());
        TemporalUnit counted = unit == null ? ChronoUnit.NANOS : unit;
        ZoneId calendar = unit == null ? null : Timeline.calendarOf(from, unit, zone, function());
        return new Formula(table, name, unit == null ? ColumnType.DURATION : ColumnType.INT64, inputs, List.of(this)) {
            @Override
            public CellSource open(Evaluator evaluator) {
                return new Cells(codec(), openInputs(evaluator), start, end, counted, calendar);
            }
        };
    }

    private static final class Cells extends CheckedCells {
        private final Timeline start;
        private final Timeline end;
        private final TemporalUnit unit;
        private final @Nullable ZoneId calendar;
        /** One of these two is 1. */
        private final long unitSeconds;

        private final long unitsPerSecond;
        private final long unitNanos;

        Cells(
                Codec codec,
                CellSource[] inputs,
                Timeline start,
                Timeline end,
                TemporalUnit unit,
                @Nullable ZoneId calendar) {
            super(codec, inputs);
            this.start = start;
            this.end = end;
            this.unit = unit;
            this.calendar = calendar;
            long seconds = unit.getDuration().toSeconds();
            this.unitSeconds = Math.max(1, seconds);
            this.unitNanos =
                    seconds > 0 ? Timeline.NANOS_PER_SECOND : unit.getDuration().toNanos();
            this.unitsPerSecond = Timeline.NANOS_PER_SECOND / unitNanos;
        }

        @Override
        long apply(long[][] cells, int position) {
            long from = cells[0][position];
            long to = cells[1][position];
            if (calendar != null) {
                return byCalendar(from, to, calendar);
            }
            long seconds = end.secondOf(to) - start.secondOf(from);
            long nanos = (long) end.nanoOf(to) - start.nanoOf(from);
            // Both parts get the same sign, so that dividing each cuts towards zero.
            long borrowed = (seconds ^ nanos) < 0 && nanos != 0 ? Long.signum(seconds) : 0;
            seconds -= borrowed;
            nanos += borrowed * Timeline.NANOS_PER_SECOND;
            if (unitsPerSecond == 1) {
                return seconds / unitSeconds;
            }
            long units = seconds * unitsPerSecond + (unitNanos == 1 ? nanos : nanos / unitNanos);
            boolean fits = Numbers.productFits(seconds, unitsPerSecond) && (seconds == 0 || (units ^ seconds) >= 0);
            return fits ? units : TOO_LARGE;
        }

        private long byCalendar(long from, long to, ZoneId zone) {
            try {
                return start == Timeline.DAYS
                        ? LocalDate.ofEpochDay(from).until(LocalDate.ofEpochDay(to), unit)
                        : start.inZone(from, zone).until(end.inZone(to, zone), unit);
            } catch (DateTimeException boundOfNoDate) {
                return TOO_LARGE;
            }
        }

        @Override
        long[] bounds(Extent[] cells) {
            boolean known = Arrays.stream(cells).allMatch(time -> time.min() > Long.MIN_VALUE);
            return known ? corners(cells, calendar == null ? 0 : 2) : new long[] {TOO_LARGE, TOO_LARGE};
        }
    }
}
