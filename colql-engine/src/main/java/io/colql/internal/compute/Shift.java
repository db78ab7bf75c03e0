package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Extent;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A date, time or duration moved by a number of units, as {@code java.time} moves it. A duration counts as nanoseconds. */
public record Shift(
        boolean back, TemporalUnit unit, @Nullable ZoneId zone) implements Call {
    /** Months that end early and clocks that change put a result at most this far out of order. */
    private static final long SLACK_DAYS = 5;

    public Shift {
        Timeline.checkUnit(unit);
    }

    @Override
    public String function() {
        return back ? "minus" : "plus";
    }

    @Override
    public String shownArguments() {
        return ", " + unit.toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean keepsType() {
        return true;
    }

    @Override
    public Operand on(String table, String name, List<Operand> inputs) {
        Operand amount = inputs.get(1);
        if (!Numbers.isNumber(amount.type())
                || Numbers.isFloating(amount.type())
                || amount.type().scale() > 0) {
            throw amount.codec().unsupported(function() + " in " + unit, "a whole number");
        }
        return moved(table, name, inputs.get(0), amount);
    }

    public static Operand byDuration(String table, String name, Operand time, Operand duration, boolean back) {
        if (time.type().kind() == ColumnType.Kind.DATE
                && duration instanceof FixedValue fixed
                && fixed.cell() % Timeline.NANOS_PER_DAY == 0) {
            Operand days = FixedValue.of(table, name, fixed.cell() / Timeline.NANOS_PER_DAY);
            return new Shift(back, ChronoUnit.DAYS, null).moved(table, name, time, days);
        }
        return new Shift(back, ChronoUnit.NANOS, null).moved(table, name, time, duration);
    }

    private Operand moved(String table, String name, Operand time, Operand amount) {
        Timeline line = Timeline.of(time, function());
        ZoneId calendar = Timeline.calendarOf(time, unit, zone, function());
        return new Formula(table, name, time.type(), List.of(time, amount), List.of(this)) {
            @Override
            public @Nullable StoredColumn origin() {
                return time.origin();
            }

            @Override
            public CellSource open(Evaluator evaluator) {
                CellCodec range = (CellCodec) codec();
                CellSource[] sources = openInputs(evaluator);
                if (calendar != null) {
                    return new ByCalendar(range, sources, line, Shift.this, calendar, amount);
                }
                long nanos = unit.getDuration().toNanos();
                if (type().kind() == ColumnType.Kind.TIME) {
                    return new AroundTheClock(range, sources, back ? -nanos : nanos);
                }
                return nanos < line.tickNanos()
                        ? new ByFractions(range, sources, back)
                        : new ExactArithmetic.Sum(range, sources[0], 1, sources[1], nanos / line.tickNanos(), back);
            }
        };
    }

    /** Adds nanoseconds to microseconds, and cuts the result as a write would. */
    private static final class ByFractions extends CheckedCells {
        private final boolean back;

        ByFractions(Codec codec, CellSource[] inputs, boolean back) {
            super(codec, inputs);
            this.back = back;
        }

        @Override
        long apply(long[][] cells, int position) {
            long time = cells[0][position];
            long nanos = cells[1][position];
            long micros =
                    back ? Math.floorDiv(~nanos, 1_000) + (nanos % 1_000 == 0 ? 1 : 0) : Math.floorDiv(nanos, 1_000);
            return Math.abs(time >> 1) < Long.MAX_VALUE / 4 ? time + micros : TOO_LARGE;
        }

        @Override
        long[] bounds(Extent[] cells) {
            return corners(cells, 0);
        }

        @Override
        public long detail(int row) {
            return inputs[0].detail(row);
        }
    }

    /** A time of day goes on past midnight. */
    private static final class AroundTheClock extends CheckedCells {
        private final long unitNanos;

        AroundTheClock(Codec codec, CellSource[] inputs, long unitNanos) {
            super(codec, inputs);
            this.unitNanos = unitNanos;
        }

        @Override
        long apply(long[][] cells, int position) {
            long units = cells[1][position] % (Timeline.NANOS_PER_DAY / unitNanos);
            return Math.floorMod(cells[0][position] + units * unitNanos, Timeline.NANOS_PER_DAY);
        }

        @Override
        long[] bounds(Extent[] cells) {
            return new long[] {0, Timeline.NANOS_PER_DAY - 1};
        }
    }

    private static final class ByCalendar extends CheckedCells {
        private final Timeline line;
        private final Shift shift;
        private final ZoneId zone;
        private final long ticksPerDay;
        private final boolean local;
        /** How many days a day moves by, if all rows have one small amount. */
        private final @Nullable RecentAnswers distances;

        ByCalendar(CellCodec codec, CellSource[] inputs, Timeline line, Shift shift, ZoneId zone, Operand amount) {
            super(codec, inputs);
            this.line = line;
            this.shift = shift;
            this.zone = zone;
            this.ticksPerDay = Timeline.NANOS_PER_DAY / line.tickNanos();
            this.local = zone.equals(ZoneOffset.UTC);
            this.distances = amount instanceof FixedValue fixed && fixed.cell() == (byte) fixed.cell()
                    ? new RecentAnswers(day -> (int) (move(day, shift.back ? -fixed.cell() : fixed.cell()) - day))
                    : null;
        }

        private long move(long day, long amount) {
            return LocalDate.ofEpochDay(day).plus(amount, shift.unit).toEpochDay();
        }

        @Override
        long apply(long[][] cells, int position) {
            long time = cells[0][position];
            try {
                long amount = shift.back ? Math.negateExact(cells[1][position]) : cells[1][position];
                if (local) {
                    long day =
                            line == Timeline.DAYS ? time : Math.floorDiv(line.secondOf(time), Timeline.SECONDS_PER_DAY);
                    long moved = distances != null && day == (int) day ? day + distances.get(day) : move(day, amount);
                    return Math.addExact(Math.multiplyExact(moved, ticksPerDay), time - day * ticksPerDay);
                }
                long second = line.inZone(time, zone).plus(amount, shift.unit).toEpochSecond();
                return Math.addExact(
                        Math.multiplyExact(second, ticksPerDay / Timeline.SECONDS_PER_DAY),
                        line.nanoOf(time) / line.tickNanos());
            } catch (DateTimeException | ArithmeticException outOfRange) {
                return TOO_LARGE;
            }
        }

        @Override
        long[] bounds(Extent[] cells) {
            return corners(cells, SLACK_DAYS * ticksPerDay);
        }

        /** A time with an offset gets the zone's. */
        @Override
        public long detail(int row) {
            return line.inZone(cell(row), zone).getOffset().getTotalSeconds();
        }
    }
}
