package io.colql.internal.csv;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Reads a date, with or without a time of day and an offset, and holds its parts until the next scan.
 *
 * <p>Dates are {@code 2024-03-04}, {@code 2024/3/4}, {@code 04.03.2024}, {@code 3/4/2024}, {@code 4 Mar 2024} or {@code
 * March 4, 2024}. Each has two readings, day first and month first, which differ only for digits before the year.
 */
final class TimeScanner {
    /** The day of a reading that is no date. */
    static final long NO_DAY = Long.MIN_VALUE;

    private static final Month[] MONTHS = Month.values();
    private static final int ISO_LENGTH = 19;
    private static final int NANO_DIGITS = 9;
    private static final int MAX_OFFSET_SECONDS = 18 * 3600;

    private final boolean dotsMeanDayFirst;
    private char[] chars = {};
    private int at;
    private int end;

    private int year;
    private long dayFirst;
    private long monthFirst;
    private boolean hasTime;
    private int secondOfDay;
    private int nano;
    private boolean hasOffset;
    private int offsetSeconds;

    /** Creates a scanner that, if told so, takes 03.04.2024 as every country that writes dots does. */
    TimeScanner(boolean dotsMeanDayFirst) {
        this.dotsMeanDayFirst = dotsMeanDayFirst;
    }

    /** Returns whether the text is a date or a time in at least one reading. */
    boolean scan(char[] text, int from, int to) {
        chars = text;
        at = from;
        end = to;
        hasTime = false;
        hasOffset = false;
        secondOfDay = 0;
        nano = 0;
        offsetSeconds = 0;
        if (scanIso()) {
            return true;
        }
        if (!scanDate() || (dayFirst == NO_DAY && monthFirst == NO_DAY)) {
            return false;
        }
        return at == end || (scanTime() && (at == end || (scanOffset() && at == end)));
    }

    /** Returns the days since 1970 in one reading, or {@link #NO_DAY}. */
    long epochDay(boolean dayComesFirst) {
        return dayComesFirst ? dayFirst : monthFirst;
    }

    /** Returns the seconds since 1970 in one reading: in UTC if it has an offset, and else on its own clock. */
    long epochSecond(boolean dayComesFirst) {
        return epochDay(dayComesFirst) * 86_400 + secondOfDay - offsetSeconds;
    }

    int year() {
        return year;
    }

    int nano() {
        return nano;
    }

    boolean hasTime() {
        return hasTime;
    }

    boolean hasOffset() {
        return hasOffset;
    }

    /** Reads the commonest form, 2024-03-04T10:15:00 with or without a Z, by position. */
    private boolean scanIso() {
        char[] c = chars;
        int i = at;
        boolean shaped = (end - i == ISO_LENGTH || (end - i == ISO_LENGTH + 1 && c[end - 1] == 'Z'))
                && c[i + 4] == '-'
                && c[i + 7] == '-'
                && (c[i + 10] == 'T' || c[i + 10] == ' ')
                && c[i + 13] == ':'
                && c[i + 16] == ':';
        if (!shaped) {
            return false;
        }
        int century = twoDigits(i);
        int yearOfCentury = twoDigits(i + 2);
        int hour = twoDigits(i + 11);
        int minute = twoDigits(i + 14);
        int second = twoDigits(i + 17);
        only(100 * century + yearOfCentury, twoDigits(i + 5), twoDigits(i + 8));
        if ((century | yearOfCentury | hour | minute | second) < 0
                || dayFirst == NO_DAY
                || hour > 23
                || minute > 59
                || second > 59) {
            return false;
        }
        hasTime = true;
        hasOffset = end - i > ISO_LENGTH;
        secondOfDay = 3600 * hour + 60 * minute + second;
        return true;
    }

    private int twoDigits(int i) {
        return NumberScanner.isDigit(chars[i]) && NumberScanner.isDigit(chars[i + 1])
                ? 10 * (chars[i] - '0') + (chars[i + 1] - '0')
                : -1;
    }

