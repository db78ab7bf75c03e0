package io.colql;

import static io.colql.Columns.bucket;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.truncate;

import io.colql.internal.expression.ValueTerm;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Draws computed values, conditions and aggregates over the tables of {@link ComputedOracleTest}, each with its SQL. */
final class SqlValues {
    record Value(NamedColumn column, String sql, boolean floating) {}

    record Check(Condition<Row> condition, String sql) {}

    record Total(Aggregate<Row, ?> aggregate, String sql) {}

    /** H2's datediff leaves offsets out. */
    private static final String SECONDS = "(extract(epoch from %2$s) - extract(epoch from %1$s))";

    private final SplittableRandom random;
    private final TableView<Row> shops;
    private final TableView<Row> towns;
    private final ZoneId zone;

    SqlValues(SplittableRandom random, TableView<Row> shops, TableView<Row> towns, ZoneId zone) {
        this.random = random;
        this.shops = shops;
        this.towns = towns;
        this.zone = zone;
    }

    private <E> E pick(List<E> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Value stored(String name) {
        return new Value(col(name), name, name.equals("weight"));
    }

    private Value ofShop(String name) {
        return new Value(lookup(col("shop"), shops, col(name)), name, false);
    }

    private Value ofTown(String name) {
        NamedColumn column = random.nextBoolean()
                ? lookup(ofShop("town").column, towns, col(name))
                : lookup(col("shop"), shops, lookup(col("town"), towns, col(name)));
        return new Value(column, name, false);
    }

    Value number(int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return switch (random.nextInt(8)) {
                case 0 -> ofShop("rent");
                case 1 -> ofTown("people");
                default -> stored(pick(List.of("units", "units", "price", "rate", "weight")));
            };
        }
        if (random.nextInt(3) == 0) {
            return function(depth - 1);
        }
        Value a = number(depth - 1);
        if (random.nextInt(6) == 0) {
            int width = pick(List.of(1, 7, 50));
            String sql = "floor(cast(%s as %s) / %d) * %d"
                    .formatted(a.sql, a.floating ? "double" : "decimal(40, 18)", width, width);
            return new Value(bucket(a.column, width), a.floating ? asDouble(sql) : sql, a.floating);
        }
        Value b = random.nextInt(4) == 0 ? constant() : number(depth - 1);
        String operator = pick(List.of("+", "-", "*", "/"));
        boolean floating = a.floating || b.floating || operator.equals("/");
        String right = operator.equals("/") ? "nullif(" + asDouble(b.sql) + ", 0)" : b.sql;
        NamedColumn column = switch (operator) {
            case "+" -> a.column.plus(b.column);
            case "-" -> a.column.minus(b.column);
            case "*" -> a.column.times(b.column);
            default -> a.column.dividedBy(b.column);
        };
        String sql = floating
                ? asDouble(asDouble(a.sql) + " " + operator + " " + asDouble(right))
                : "((" + a.sql + ") " + operator + " (" + right + "))";
        return new Value(column, sql, floating);
    }

    private Value function(int depth) {
        Value a = number(depth);
        return switch (random.nextInt(8)) {
            case 0 -> new Value(a.column.abs(), "abs(" + a.sql + ")", a.floating);
            case 1 -> new Value(a.column.negate(), "(0 - " + a.sql + ")", a.floating);
            case 2 -> {
                Value exact = random.nextBoolean() ? exactNumber(depth) : stored("weight");
                int scale = random.nextInt(-1, 4);
                Value factor = exact.floating ? stored("units") : stored("rate");
                String sql = "round(cast((%s) * %s as decimal(50, 20)), %d)".formatted(exact.sql, factor.sql, scale);
                yield new Value(
                        exact.column.times(factor.column).round(scale),
                        exact.floating ? asDouble(sql) : sql,
                        exact.floating);
            }
            case 3 -> {
                Value text = text();
                yield new Value(text.column.length(), "char_length(" + text.sql + ")", false);
            }
            case 4 -> part();
            case 5 -> elapsed();
            default -> choice(a, random.nextBoolean() ? constant() : number(depth), number(depth));
        };
    }

