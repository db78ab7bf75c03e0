package io.colql.internal.compute;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Store;
import io.colql.internal.type.CellCodec;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The start of the minute, day, month or other unit of the calendar that a date or time lies in. */
public final class Truncation extends Formula {
    private final Calendar calendar;

    private Truncation(String table, String name, Operand input, TemporalUnit unit, ZoneId zone) {
        super(table, name, input.type(), List.of(input), List.of(unit, zone));
        this.calendar = new Calendar(unit, zone.getRules());
    }

    public static boolean supports(TemporalUnit unit) {
        return unit instanceof ChronoUnit known
                ? known.compareTo(ChronoUnit.YEARS) <= 0
                : unit.equals(IsoFields.QUARTER_YEARS);
    }

    /** Takes a unit that it {@link #supports}. A date or a local time is cut as it is, whatever the zone. */
    public static Operand of(String table, String name, Operand input, TemporalUnit unit, @Nullable ZoneId zone) {
        ColumnType.Kind kind = input.type().kind();
        boolean instant = Timeline.isInstant(input.type());
        boolean fits = instant
                || kind == ColumnType.Kind.DATETIME
                || kind == (unit.isTimeBased() ? ColumnType.Kind.TIME : ColumnType.Kind.DATE);
        if (!fits) {
            throw input.codec().unsupported("truncate to " + unit, unit.isTimeBased() ? "times" : "dates or times");
        }
        Duration length = unit.getDuration();
        if (instant && zone == null && length.compareTo(Duration.ofMinutes(1)) > 0) {
            String detail = "truncating an instant to " + unit + " needs a time zone, such as ZoneOffset.UTC";
            throw new ColqlException(ErrorCode.INVALID_ARGUMENT, table, name, detail, null);
        }
        boolean zoned = instant && zone != null && length.toSeconds() > 0;
        if (!zoned && unit.isTimeBased()) {
            return unit.equals(ChronoUnit.NANOS) ? input : Bucket.ofTime(table, name, input, length);
        }
        return new Truncation(table, name, input, unit, zoned && zone != null ? zone : ZoneOffset.UTC);
    }

    @Override
    public @Nullable StoredColumn origin() {
        return input(0).origin();
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return new Cells(evaluator.cellsOf(input(0)), evaluator.store());
    }

    private final class Cells extends UnaryCells {
        private final CellCodec range = (CellCodec) codec();
        private final Timeline line = Timeline.of(input(0), "truncate");
        private final Store store;

        /** No unit starts more seconds than this before a time in it, however the clocks changed. */
        private final long reach = calendar.unit().getDuration().toSeconds() + 4 * Timeline.SECONDS_PER_DAY;

        /** Made on first need. Threads may race to do so, which only repeats some work. */
        private @Nullable Stretches<Calendar.Units> stretches;

        Cells(CellSource input, Store store) {
            super(codec(), input);
            this.store = store;
        }

        private boolean holds(long second) {
            return Numbers.productFits(second, Numbers.powerOfTen(type().scale()))
                    && range.isValid(line.cellOf(second));
        }

        @Override
        boolean fits(long cell) {
            if (!range.isValid(cell)) {
                return false;
            }
            long second = line.secondOf(cell);
            return holds(second - reach) || holds(calendar.startOf(second));
        }

        @Override
        long apply(long cell) {
            return line.cellOf(calendar.startOf(line.secondOf(cell)));
        }

        @Override
        Extent apply(Extent cells) {
            long earliest = line.secondOf(cells.min()) - reach;
            return range.isValid(cells.min()) && holds(earliest)
                    ? cells.between(line.cellOf(earliest), cells.max())
                    : Extent.OVERFLOWING;
        }

        @Override
        void applyInPlace(CellVector vector, int count) {
            long[] cells = vector.cells();
            vector.zeroNulls();
            line.toSeconds(cells, count);
            if (count < Stretches.FEW_ROWS) {
                for (int i = 0; i < count; i++) {
                    cells[i] = calendar.startOf(cells[i]);
                }
            } else {
                Stretches<Calendar.Units> known = stretches == null ? new Stretches<>(calendar::around) : stretches;
                stretches = known;
                for (int i = 0; i < count; i++) {
                    cells[i] = known.around(cells[i]).startOf(cells[i]);
                }
            }
            line.toCells(cells, count);
        }

        @Override
        public long step() {
            Extent cells = input.extent(store);
            if (line == Timeline.DAYS || cells.isEmpty()) {
                return 1;
            }
            return line.cellOf(calendar.step(line.secondOf(cells.min()) - reach, line.secondOf(cells.max())));
        }

        /** A time with an offset gets the zone's. */
        @Override
        public long detail(int row) {
            return calendar.rules()
                    .getOffset(Instant.ofEpochSecond(line.secondOf(cell(row))))
                    .getTotalSeconds();
        }
    }
}
