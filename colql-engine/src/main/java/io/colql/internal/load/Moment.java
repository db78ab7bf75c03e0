package io.colql.internal.load;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A date as text spells it, perhaps with a time of day and an offset. It has two readings, day first and month first,
 * which differ only where both stand in digits before the year. A reading that is no date is null.
 */
public record Moment(
        @Nullable LocalDate dayFirst,
        @Nullable LocalDate monthFirst,
        @Nullable LocalTime time,
        @Nullable ZoneOffset offset) {

    /** Where a group of digits stands. One that is absent is zero. */
    private record Field(int start, int end) {
        int in(String text) {
            int value = 0;
            for (int i = start; i < end; i++) {
                value = 10 * value + (text.charAt(i) - '0');
            }
            return value;
        }
    }

    /** What the moments of one shape share. The fields are those of {@link #FIELDS}. */
    private record Form(
            List<Field> fields, int namedMonth, @Nullable String half, boolean zoned, int offset) {}

    private static final List<String> FIELDS = List.of("year", "month", "day", "hour", "minute", "second", "fraction");
    private static final int MAX_CHARS = 64;
    private static final String CLOCK =
            "(?:,?[T ](?<hour>00?):(?<minute>00)(?::(?<second>00)(?:[.,](?<fraction>0{1,9}))?)?"
                    + "\\h?(?:(?<half>[AP]M)\\h?)?(?<zone>Z|(?:UTC|GMT)?(?<offset>[-+]00(?::?00)?)|UTC|GMT)?)?";
    private static final List<Pattern> PATTERNS = Stream.of(
                    "(?<year>0000)(?<mark>[-/])(?<month>00?)\\k<mark>(?<day>00?)",
                    "(?<year>0000)(?<mark>\\.?)(?<month>00)\\k<mark>(?<day>00)", // 2024.1.5 is a version.
                    "(?<day>00?)(?<mark>[-/.])(?<month>00?)\\k<mark>(?<year>0000)",
                    "(?<day>00?)(?<mark>[-/. ])(?<month>[A-Z]{3,9})\\.?\\k<mark>(?<year>0000)",
                    "(?<month>[A-Z]{3,9})\\.?[ -](?<day>00?),?[ -](?<year>0000)")
            .map(date -> Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE))
            .toList();
    private static final Pattern WHOLE_HOUR = Pattern.compile("^\\d\\d?(?=\\h?[AP]M$)", Pattern.CASE_INSENSITIVE);
    private static final Shapes<Form> SHAPES = new Shapes<>(Moment::analyse);

    /** Returns the moment that the text is, if any. Every country that writes 03.04.2024 puts the day first. */
    public static @Nullable Moment parse(String text, boolean dotsMeanDayFirst) {
        Form form = text.length() > MAX_CHARS ? null : SHAPES.formOf(text);
        if (form == null) {
            return null;
        }
        List<Field> fields = form.fields;
        int year = fields.get(0).in(text);
        int month = form.namedMonth > 0 ? form.namedMonth : fields.get(1).in(text);
        Field day = fields.get(2);
        boolean swaps = form.namedMonth == 0 && day.start == 0 && !(dotsMeanDayFirst && text.charAt(day.end) == '.');
        LocalDate dayFirst = date(year, month, day.in(text));
        LocalDate monthFirst = swaps ? date(year, day.in(text), /* day= */ month) : dayFirst;
        try {
            LocalTime time = fields.get(3).start < 0 ? null : time(text, fields, form.half);
            ZoneOffset offset =
                    !form.zoned ? null : form.offset < 0 ? ZoneOffset.UTC : ZoneOffset.of(text.substring(form.offset));
            return dayFirst == null && monthFirst == null ? null : new Moment(dayFirst, monthFirst, time, offset);
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Returns the time of day that the text is, if it has neither a date nor an offset. */
    static @Nullable LocalTime parseTimeOfDay(String text) {
        String clock = text.indexOf(':') < 0 ? WHOLE_HOUR.matcher(text).replaceFirst("$0:00") : text;
        Moment moment = parse(LocalDate.EPOCH + " " + clock, true);
        return moment == null || moment.offset != null ? null : moment.time;
    }

    /** Returns it as a {@code LocalDate}, {@code LocalDateTime} or {@code OffsetDateTime}, or null if this reading is none. */
    public @Nullable Temporal value(boolean dayComesFirst) {
        LocalDate date = date(dayComesFirst);
        if (date == null || time == null) {
            return date;
        }
        return offset == null ? date.atTime(time) : OffsetDateTime.of(date, time, offset);
    }

    public @Nullable LocalDate date(boolean dayComesFirst) {
        return dayComesFirst ? dayFirst : monthFirst;
    }

    private static @Nullable LocalDate date(int year, int month, int day) {
        try {
            return year < 1 || month > 12 ? null : LocalDate.of(year, month, day);
        } catch (DateTimeException e) {
            return null;
        }
    }

    private static LocalTime time(String text, List<Field> fields, @Nullable String half) {
        int hour = fields.get(3).in(text);
        if (half != null) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (half.equalsIgnoreCase("AM") ? 0 : 12);
        }
        Field fraction = fields.get(6);
        int nano = fraction.start < 0 ? 0 : fraction.in(text) * (int) Math.pow(10, 9 - fraction.end + fraction.start);
        return LocalTime.of(hour, fields.get(4).in(text), fields.get(5).in(text), nano);
    }

    private static @Nullable Form analyse(String shape) {
        for (Pattern pattern : PATTERNS) {
            Matcher match = pattern.matcher(shape);
            if (match.matches()) {
                String month = match.group("month").toUpperCase(Locale.ROOT);
                int named = Arrays.stream(Month.values())
                        .filter(known -> known.name().startsWith(month))
                        .mapToInt(Month::getValue)
                        .sum();
                List<Field> fields = FIELDS.stream()
                        .map(name -> new Field(match.start(name), match.end(name)))
                        .toList();
                Form form =
                        new Form(fields, named, match.group("half"), match.start("zone") >= 0, match.start("offset"));
                return named > 0 || month.startsWith("0") ? form : null;
            }
        }
        return null;
    }
}
