package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a duration as databases, spreadsheets and people write it, without loss or guess. A day is 24 hours. */
final class Durations {
    private static final int MAX_CHARS = 100;

    /** Debezium writes every field of an interval. */
    private static final String NO_MONTHS = "p0y0m";

    /** The days and the clock each have their own sign, in PostgreSQL and Python alike. */
    private static final Pattern DAYS_AND_CLOCK =
            Pattern.compile("(?:([-+]?\\d{1,9}) days?,? )?([-+]?)(\\d{1,12}):([0-5]\\d):([0-5]\\d(?:[.,]\\d{1,9})?)");

    private static final Pattern AMOUNT =
            Pattern.compile("\\G(\\d{1,19}(?:\\.\\d{1,9})?)\\h?([a-z\u00B5]+)(?:,?\\h(?:and\\h)?)?");
    private static final Pattern MONTHS = Pattern.compile("mon|year|^[-+]?p[^t]*[ym]");
    private static final Pattern TWO_FIELDS = Pattern.compile("[-+]?\\d+:\\d\\d");
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d+(?:[.,]\\d+)?");

    private Durations() {}

    /** Returns null for text that is no duration, and refuses one whose length is unclear. */
    static @Nullable Duration parse(String written) {
        if (written.length() > MAX_CHARS) {
            return null;
        }
        String text = written.strip().toLowerCase(Locale.ROOT);
        text = text.startsWith(NO_MONTHS) ? "p" + text.substring(NO_MONTHS.length()) : text;
        Matcher clock = DAYS_AND_CLOCK.matcher(text);
        if (clock.matches()) {
            Duration time = Duration.parse(
                    clock.group(2) + "PT" + clock.group(3) + "H" + clock.group(4) + "M" + clock.group(5) + "S");
            return clock.group(1) == null ? time : time.plusDays(Long.parseLong(clock.group(1)));
        } else if (MONTHS.matcher(text).find()) {
            throw unclear(written, "counts months or years, which have no fixed length; give it in days");
        } else if (TWO_FIELDS.matcher(text).matches()) {
            throw unclear(written, "could be hours and minutes, or minutes and seconds; write it as h:mm:ss");
        } else if (NUMBER.matcher(text).matches()) {
            throw unclear(written, "has no unit; add one, as in 90s, or load it as a number");
        }
        return text.matches("[-+]?p.*") ? iso(text) : amounts(text);
    }

    private static @Nullable Duration iso(String text) {
        try {
            return Duration.parse(text);
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    /** Reads such as {@code 1h30m} or {@code -2 days, 1.5 hours}, where the sign is that of the whole. */
    private static @Nullable Duration amounts(String text) {
        boolean negative = text.startsWith("-");
        String amounts = negative ? text.substring(1) : text;
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher amount = AMOUNT.matcher(amounts); amount.find(); end = amount.end()) {
            ChronoUnit unit = unit(amount.group(2));
            if (unit == null) {
                return null;
            }
            nanos = nanos.add(new BigDecimal(amount.group(1))
                    .multiply(BigDecimal.valueOf(unit.getDuration().toNanos())));
        }
        if (end == 0 || end < amounts.length()) {
            return null;
        }
        try {
            return Duration.ofNanos((negative ? nanos.negate() : nanos).longValueExact());
        } catch (ArithmeticException e) {
            throw Messages.refusal(
                    ErrorCode.OUT_OF_RANGE, null, null, "whole nanoseconds, and at most 292 years either way", text);
        }
    }

    private static @Nullable ChronoUnit unit(String name) {
        return switch (name) {
            case "w", "week", "weeks" -> ChronoUnit.WEEKS;
            case "d", "day", "days" -> ChronoUnit.DAYS;
            case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
            case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "ms" -> ChronoUnit.MILLIS;
            case "us", "\u00B5s" -> ChronoUnit.MICROS;
            case "ns" -> ChronoUnit.NANOS;
            default -> null;
        };
    }

    private static ColqlException unclear(String text, String complaint) {
        return LoadException.ofCell(ErrorCode.INVALID_SOURCE, text, complaint);
    }
}
