package io.colql.internal.live;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a table keeps.
 *
 * @param timeColumn null if rows do not expire by age
 */
public record RetentionRule(@Nullable String timeColumn, Duration maxAge, long maxRows) {
    public static final RetentionRule KEEP_ALL = new RetentionRule(null, Duration.ZERO, Long.MAX_VALUE);

    private static final Duration LONGEST = Duration.ofDays(365_000);
    private static final Pattern SHORT_FORM = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)", Pattern.CASE_INSENSITIVE);
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    /** Returns what a record's annotations declare, given their texts by column. */
    public static RetentionRule declaredBy(String table, Map<String, String> maxAges) {
        RetentionRule rule = KEEP_ALL;
        for (Map.Entry<String, String> age : maxAges.entrySet()) {
            try {
                Arguments.check(rule.timeColumn == null, "only one component can have @ExpireAfter");
                rule = rule.withMaxAge(age.getKey(), parse(age.getValue()));
            } catch (ColqlException e) {
                throw new ColqlException(ErrorCode.INVALID_SCHEMA, table, age.getKey(), e.detail(), null);
            }
        }
        return rule;
    }

    private static Duration parse(String text) {
        Matcher matcher = SHORT_FORM.matcher(text.strip());
        try {
            return matcher.matches()
                    ? Duration.of(
                            Long.parseLong(matcher.group(1)),
                            Objects.requireNonNull(UNITS.get(matcher.group(2).toLowerCase(Locale.ROOT))))
                    : Duration.parse(text.strip());
        } catch (DateTimeException e) {
            throw Messages.refusal(
                    ErrorCode.INVALID_ARGUMENT,
                    null,
                    null,
                    "a duration such as 500ms, 30s, 15m, 12h, 7d or PT1H30M",
                    text);
        }
    }

    public RetentionRule withMaxAge(String column, Duration age) {
        boolean fits = Arguments.present(age, "duration").compareTo(Duration.ZERO) >= 0 && age.compareTo(LONGEST) <= 0;
        Arguments.check(fits, "rows must expire after 0 to " + LONGEST.toDays() + " days, got " + age);
        return new RetentionRule(Arguments.present(column, "column name"), age, maxRows);
    }

    public RetentionRule withMaxRows(long rows) {
        Arguments.check(rows > 0, "the most rows must be 1 or more, got " + rows);
        return new RetentionRule(timeColumn, maxAge, rows);
    }

    public boolean limitsRows() {
        return maxRows < Long.MAX_VALUE;
    }

    /** Refuses a column that the table lacks, or whose values are no instants. */
    public void check(Shape<?> shape) {
        StoredColumn column = timeColumn == null ? null : shape.column(timeColumn);
        if (column != null
                && column.type().kind() != ColumnType.Kind.TIMESTAMP
                && column.type().kind() != ColumnType.Kind.OFFSET_DATETIME) {
            throw column.codec()
                    .unsupported("expiry", "an Instant or an OffsetDateTime, whose age depends on no time zone");
        }
    }
}
