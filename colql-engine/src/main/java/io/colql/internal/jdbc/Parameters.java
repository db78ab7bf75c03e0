package io.colql.internal.jdbc;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Narrows a query's parameters to the types that JDBC defines, so that a dialect meets each kind in one form. */
final class Parameters {
    private Parameters() {}

    /** Each instant becomes an {@code OffsetDateTime} that shows the time in the load's zone. */
    static List<@Nullable Object> normalize(List<@Nullable Object> parameters, ZoneId zone) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Object value : parameters) {
            try {
                if (value instanceof Collection<?> elements) {
                    values.add(normalizeElements(values.size() + 1, elements, zone));
                } else {
                    values.add(value == null ? null : normalize(value, zone));
                }
            } catch (DateTimeException e) {
                throw beyondTheCalendar(values.size() + 1);
            }
        }
        return values;
    }

    private static List<Object> normalizeElements(int index, Collection<?> elements, ZoneId zone) {
        List<Object> values = new ArrayList<>();
        for (Object element : elements) {
            Object value = element == null ? null : normalize(element, zone);
            if (!(value instanceof String || value instanceof Number || value instanceof UUID)) {
                throw invalid(index, "must hold only strings, enums, numbers or UUIDs, and no null");
            }
            values.add(value);
        }
        return values;
    }

    private static Object normalize(Object value, ZoneId zone) {
        if (value instanceof Instant time) {
            return OffsetDateTime.ofInstant(time, zone);
        } else if (value instanceof OffsetDateTime time) {
            // PostgreSQL's driver sends these two as infinity.
            boolean limit = time.equals(OffsetDateTime.MIN) || time.equals(OffsetDateTime.MAX);
            return limit ? time : OffsetDateTime.ofInstant(time.toInstant(), zone);
        } else if (value instanceof ZonedDateTime time) {
            return OffsetDateTime.ofInstant(time.toInstant(), zone);
        } else if (value instanceof Year year) {
            return year.getValue();
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        return value instanceof Character ? value.toString() : value;
    }

    /** Returns what the clocks of the load's zone show at a normalized parameter, or null if it is no date or time. */
    static @Nullable LocalDateTime clockAt(@Nullable Object value) {
        if (value instanceof OffsetDateTime time) {
            return time.toLocalDateTime();
        } else if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        return value instanceof LocalDateTime time ? time : null;
    }

    /** Returns the text of a SQL literal, such as {@code 2024-05-01 12:00:00}. */
    static String literal(LocalDateTime time) {
        return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    /** For a database that would compare a time of another year wrongly, and not say so. */
    static void requireFourDigitYear(int index, Object value) {
        LocalDateTime time = clockAt(value);
        if (time != null && (time.getYear() < 1 || time.getYear() > 9999)) {
            throw beyondTheCalendar(index);
        }
    }

    private static ColqlException beyondTheCalendar(int index) {
        return invalid(index, "is beyond the database's calendar; use the years 1 to 9999");
    }

    static ColqlException invalid(int index, String fault) {
        return new ColqlException(ErrorCode.INVALID_ARGUMENT, "parameter " + index + " of the query " + fault);
    }
}