    private Value part() {
        String name = pick(List.of("year", "quarter", "month", "day", "iso_day_of_week", "iso_week", "hour", "minute"));
        TemporalField field = switch (name) {
            case "year" -> ChronoField.YEAR;
            case "quarter" -> IsoFields.QUARTER_OF_YEAR;
            case "month" -> ChronoField.MONTH_OF_YEAR;
            case "day" -> ChronoField.DAY_OF_MONTH;
            case "iso_day_of_week" -> ChronoField.DAY_OF_WEEK;
            case "iso_week" -> IsoFields.WEEK_OF_WEEK_BASED_YEAR;
            case "hour" -> ChronoField.HOUR_OF_DAY;
            default -> ChronoField.MINUTE_OF_HOUR;
        };
        boolean ofDate = field.isDateBased() && random.nextBoolean();
        Value time = ofDate ? date() : instant();
        String sql = "extract(%s from (%s)%s)".formatted(name, time.sql, ofDate ? "" : " at local");
        return new Value(Columns.part(time.column, field, zone), sql, false);
    }

    private Value elapsed() {
        boolean ofDates = random.nextBoolean();
        Value from = ofDates ? date() : instant();
        Value to = ofDates ? date() : instant();
        String sql = ofDates ? "datediff(day, %s, %s)" : "trunc(" + SECONDS + " / 3600)";
        return new Value(
                from.column.until(to.column, ofDates ? ChronoUnit.DAYS : ChronoUnit.HOURS),
                sql.formatted(from.sql, to.sql),
                false);
    }

    /** Chooses between values of one kind. Only the second may be a constant. */
    private Value choice(Value a, Value b, Value c) {
        if (random.nextInt(3) == 0) {
            Value fallback = a.floating ? widened(c) : c;
            return new Value(
                    a.column.orElse(c.column),
                    "coalesce(%s, %s)".formatted(c.floating ? asDouble(a.sql) : a.sql, fallback.sql),
                    a.floating || c.floating);
        }
        Check first = check(0);
        Check second = compare(stored("units"), random.nextInt(20));
        boolean ends = random.nextBoolean();
        boolean floating = a.floating || b.floating || (ends && c.floating);
        Choice.Named choice = Columns.when(first.condition, a.column).when(second.condition, b.column);
        String sql = "(case when %s then %s when %s then %s else %s end)"
                .formatted(first.sql, a.sql, second.sql, b.sql, ends ? c.sql : "null");
        return new Value(
                ends ? choice.otherwise(c.column) : choice.otherwiseNull(), floating ? asDouble(sql) : sql, floating);
    }

    private Value constant() {
        Number number = pick(List.of(0, 1, -3, new BigDecimal("0.5"), new BigDecimal("-1.25"), 2.5));
        return new Value(new NamedColumn(new ValueTerm(number)), "(" + number + ")", number instanceof Double);
    }

    private static String asDouble(String sql) {
        return "cast(" + sql + " as double)";
    }

    Value exactNumber(int depth) {
        Value value = number(depth);
        return value.floating ? exactNumber(depth) : value;
    }

    private Value date() {
        Value date = random.nextInt(4) == 0 ? ofShop("opened") : stored(pick(List.of("sold", "due")));
        return switch (random.nextInt(8)) {
            case 0, 1 -> truncated(date, "%s", "date");
            case 2 ->
                moved(date, pick(List.of(ChronoUnit.DAYS, ChronoUnit.WEEKS, ChronoUnit.MONTHS, ChronoUnit.YEARS)));
            case 3 -> choice(date, stored("due"), stored("sold"));
            default -> date;
        };
    }

    private Value moved(Value time, ChronoUnit unit) {
        String sql = "dateadd(" + unit.name().replaceFirst("S$", "") + ", %s, " + time.sql.replace("%", "%%") + ")";
        int amount = random.nextInt(-40, 40);
        return random.nextBoolean()
                ? new Value(time.column.plus(col("units"), unit), sql.formatted("units"), false)
                : new Value(time.column.minus(amount, unit), sql.formatted(-amount), false);
    }

