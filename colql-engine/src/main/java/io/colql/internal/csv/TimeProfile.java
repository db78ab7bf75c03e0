package io.colql.internal.csv;

import io.colql.ColumnType;

/** What a column's cells come to when read as dates and times. */
final class TimeProfile {
    private static final int FIRST_NANOSECOND_YEAR = 1678;
    private static final int LAST_NANOSECOND_YEAR = 2261;

    private boolean dayFirst = true;
    private boolean monthFirst = true;
    private boolean someTimes;
    private boolean someOffsets;
    private boolean someLocal;
    private boolean nanoseconds;
    private boolean distant;

    /** Returns whether every cell is a date in this reading. */
    boolean isPossible(boolean dayComesFirst) {
        return dayComesFirst ? dayFirst : monthFirst;
    }

    boolean isPossible() {
        return dayFirst || monthFirst;
    }

    void ruleOut() {
        dayFirst = false;
        monthFirst = false;
    }

    /** Adds the scanner's current value. */
    void add(TimeScanner time) {
        dayFirst &= time.epochDay(true) != TimeScanner.NO_DAY;
        monthFirst &= time.epochDay(false) != TimeScanner.NO_DAY;
        someTimes |= time.hasTime();
        someOffsets |= time.hasOffset();
        someLocal |= !time.hasOffset();
        nanoseconds |= time.nano() % 1000 != 0;
        // The edge years count as distant, since an offset can carry them over.
        distant |= time.year() <= FIRST_NANOSECOND_YEAR || time.year() >= LAST_NANOSECOND_YEAR;
    }

    ColumnType type() {
        if (!someTimes) {
            return ColumnType.DATE;
        }
        if ((someOffsets && someLocal) || (distant && nanoseconds)) {
            return ColumnType.STRING;
        }
        int digits = distant ? 6 : 9;
        return someOffsets ? ColumnType.timestamp(digits) : ColumnType.datetime(digits);
    }
}
