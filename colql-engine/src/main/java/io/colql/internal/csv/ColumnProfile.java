package io.colql.internal.csv;

import io.colql.ColumnType;
import io.colql.internal.load.Converter;
import io.colql.internal.load.Moment;
import io.colql.internal.load.Times;
import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Everything that one column's cells could still be. Each cell that is not null rules some of it out. */
final class ColumnProfile {
    boolean empty = true;
    boolean someBare;
    boolean someStartWithMonth;

    /** The first cell whose two readings differ, and its line. */
    @Nullable
    String doubt;

    long doubtLine;

    private final NumberProfile withPoint = new NumberProfile('.');
    private final NumberProfile withComma = new NumberProfile(',');
    private boolean someMoney;
    private boolean uuids = true;
    private boolean booleans = true;
    private int booleanWords;
    private boolean dayFirst = true;
    private boolean monthFirst = true;
    private boolean someDates;
    private boolean someTimes;
    private boolean someOffsets;
    private boolean someLocal;
    private boolean nanoseconds;
    private boolean distant;

    /** Amounts with a currency are not, since a number would lose it. */
    boolean isNumeric() {
        return !empty && !someMoney && (withPoint.possible || withComma.possible);
    }

    boolean isTemporal() {
        return !empty && (dayFirst || monthFirst);
    }

    NumberProfile numbers(char point) {
        return point == '.' ? withPoint : withComma;
    }

    /** Returns the decimal separator, if the cells allow only one. */
    @Nullable
    Character decimalSeparator() {
        return withPoint.possible == withComma.possible ? null : Character.valueOf(withPoint.possible ? '.' : ',');
    }

    /** Returns whether the day comes first, if the cells allow only one order. */
    @Nullable
    Boolean dayFirst() {
        return dayFirst == monthFirst ? null : dayFirst;
    }

    /** Returns the type of a column that is not numeric, with any dates read in this order. */
    ColumnType otherType(boolean dayComesFirst) {
        boolean dates = someDates && isTemporal() && (doubt == null || (dayComesFirst ? dayFirst : monthFirst));
        if (dates && !(someOffsets && someLocal) && !(distant && nanoseconds)) {
            int digits = distant ? 6 : 9;
            return !someTimes
                    ? ColumnType.DATE
                    : someOffsets ? ColumnType.timestamp(digits) : ColumnType.datetime(digits);
        } else if (!empty && booleans && Words.proveBoolean(booleanWords)) {
            return ColumnType.BOOLEAN;
        }
        return !empty && uuids ? ColumnType.UUID : ColumnType.STRING;
    }

    void add(Cells.Cell cell, long line, CsvSettings settings) {
        if (cell.isNull) {
            return;
        }
        empty = false;
        someBare |= !cell.quoted;
        if (cell.integer != Cells.NOT_INTEGER) {
            withPoint.add(cell.integer);
            withComma.add(cell.integer);
            dayFirst = monthFirst = booleans = uuids = false;
        } else if (withPoint.possible || withComma.possible || isTemporal() || booleans || uuids) {
            add(cell.text(), line, settings);
        }
    }

    private void add(String text, long line, CsvSettings settings) {
        Numeral pointed = withPoint.add(text);
        Numeral other = withComma.add(text);
        Numeral number = pointed != null ? pointed : other;
        someMoney |= number != null && !number.form().currency().isEmpty();
        Moment moment = number == null && isTemporal() ? Moment.parse(text, settings.dayFirst() == null) : null;
        if (moment != null || !Times.isInfinity(text)) {
            dayFirst &= moment != null && moment.dayFirst() != null;
            monthFirst &= moment != null && moment.monthFirst() != null;
        }
        boolean twoReadings = pointed != null && other != null && pointed.form().marked();
        if (moment != null) {
            twoReadings = !Objects.equals(moment.dayFirst(), moment.monthFirst());
            someStartWithMonth |= Character.isLetter(text.charAt(0));
            someDates = true;
            someTimes |= moment.time() != null;
            someOffsets |= moment.offset() != null;
            someLocal |= moment.offset() == null;
            nanoseconds |= moment.time() != null && moment.time().toNanoOfDay() % 1000 != 0;
            // Nanoseconds reach into these two years, but an offset can carry a time out of them.
            LocalDate date = Objects.requireNonNull(moment.date(moment.dayFirst() != null));
            distant |= date.getYear() <= 1678 || date.getYear() >= 2261;
        }
        if (twoReadings && doubt == null) {
            doubt = text;
            doubtLine = line;
        }
        int word = booleans ? Converter.booleanWord(text) : -1;
        booleans = word >= 0;
        booleanWords |= booleans ? 1 << word : 0;
        uuids = uuids && Words.toUuid(text) != null;
    }
}