    private Value truncated(Value time, String local, String type) {
        String name = pick(List.of("day", "iso_week", "month", "quarter", "year"));
        TemporalUnit unit = switch (name) {
            case "iso_week" -> ChronoUnit.WEEKS;
            case "quarter" -> IsoFields.QUARTER_YEARS;
            default -> ChronoUnit.valueOf(name.toUpperCase(Locale.ROOT) + "S");
        };
        String sql = "cast(date_trunc(%s, %s) as %s)".formatted(name, local.formatted(time.sql), type);
        return new Value(truncate(time.column, unit, zone), sql, false);
    }

    private Value instant() {
        if (random.nextInt(4) == 0) {
            return moved(stored("paid"), pick(List.of(ChronoUnit.MINUTES, ChronoUnit.HOURS)));
        }
        if (random.nextBoolean()) {
            return truncated(stored("paid"), "cast(%s at local as timestamp)", "timestamp with time zone");
        }
        int seconds = pick(List.of(60, 900, 86_400));
        String sql =
                "dateadd(second, floor(extract(epoch from paid) / %d.0) * %d, timestamp with time zone '1970-01-01 00:00:00Z')";
        return new Value(bucket(col("paid"), Duration.ofSeconds(seconds)), sql.formatted(seconds, seconds), false);
    }

    private Value text() {
        if (random.nextBoolean()) {
            return switch (random.nextInt(4)) {
                case 0 -> ofShop("town");
                case 1 -> ofTown("region");
                case 2 -> stored("note");
                default -> stored("home");
            };
        }
        Value text = text();
        int from = random.nextInt(3);
        int to = from + random.nextInt(4);
        return switch (random.nextInt(6)) {
            case 0 -> new Value(text.column.lower(), "lower(" + text.sql + ")", false);
            case 1 -> new Value(text.column.upper(), "upper(" + text.sql + ")", false);
            case 2, 3 ->
                new Value(
                        text.column.substring(from, to),
                        "substring(%s, %d, %d)".formatted(text.sql, from + 1, to - from),
                        false);
            case 4 -> new Value(text.column.concat("-", col("home")), "(" + text.sql + " || '-' || home)", false);
            default -> choice(text, new Value(new NamedColumn(new ValueTerm("t1")), "'t1'", false), stored("note"));
        };
    }

    Value any() {
        return switch (random.nextInt(6)) {
            case 0 -> date();
            case 1 -> instant();
            case 2 -> text();
            default -> number(2);
        };
    }

    Check check(int depth) {
        if (depth > 0 && random.nextBoolean()) {
            Check a = check(depth - 1);
            Check b = check(depth - 1);
            return switch (random.nextInt(3)) {
                case 0 -> new Check(a.condition.and(b.condition), "(" + a.sql + " and " + b.sql + ")");
                case 1 -> new Check(a.condition.or(b.condition), "(" + a.sql + " or " + b.sql + ")");
                default -> new Check(a.condition.not(), "(not " + a.sql + ")");
            };
        }
        return switch (random.nextInt(9)) {
            case 0 -> compare(date(), date());
            case 1 -> compare(text(), text());
            case 2 -> compare(instant(), instant());
            case 3 -> {
                Value a = number(1);
                Value b = number(1);
                yield compare(a.floating || b.floating ? widened(a) : a, a.floating || b.floating ? widened(b) : b);
            }
            case 4 -> {
                Value value = any();
                yield new Check(value.column.isNull(), "((" + value.sql + ") is null)");
            }
            case 5 -> {
                Value text = text();
                String pattern = pick(List.of("%1", "t_", "%a%b%", "a%b", "%é_a%", "_%T%", "t1", "%"));
                yield switch (random.nextInt(4)) {
                    case 0 -> new Check(text.column.endsWith("1"), "(" + text.sql + " like '%1')");
                    case 1 ->
                        new Check(text.column.in(List.of("t1", "T2", "a")), "(" + text.sql + " in ('t1', 'T2', 'a'))");
                    default -> new Check(text.column.like(pattern), "(" + text.sql + " like '" + pattern + "')");
                };
            }
            case 6 -> compare(stored("units"), random.nextInt(-9, 9));
            default -> compare(number(2), random.nextInt(-9, 9));
        };
    }

