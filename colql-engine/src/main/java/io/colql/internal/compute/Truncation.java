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
import io.colql.internal.type.CellCodec;
import io.colql.internal.util.PerThread;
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
    private static final long SECONDS_PER_DAY = 86_400;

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
        return new Cells(evaluator.cellsOf(input(0)));
    }

    private final class Cells extends UnaryCells {
        /** A memo has two stretches for each of so many slots. */
        private static final int SLOTS = 4096;

        /** Fewer rows than this are not worth a memo. */
        private static final int FEW_ROWS = 32;

        private final CellCodec range = (CellCodec) codec();
        private final boolean dates = type().kind() == ColumnType.Kind.DATE;
        private final long cellsPerSecond = Numbers.powerOfTen(type().scale());

        /** No unit starts more seconds than this before a time in it, however the clocks changed. */
        private final long reach = calendar.unit().getDuration().toSeconds() + 4 * SECONDS_PER_DAY;

        /** A slot is for two to this power of seconds, which is at most one unit, and so meets two at most. */
        private final int slotShift =
                63 - Long.numberOfLeadingZeros(calendar.unit().getDuration().toSeconds());

        private final PerThread<Calendar.Stretch[]> memos = new PerThread<>(() -> new Calendar.Stretch[2 * SLOTS]);

        Cells(CellSource input) {
            super(codec(), input);
        }

        private long secondOf(long cell) {
            return dates ? cell * SECONDS_PER_DAY : Math.floorDiv(cell, cellsPerSecond);
        }

        private long cellOf(long second) {
            return dates ? Math.floorDiv(second, SECONDS_PER_DAY) : second * cellsPerSecond;
        }

        private boolean holds(long second) {
            return Numbers.productFits(second, cellsPerSecond) && range.isValid(cellOf(second));
        }

        @Override
        boolean fits(long cell) {
            if (!range.isValid(cell)) {
                return false;
            }
            long second = secondOf(cell);
            return holds(second - reach) || holds(calendar.around(second).start());
        }

        @Override
        long apply(long cell) {
            return cellOf(calendar.around(secondOf(cell)).start());
        }

        @Override
        Extent apply(Extent cells) {
            long earliest = secondOf(cells.min()) - reach;
            return range.isValid(cells.min()) && holds(earliest)
                    ? cells.between(cellOf(earliest), cells.max())
                    : Extent.OVERFLOWING;
        }

        @Override
        void applyInPlace(CellVector vector, int count) {
            long[] cells = vector.cells();
            Calendar.Stretch[] memo = count < FEW_ROWS ? null : memos.get();
            for (int i = 0; i < count; i++) {
                if (!vector.isNull(i)) {
                    cells[i] = memo == null ? apply(cells[i]) : cellOf(startOf(secondOf(cells[i]), memo));
                }
            }
        }

        private long startOf(long second, Calendar.Stretch[] memo) {
            int slot = 2 * (int) (second >> slotShift & (SLOTS - 1));
            for (int way = 0; way < 2; way++) {
                Calendar.Stretch known = memo[slot + way];
                if (known != null && second >= known.from() && second < known.to()) {
                    return known.start();
                }
            }
            Calendar.Stretch found = calendar.around(second);
            memo[slot + (found.from() >> slotShift < second >> slotShift ? 0 : 1)] = found;
            return found.start();
        }

        /** A time with an offset gets the zone's. */
        @Override
        public long detail(int row) {
            return calendar.rules()
                    .getOffset(Instant.ofEpochSecond(secondOf(cell(row))))
                    .getTotalSeconds();
        }
    }
}
