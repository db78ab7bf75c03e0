package io.colql;

import static io.colql.Columns.bucket;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.truncate;

import io.colql.internal.expression.NumberTerm;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Draws computed values, conditions and aggregates over the tables of {@link ComputedOracleTest}, each with its SQL. */
final class SqlValues {
    record Value(NamedColumn column, String sql, boolean floating) {}

    record Check(Condition<Row> condition, String sql) {}

    record Total(Aggregate<Row, ?> aggregate, String sql) {}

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

    private Value constant() {
        Number number = pick(List.of(0, 1, -3, new BigDecimal("0.5"), new BigDecimal("-1.25"), 2.5));
        return new Value(new NamedColumn(new NumberTerm(number)), "(" + number + ")", number instanceof Double);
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
        return random.nextBoolean() ? date : truncated(date, "%s", "date");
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
        if (random.nextBoolean()) {
            return truncated(stored("paid"), "cast(%s at local as timestamp)", "timestamp with time zone");
        }
        int seconds = pick(List.of(60, 900, 86_400));
        String sql =
                "dateadd(second, floor(extract(epoch from paid) / %d.0) * %d, timestamp with time zone '1970-01-01 00:00:00Z')";
        return new Value(bucket(col("paid"), Duration.ofSeconds(seconds)), sql.formatted(seconds, seconds), false);
    }

    private Value text() {
        return switch (random.nextInt(3)) {
            case 0 -> ofShop("town");
            case 1 -> ofTown("region");
            default -> stored("home");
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
                yield new Check(text.column.endsWith("1"), "(" + text.sql + " like '%1')");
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
        return switch (random.nextInt(9)) {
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
