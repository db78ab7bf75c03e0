package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalField;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A field of a date or time, such as its year or its hour. */
public record Part(TemporalField field, @Nullable ZoneId zone) implements Call {
    public Part {
        boolean fits = Arguments.present(field, "field").range().isIntValue()
                && (field.isDateBased() || (field.isTimeBased() && field instanceof ChronoField));
        if (!fits) {
            String expected = "a field of a date or of the time of day that fits an int";
            throw Messages.refusal(ErrorCode.INVALID_ARGUMENT, null, null, expected, field);
        }
    }

    @Override
    public String function() {
        return "part";
    }

    @Override
    public String shownArguments() {
        return ", " + field.toString().toLowerCase(Locale.ROOT);
    }

    @Override
    public Operand on(String table, String name, List<Operand> inputs) {
        Operand time = inputs.get(0);
        boolean instant = Timeline.isInstant(time.type());
        ColumnType.Kind kind = time.type().kind();
        if (!instant
                && kind != ColumnType.Kind.DATETIME
                && kind != (field.isDateBased() ? ColumnType.Kind.DATE : ColumnType.Kind.TIME)) {
            throw time.codec().unsupported("the part " + field, field.isDateBased() ? "dates" : "times");
        }
        if (instant && zone == null) {
            throw Timeline.needsZone(time, "the part " + field);
        }
        ZoneRules rules = (instant && zone != null ? zone : ZoneOffset.UTC).getRules();
        return new Formula(table, name, ColumnType.INT32, inputs, List.of(this)) {
            @Override
            public CellSource open(Evaluator evaluator) {
                return new Cells(codec(), openInputs(evaluator), Timeline.of(time, function()), field, rules);
            }
        };
    }

    private static final class Cells extends StrictCells {
        private final Timeline line;
        private final TemporalField field;
        private final ZoneRules rules;
        private final RecentAnswers days = new RecentAnswers(this::ofDay);

        /** Made on first need. Threads may race to do so, which only repeats some work. */
        private @Nullable Stretches<Calendar.Period> periods;

        Cells(Codec codec, CellSource[] time, Timeline line, TemporalField field, ZoneRules rules) {
            super(codec, null, time);
            this.line = line;
            this.field = field;
            this.rules = rules;
        }

        private int ofDay(long day) {
            return LocalDate.ofEpochDay(day).get(field);
        }

        private int offsetAt(long second) {
            return rules.getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
        }

        @Override
        public long cell(int row) {
            return isNull(row) ? 0 : plainly(inputs[0].cell(row));
        }

        private int plainly(long time) {
            long second = line.secondOf(time);
            long local = second + (line == Timeline.DAYS ? 0 : offsetAt(second));
            return LocalDateTime.ofEpochSecond(local, line.nanoOf(time), ZoneOffset.UTC)
                    .get(field);
        }

        @Override
        protected void read(Frame frame, CellVector out) {
            long[] times = readInputs(frame, out)[0];
            long[] cells = out.cells();
            int count = frame.size();
            // A null's cell may be no time at all.
            System.arraycopy(times, 0, cells, 0, count);
            out.zeroNulls();
            if (line != Timeline.DAYS) {
                line.toSeconds(cells, count);
                addOffsets(cells, count);
                if (!field.isDateBased()) {
                    readClock(times, cells, count);
                    return;
                }
                for (int i = 0; i < count; i++) {
                    cells[i] = Numbers.floorDiv(cells[i], Timeline.SECONDS_PER_DAY);
                }
            }
            for (int i = 0; i < count; i++) {
                cells[i] = days.get(cells[i]);
            }
        }

        private void addOffsets(long[] seconds, int count) {
            if (rules.isFixedOffset()) {
                int offset = offsetAt(0);
                for (int i = 0; i < count; i++) {
                    seconds[i] += offset;
                }
            } else if (count < Stretches.FEW_ROWS) {
                for (int i = 0; i < count; i++) {
                    seconds[i] += offsetAt(seconds[i]);
                }
            } else {
                Stretches<Calendar.Period> known =
                        periods == null ? new Stretches<>(second -> Calendar.Period.around(second, rules)) : periods;
                periods = known;
                for (int i = 0; i < count; i++) {
                    seconds[i] += known.around(seconds[i]).offset;
                }
            }
        }

        /** A field of the clock counts its units within a larger one. Where it begins at 1, its last value stands for 0. */
        private void readClock(long[] times, long[] seconds, int count) {
            Duration unit = field.getBaseUnit().getDuration();
            Duration range = field.getRangeUnit().getDuration();
            if (unit.toSeconds() == 0) {
                for (int i = 0; i < count; i++) {
                    long nanos = Math.floorMod(seconds[i], range.toSeconds()) * Timeline.NANOS_PER_SECOND;
                    seconds[i] = (nanos + line.nanoOf(times[i])) / unit.toNanos();
                }
                return;
            }
            Reciprocal units = Reciprocal.of(unit.toSeconds());
            Reciprocal ranges = Reciprocal.of(range.toSeconds());
            for (int i = 0; i < count; i++) {
                long ofDay =
                        seconds[i] - Numbers.floorDiv(seconds[i], Timeline.SECONDS_PER_DAY) * Timeline.SECONDS_PER_DAY;
                seconds[i] = units.quotientOf(ofDay - ranges.roundDown(ofDay));
            }
            long ofZero = field.range().getMaximum();
            for (int i = 0, end = field.range().getMinimum() == 0 ? 0 : count; i < end; i++) {
                seconds[i] = seconds[i] == 0 ? ofZero : seconds[i];
            }
        }

        @Override
        public Extent extent(int page) {
            Extent times = inputs[0].extent(page);
            if (field == ChronoField.YEAR && !times.isEmpty() && isDate(times)) {
                // Clocks that are set back can return to the year before.
                return times.between(plainly(times.min()) - 1L, plainly(times.max()) + 1L);
            }
            return times.between(field.range().getMinimum(), field.range().getMaximum());
        }

        private boolean isDate(Extent times) {
            return line != Timeline.DAYS
                    || (ChronoField.EPOCH_DAY.range().isValidValue(times.min())
                            && ChronoField.EPOCH_DAY.range().isValidValue(times.max()));
        }
    }
}
