package io.colql.internal.csv;

import io.colql.ColumnType.Kind;
import io.colql.internal.load.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Loads a date, datetime or timestamp column. The first cell whose readings differ fixes its order of day and month. */
final class TimeLoader extends CellLoader {
    private final TimeScanner time;
    private final Kind kind;
    private @Nullable Boolean dayFirst;

    TimeLoader(Context context, int cell, int column, Kind kind) {
        super(context, cell, column);
        this.time = context.settings().newTimeScanner();
        this.kind = kind;
        this.dayFirst = context.settings().dayFirst();
    }

    @Override
    void loadValue(char[] chars, int from, int to) {
        if (!time.scan(chars, from, to)) {
            throw mismatch(
                    kind == Kind.DATE
                            ? "a date with a four-digit year, such as 2024-03-04"
                            : "a time with a four-digit year, such as 2024-03-04 10:15:00");
        }
        boolean reading = time.epochDay(true) == time.epochDay(false) || dayFirst();
        if (time.epochDay(reading) == TimeScanner.NO_DAY) {
            throw inconsistent(reading ? "the day first" : "the month first", "dateOrder");
        }
        sink.set(column, value(reading));
    }

    private Object value(boolean reading) {
        long second = time.epochSecond(reading);
        if (time.hasOffset()) {
            return Times.convert(Instant.ofEpochSecond(second, time.nano()), kind, context.zone());
        }
        if (kind == Kind.DATE && !time.hasTime()) {
            return LocalDate.ofEpochDay(time.epochDay(reading));
        }
        return Times.convert(LocalDateTime.ofEpochSecond(second, time.nano(), ZoneOffset.UTC), kind, context.zone());
    }

    private boolean dayFirst() {
        if (dayFirst == null) {
            boolean possible = time.epochDay(true) != TimeScanner.NO_DAY;
            boolean ambiguous = possible && time.epochDay(false) != TimeScanner.NO_DAY;
            dayFirst = ambiguous ? context.survey().get().dayFirst(cell, cells.text(cell)) : possible;
        }
        return dayFirst;
    }
}
