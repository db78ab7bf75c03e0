package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;
import static io.colql.Columns.when;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes random values and conditions across tables, each with its twin in SQL. All the tables have the same columns, so
 * any may be related to any. A {@code row} is the alias by which SQL knows the row at hand.
 */
final class SqlRelations {
    static final String COLUMNS = "id int32, k int32?, t string?, n int16?, m decimal(2)?, f float64?";

    private final Dice dice;
    private final List<ColTable<Row>> tables;
    private int aliases;

    record Value(NamedColumn column, String sql) {}

    record Check(Condition<Object> condition, String sql) {}

    /** A relation, and the SQL from {@code from} on that selects its rows. */
    record Rows(Relation<Object, Row> relation, String row, String sql) {}

    SqlRelations(Dice dice, List<ColTable<Row>> tables) {
        this.dice = dice;
        this.tables = tables;
    }

    private static Value stored(String row, String column) {
        return new Value(col(column), row + "." + column);
    }

    /** Returns an exact number. */
    Value number(String row, int depth) {
        return switch (depth == 0 ? 0 : dice.below(8)) {
            case 0 -> stored(row, dice.of("id", "k", "n", "m"));
            case 1, 2 -> lookedUp(row, depth, there -> number(there, depth - 1));
            case 3 -> {
                Check check = check(row, depth);
                yield new Value(
                        when(check.condition(), col("n")).otherwise(col("k")),
                        "case when %s then %s.n else %s.k end".formatted(check.sql(), row, row));
            }
            default -> aggregate(rows(row, depth), depth - 1);
        };
    }

    Value text(String row, int depth) {
        if (depth == 0 || dice.percent(30)) {
            return stored(row, "t");
        }
        if (dice.percent(50)) {
            return lookedUp(row, depth, there -> text(there, depth - 1));
        }
        Rows rows = rows(row, depth);
        return new Value(rows.relation().max(col("t")), "(select max(%s.t) %s)".formatted(rows.row(), rows.sql()));
    }

    Value mean(String row) {
        Rows rows = rows(row, 1);
        String column = dice.of("f", "m");
        return new Value(
                rows.relation().avg(col(column)),
                "(select avg(cast(%s.%s as double)) %s)".formatted(rows.row(), column, rows.sql()));
    }

    private Value lookedUp(String row, int depth, Function<String, Value> valueThere) {
        Value key = depth > 1 && dice.percent(30)
                ? lookedUp(row, 1, there -> stored(there, "k"))
                : stored(row, dice.of("k", "k", "n"));
        ColTable<Row> table = dice.among(tables);
        String there = "r" + aliases++;
        Value value = valueThere.apply(there);
        return new Value(
                lookup(key.column(), table, value.column()),
                "(select %s from %s %s where %s.id = %s)"
                        .formatted(value.sql(), table.name(), there, there, key.sql()));
    }

    private Value aggregate(Rows rows, int depth) {
        Relation<Object, Row> relation = rows.relation();
        Value value = number(rows.row(), dice.percent(30) ? depth : 0);
        Check check = check(rows.row(), 0);
        Value total = switch (dice.below(6)) {
            case 0 -> new Value(relation.aggregate(Aggregate.count()), "count(*)");
            case 1 ->
                new Value(
                        relation.aggregate(Aggregate.countDistinct(value.column())),
                        "count(distinct " + value.sql() + ")");
            case 2 -> new Value(relation.sum(value.column()), "coalesce(sum(" + value.sql() + "), 0)");
            case 3 -> new Value(relation.min(value.column()), "min(" + value.sql() + ")");
            case 4 -> new Value(relation.max(value.column()), "max(" + value.sql() + ")");
            default ->
                new Value(
                        relation.aggregate(Aggregate.count().where(check.condition())),
                        "count(case when " + check.sql() + " then 1 end)");
        };
        return new Value(total.column(), "(select " + total.sql() + " " + rows.sql() + ")");
    }

    Rows rows(String row, int depth) {
        ColTable<Row> table = dice.among(tables);
        String there = "r" + aliases++;
        List<String> pair = dice.of(
                List.of("id", "k"),
                List.of("id", "k"),
                List.of("k", "k"),
                List.of("k", "id"),
                List.of("t", "t"),
                List.of("id", "m"),
                List.of("f", "f"),
                List.of("k t", "k t"),
                List.of("n id", "n k"),
                List.of("t", "lower"));
        List<Value> keys = keysOf(row, pair.get(0));
        List<Value> otherKeys = keysOf(there, pair.get(1));
        Relation<Object, Row> relation = related(
                keys.stream().map(Value::column).toList(),
                table,
                otherKeys.stream().map(Value::column).toList());
        StringJoiner where = new StringJoiner(" and ");
        for (int part = 0; part < keys.size(); part++) {
            where.add(otherKeys.get(part).sql() + " = " + keys.get(part).sql());
        }
        if (dice.percent(60)) {
            Check check = check(there, depth - 1);
            relation = relation.where(check.condition());
            where.add(check.sql());
        }
        return new Rows(relation, there, "from %s %s where %s".formatted(table.name(), there, where));
    }

    private static List<Value> keysOf(String row, String names) {
        return Stream.of(names.split(" "))
                .map(name -> name.equals("lower") ? new Value(col("t").lower(), row + ".low") : stored(row, name))
                .toList();
    }

    Check check(String row, int depth) {
        int kind = dice.below(depth == 0 ? 7 : 10);
        if (kind == 0) {
            Check left = comparison(row, depth);
            Check right = check(row, depth);
            return new Check(left.condition().or(right.condition()), "(" + left.sql() + " or " + right.sql() + ")");
        }
        if (kind <= 2) {
            Check left = comparison(row, depth);
            Check right = check(row, dice.below(depth + 1));
            return new Check(left.condition().and(right.condition()), "(" + left.sql() + " and " + right.sql() + ")");
        }
        Check check = comparison(row, kind < 7 ? depth : 0);
        if (kind >= 7) {
            Rows rows = rows(row, depth);
            check = new Check(rows.relation().exists(), "exists (select 1 " + rows.sql() + ")");
        }
        return dice.percent(20) ? new Check(check.condition().not(), "not (" + check.sql() + ")") : check;
    }

    private Check comparison(String row, int depth) {
        if (dice.percent(25)) {
            Value text = text(row, depth);
            String word = "w" + dice.below(40);
            return dice.percent(50)
                    ? new Check(text.column().eq(word), text.sql() + " = '" + word + "'")
                    : new Check(text.column().startsWith(word), text.sql() + " like '" + word + "%'");
        }
        Value value = number(row, depth);
        int bound = dice.below(12);
        return switch (dice.below(6)) {
            case 0, 1 -> new Check(value.column().eq(bound), value.sql() + " = " + bound);
            case 2 -> new Check(value.column().lt(bound), value.sql() + " < " + bound);
            case 3 -> new Check(value.column().gte(bound), value.sql() + " >= " + bound);
            case 4 -> new Check(value.column().ne(col("n")), value.sql() + " <> " + row + ".n");
            default -> new Check(value.column().isNull(), value.sql() + " is null");
        };
    }
}