    private boolean scanDate() {
        int start = at;
        int first = digits(1, 8);
        int length = at - start;
        if (length == 0) {
            int month = monthName();
            int day = skip(' ') || skip('-') ? digits(1, 2) : -1;
            skip(',');
            return (skip(' ') || skip('-')) && only(digits(4, 4), month, day);
        }
        if (length == 8) {
            return only(first / 10_000, first / 100 % 100, first % 100);
        }
        char mark = at < end ? chars[at++] : 0;
        if (mark != '-' && mark != '/' && mark != '.' && mark != ' ') {
            return false;
        }
        if (length == 4) {
            int least = mark == '.' ? 2 : 1; // 2024.1.5 is a version.
            int month = digits(least, 2);
            return mark != ' ' && skip(mark) && only(first, month, digits(least, 2));
        }
        return length <= 2 && scanYearLast(first, mark);
    }

    private boolean scanYearLast(int first, char mark) {
        if (at < end && !NumberScanner.isDigit(chars[at])) {
            int month = monthName();
            return skip(mark) && only(digits(4, 4), month, first);
        }
        int second = digits(1, 2);
        if (mark == ' ' || !skip(mark)) {
            return false;
        }
        only(digits(4, 4), second, first);
        if (mark != '.' || !dotsMeanDayFirst) {
            monthFirst = epochDay(year, first, second);
        }
        return true;
    }

    private boolean only(int inYear, int month, int day) {
        year = inYear;
        dayFirst = epochDay(inYear, month, day);
        monthFirst = dayFirst;
        return true;
    }

    private static long epochDay(int year, int month, int day) {
        if (year < 1 || month < 1 || month > 12 || day < 1 || day > MONTHS[month - 1].length(Year.isLeap(year))) {
            return NO_DAY;
        }
        return LocalDate.of(year, month, day).toEpochDay();
    }

    /** Reads an English month, whole or cut to three letters or more. */
    private int monthName() {
        for (Month month : MONTHS) {
            int letters = matchingLetters(month.name());
            if (letters >= 3) {
                at += letters;
                skip('.');
                return month.getValue();
            }
        }
        return -1;
    }

    private boolean scanTime() {
        skip(',');
        if (!skip('T') && !skip(' ')) {
            return false;
        }
        int hour = digits(1, 2);
        int minute = skip(':') ? digits(2, 2) : -1;
        int second = 0;
        if (skip(':')) {
            second = digits(2, 2);
            if ((skip('.') || skip(',')) && !scanFraction()) {
                return false;
            }
        }
        skipSpace();
        boolean morning = skip("AM");
        if (morning || skip("PM")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (morning ? 0 : 12);
            skipSpace();
        }
        hasTime = true;
        secondOfDay = 3600 * hour + 60 * minute + second;
        return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60;
    }

    private boolean scanFraction() {
        int start = at;
        nano = digits(1, NANO_DIGITS);
        for (int length = at - start; length < NANO_DIGITS; length++) {
            nano *= 10;
        }
        return nano >= 0;
    }

    private boolean scanOffset() {
        hasOffset = true;
        if (skip("Z") || ((skip("UTC") || skip("GMT")) && at == end)) {
            return true;
        }
        boolean behind = skip('-');
        if (!behind && !skip('+')) {
            return false;
        }
        int hours = digits(2, 2);
        int minutes = skip(':') || at < end ? digits(2, 2) : 0;
        int seconds = 3600 * hours + 60 * minutes;
        offsetSeconds = behind ? -seconds : seconds;
        return hours >= 0 && minutes >= 0 && minutes < 60 && seconds <= MAX_OFFSET_SECONDS;
    }

    /** Reads up to {@code most} digits, and gives -1 for fewer than {@code least}. */
    private int digits(int least, int most) {
        int start = at;
        int limit = Math.min(end, start + most);
        int value = 0;
        int i = start;
        for (; i < limit && NumberScanner.isDigit(chars[i]); i++) {
            value = 10 * value + (chars[i] - '0');
        }
        at = i;
        return i - start < least ? -1 : value;
    }

    private void skipSpace() {
        if (!skip(' ')) {
            skip('\u202F'); // Recent locale data puts this before AM and PM.
        }
    }

    private boolean skip(char expected) {
        boolean found = at < end && chars[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skip(String upperCase) {
        boolean found = matchingLetters(upperCase) == upperCase.length();
        at += found ? upperCase.length() : 0;
        return found;
    }

    private int matchingLetters(String upperCase) {
        int count = 0;
        while (count < upperCase.length()
                && at + count < end
                && (chars[at + count] & ~0x20) == upperCase.charAt(count)) {
            count++;
        }
        return count;
    }
}
