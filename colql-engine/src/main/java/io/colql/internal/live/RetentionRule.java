package io.colql.internal.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Retention;
import io.colql.internal.execute.Sieve;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Expression;
import io.colql.internal.expression.Operator;
import io.colql.internal.filter.Binder;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Messages;
import io.colql.internal.util.Ticker;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a table keeps.
 *
 * @param timeColumn null if rows do not expire by age
 * @param condition what a row must meet to be kept at all, or null
 */
public record RetentionRule(
        @Nullable String timeColumn,
        Duration maxAge,
        long maxRows,
        @Nullable Expression condition) {
    public static final RetentionRule KEEP_ALL = new RetentionRule(null, Duration.ZERO, Long.MAX_VALUE, null);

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
        return new RetentionRule(Arguments.present(column, "column name"), age, maxRows, condition);
    }

    public RetentionRule withMaxRows(long rows) {
        Arguments.check(rows > 0, "the most rows must be 1 or more, got " + rows);
        return new RetentionRule(timeColumn, maxAge, rows, condition);
    }

    /** Returns a rule whose rows must meet this condition too. */
    public RetentionRule keepingOnly(Expression more) {
        Expression both = condition == null ? more : Expression.all(List.of(condition, more));
        return new RetentionRule(timeColumn, maxAge, maxRows, both);
    }

    /** Returns the condition that a row has expired by now. The rule has a time column. */
    Expression isExpired(Shape<?> shape, Ticker ticker) {
        String column = Objects.requireNonNull(timeColumn);
        Instant cutoff = ticker.now().minus(maxAge);
        boolean isInstant = shape.column(column).type().kind() == ColumnType.Kind.TIMESTAMP;
        Object literal = isInstant ? cutoff : cutoff.atOffset(ZoneOffset.UTC);
        return Expression.compare(ColumnName.of(column), Operator.LTE, List.of(literal));
    }

    public Retention bind(Shape<?> shape, Ticker ticker) {
        Criterion always = condition == null ? Combination.ALWAYS : Binder.bind(shape, condition);
        Sieve sieve = condition == null ? null : new Sieve(shape, () -> always);
        Sieve ofLoads = sieve;
        if (timeColumn != null) {
            Expression hasNoTime = Expression.compare(ColumnName.of(timeColumn), Operator.IS_NULL, List.of());
            ofLoads = new Sieve(shape, () -> {
                Expression isYoung =
                        Expression.any(List.of(isExpired(shape, ticker).negate(), hasNoTime));
                return Combination.of(true, List.of(always, Binder.bind(shape, isYoung)));
            });
        }
        String text = timeColumn + " " + maxAge + " " + maxRows + (condition == null ? "" : " " + textOf(condition));
        String fingerprint = equals(KEEP_ALL)
                ? ""
                : UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
        return new Retention(sieve, ofLoads, maxRows, fingerprint);
    }

    /** A computed value's name leaves out its constants, so a condition with one never has the same text twice. */
    private static String textOf(Expression expression) {
        if (expression instanceof Expression.Junction junction) {
            return junction.all()
                    + junction.flatten().stream()
                            .map(RetentionRule::textOf)
                            .toList()
                            .toString();
        }
        Expression.Comparison comparison = (Expression.Comparison) expression;
        if (!(comparison.term() instanceof ColumnName) || comparison.comparesTerms()) {
            return UUID.randomUUID().toString();
        }
        Stream<String> literals = comparison.literals().stream()
                .map(literal -> String.valueOf(literal).length() + ":" + literal);
        return comparison + " " + (comparison.operator() == Operator.IN ? literals.sorted() : literals).toList();
    }

    /** Refuses a condition that does not fit the table, and a time column whose values are no instants. */
    public void check(Shape<?> shape) {
        if (condition != null && QuerySpec.all(shape).where(condition).looksUp()) {
            String detail =
                    "keepOnly takes a condition on the row's own columns, since no other table's change reloads it";
            throw new ColqlException(ErrorCode.INVALID_QUERY, shape.table(), null, detail, null);
        }
        StoredColumn column = timeColumn == null ? null : shape.column(timeColumn);
        if (column != null
                && column.type().kind() != ColumnType.Kind.TIMESTAMP
                && column.type().kind() != ColumnType.Kind.OFFSET_DATETIME) {
            throw column.codec()
                    .unsupported("expiry", "an Instant or an OffsetDateTime, whose age depends on no time zone");
        }
    }
}