    private static Value widened(Value value) {
        return new Value(value.column, asDouble(value.sql), true);
    }

    private Check compare(Value left, Object other) {
        Object right = other instanceof Value value ? value.column : other;
        String operator = pick(List.of("=", "<>", "<", "<=", ">", ">="));
        Condition<Row> condition = switch (operator) {
            case "=" -> left.column.eq(right);
            case "<>" -> left.column.ne(right);
            case "<" -> left.column.lt(right);
            case "<=" -> left.column.lte(right);
            case ">" -> left.column.gt(right);
            default -> left.column.gte(right);
        };
        return new Check(
                condition,
                "(" + left.sql + " " + operator + " " + (other instanceof Value value ? value.sql : other) + ")");
    }

    /** Returns an aggregate whose result is exact, so that SQL tests and orders it the same way. */
    Total exactTotal() {
        Value value = exactNumber(1);
        return filtered(
                switch (random.nextInt(5)) {
                    case 0 -> new Total(Aggregate.count(), "count(*) #");
                    case 1 -> new Total(Aggregate.sum(value.column), "coalesce(sum(" + value.sql + ") #, 0)");
                    case 2 -> new Total(Aggregate.max(value.column), "max(" + value.sql + ") #");
                    case 3 -> {
                        Value counted = any();
                        yield new Total(
                                Aggregate.countDistinct(counted.column), "count(distinct " + counted.sql + ") #");
                    }
                    default -> {
                        Value other = exactNumber(1);
                        yield new Total(
                                Aggregate.<Row, Object>max(value.column).minus(Aggregate.min(other.column)),
                                "(max(" + value.sql + ") # - min(" + other.sql + ") #)");
                    }
                });
    }

    Total total() {
        Value value = number(1);
        String sql = asDouble(value.sql);
        double fraction = pick(List.of(0.0, 0.25, 0.5, 0.95, 1.0));
        return switch (random.nextInt(10)) {
            case 9 -> {
                Value start = instant();
                yield filtered(new Total(
                        Aggregate.sum(start.column.until(col("paid"))),
                        "coalesce(sum(1000 * " + SECONDS.formatted(start.sql, "paid") + ") #, 0)"));
            }
            case 0 -> filtered(new Total(Aggregate.avg(value.column), "avg(" + sql + ") #"));
            case 1 -> filtered(new Total(Aggregate.stddev(value.column), "stddev_samp(" + sql + ") #"));
            case 2 -> filtered(new Total(Aggregate.correlation(value.column, col("id")), "corr(" + sql + ", id) #"));
            case 3 ->
                filtered(new Total(
                        Aggregate.percentile(value.column, fraction),
                        "percentile_cont(" + fraction + ") within group (order by " + sql + ") #"));
            case 4 -> {
                Value least = any();
                yield filtered(new Total(Aggregate.min(least.column), "min(" + least.sql + ") #"));
            }
            case 5 -> {
                Total a = exactTotal();
                Total b = exactTotal();
                yield new Total(
                        a.aggregate.dividedBy(b.aggregate), asDouble(a.sql) + " / nullif(" + asDouble(b.sql) + ", 0)");
            }
            case 6 -> filtered(new Total(Aggregate.sum(value.column), "coalesce(sum(" + value.sql + ") #, 0)"));
            default -> exactTotal();
        };
    }

    /** Puts a filter, or nothing, in the place of each {@code #}. */
    private Total filtered(Total total) {
        if (random.nextInt(3) > 0) {
            return new Total(total.aggregate, total.sql.replace("#", ""));
        }
        Check check = check(1);
        return new Total(
                total.aggregate.where(check.condition), total.sql.replace("#", "filter (where " + check.sql + ")"));
    }
}
