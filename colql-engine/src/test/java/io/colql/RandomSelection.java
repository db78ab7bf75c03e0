package io.colql;

import static io.colql.Columns.col;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A random filter, order and window, spelled both as a query and as SQL. */
final class RandomSelection {
    private record Test(Condition<Row> condition, String sql) {}

    /** A sort key in both spellings. */
    record SortKey(Sort<Row> sort, String sql) {
        static SortKey random(Sort<Row> ascending, Sort<Row> descending, String subject, Dice dice) {
            SortKey key = dice.of(new SortKey(ascending, subject + " asc"), new SortKey(descending, subject + " desc"));
            return dice.percent(25)
                    ? new SortKey(key.sort.nullsFirst(), key.sql + " nulls first")
                    : new SortKey(key.sort, key.sql + " nulls last");
        }
    }

    private final List<RandomColumn> columns;
    private final Dice dice;
    private final List<UnaryOperator<ReadQuery<Row>>> refinements = new ArrayList<>();

    /** The column that a callback requires a value in, or null. */
    private String present;

    private String where = "true";
    private String order = "";
    private String window = "";

    private RandomSelection(List<RandomColumn> columns, Dice dice) {
        this.columns = columns;
        this.dice = dice;
    }

    static RandomSelection of(List<RandomColumn> columns, Dice dice) {
        RandomSelection selection = new RandomSelection(columns, dice);
        selection.addAnything();
        return selection;
    }

    static RandomSelection all(Dice dice) {
        return new RandomSelection(List.of(), dice);
    }

    /** Returns one comparison, which an index on the column may answer without reading a row. */
    static RandomSelection comparing(RandomColumn column, Dice dice) {
        RandomSelection selection = new RandomSelection(List.of(column), dice);
        selection.addTest(0);
        return selection;
    }

    /** Returns every row in the order of one column, which walks all of its sorted index. */
    static RandomSelection orderedBy(RandomColumn column, Dice dice) {
        RandomSelection selection = new RandomSelection(List.of(column), dice);
        selection.addOrder();
        return selection;
    }

    /** Returns what an index over several columns serves: equality on the leading ones, then a test or an order. */
    static RandomSelection along(List<RandomColumn> indexed, Dice dice) {
        int leading = dice.below(indexed.size() + 1);
        RandomSelection selection = new RandomSelection(indexed, dice);
        for (RandomColumn column : indexed.subList(0, leading)) {
            Object value = column.earlier();
            selection.add(new Test(col(column.name).eq(value), column.name + " = " + column.literal(value)));
        }
        if (leading < indexed.size() && dice.percent(50)) {
            selection.add(selection.comparison(indexed.get(leading)));
        }
        indexed.stream().skip(leading).limit(dice.below(3)).forEach(selection::addOrder);
        selection.addWindow();
        return selection;
    }

    private void addTest(int depth) {
        add(test(depth));
    }

    private void add(Test test) {
        refinements.add(query -> query.where(test.condition));
        where += " and " + test.sql;
    }

    private void addOrder() {
        addOrder(dice.among(columns));
    }

    private void addOrder(RandomColumn column) {
        if (!column.isOrdered()) {
            return;
        }
        NamedColumn named = col(column.name);
        SortKey key = column.type.kind() == ColumnType.Kind.STRING && dice.percent(40)
                ? SortKey.random(
                        named.<Row>asc().ignoreCase(),
                        named.<Row>desc().ignoreCase(),
                        "stringtoutf8(lower(" + column.sqlText() + "))",
                        dice)
                : SortKey.random(named.asc(), named.desc(), column.name, dice);
        refinements.add(query -> query.orderBy(key.sort));
        order += key.sql + ", ";
    }

    private void addAnything() {
        for (int i = dice.of(0, 1, 1, 1, 1, 2); i > 0; i--) {
            addTest(dice.of(0, 0, 1, 1, 3));
        }
        if (dice.percent(10)) {
            String name = dice.among(columns).name;
            present = name;
            where += " and /* callback */ " + name + " is not null";
        }
        for (int i = dice.of(0, 0, 0, 1, 1, 1, 2, 3); i > 0; i--) {
            addOrder();
        }
        addWindow();
    }

    private void addWindow() {
        if (dice.percent(25)) {
            int offset = dice.of(0, 1, 5, 63, 64, 100, 4095);
            refinements.add(query -> query.offset(offset));
            window += " offset " + offset + " rows";
        }
        if (dice.percent(order.isEmpty() ? 25 : 70)) {
            int limit = dice.of(0, 1, 1, 3, 3, 10, 20, 64, 65, 4096);
            refinements.add(query -> query.limit(limit));
            window += " fetch next " + limit + " rows only";
        }
    }

    ReadQuery<Row> on(TableView<Row> table) {
        return on(table, row -> row);
    }

    @SuppressWarnings("unchecked") // Columns that go by name fit any rows.
    <T> ReadQuery<T> on(TableView<T> table, Function<T, Row> asRow) {
        ReadQuery<T> query = table.query();
        if (present != null) {
            query = query.filter(row -> !asRow.apply(row).isNull(present));
        }
        for (UnaryOperator<ReadQuery<Row>> refinement : refinements) {
            query = (ReadQuery<T>) refinement.apply((ReadQuery<Row>) query);
        }
        return query;
    }

    boolean hasWindow() {
        return !window.isEmpty();
    }

    Query<Row> writable(MutableTable<Row> table) {
        return (Query<Row>) on(table);
    }

    String sql() {
        return sqlWithoutWindow() + " order by " + order + "seq" + window;
    }

    String sqlWithoutWindow() {
        return "select * from t use index () where " + where;
    }

    /** Returns the rows with one more column, {@code pos}, that gives their order. */
    String sqlWithPositions() {
        String position = order.isEmpty() ? "seq" : "row_number() over (order by " + order + "seq)";
        return "select *, " + position + " pos from (" + sql() + ")";
    }

    private Test test(int depth) {
        if (depth == 0) {
            return comparison(dice.among(columns));
        }
        if (dice.percent(20)) {
            Test inner = test(depth - 1);
            return new Test(inner.condition.not(), "not (" + inner.sql + ")");
        }
        // Parts on one column are what the planner joins into one range or one set.
        RandomColumn shared = dice.percent(40) ? dice.among(columns) : null;
        List<Test> parts = dice.times(
                dice.of(0, 1, 2, 2, 2, 2, 2, 2, 3, 5),
                () -> shared != null ? comparison(shared) : test(dice.below(depth)));
        List<Condition<Row>> conditions = parts.stream().map(Test::condition).toList();
        return dice.percent(50)
                ? new Test(Condition.allOf(conditions), join(parts, "true", " and "))
                : new Test(Condition.anyOf(conditions), join(parts, "false", " or "));
    }

    private static String join(List<Test> parts, String neutral, String operator) {
        return parts.stream().map(part -> operator + part.sql).collect(joining("", "(" + neutral, ")"));
    }

    private Test comparison(RandomColumn column) {
        if (column.isText() && dice.percent(40)) {
            return textMatch(column);
        } else if (!column.isOrdered() && dice.percent(70)) {
            return elementTest(column);
        }
        NamedColumn named = col(column.name);
        Object value = column.operand();
        String sql = column.name + " %s " + column.literal(value).replace("%", "%%");
        return switch (column.isOrdered() ? dice.below(14) : dice.of(0, 3, 9, 10, 11)) {
            case 0, 1, 2 -> new Test(named.eq(value), sql.formatted("="));
            case 3 -> new Test(named.ne(value), sql.formatted("<>"));
            case 4 -> new Test(named.gt(value), sql.formatted(">"));
            case 5 -> new Test(named.gte(value), sql.formatted(">="));
            case 6 -> new Test(named.lt(value), sql.formatted("<"));
            case 7 -> new Test(named.lte(value), sql.formatted("<="));
            case 8 -> {
                Object high = column.operand();
                yield new Test(named.between(value, high), sql.formatted("between") + " and " + column.literal(high));
            }
            case 9 -> new Test(named.isNull(), column.name + " is null");
            case 10 -> new Test(named.isNotNull(), column.name + " is not null");
            default -> membership(column);
        };
    }

    private Test membership(RandomColumn column) {
        List<Object> values = dice.times(dice.of(0, 1, 2, 3, 5, 40), column::operand);
        String sql = values.isEmpty()
                ? "false"
                : values.stream().map(column::literal).collect(joining(", ", column.name + " in (", ")"));
        return dice.percent(70)
                ? new Test(col(column.name).in(values), sql)
                : new Test(col(column.name).notIn(values), "not (" + sql + ")");
    }

    private Test elementTest(RandomColumn column) {
        NamedColumn named = col(column.name);
        List<Object> elements = dice.times(dice.of(0, 1, 1, 1, 2, 2, 3, 12), column.element::operand);
        List<Test> each = elements.stream()
                .map(element -> new Test(
                        named.has(element),
                        "array_contains(" + column.name + ", " + column.element.literal(element) + ")"))
                .toList();
        // The comparisons with the length are unknown for null, as the test of any number of elements is.
        String length = "cardinality(" + column.name + ")";
        if (each.size() == 1 && dice.percent(80)) {
            return each.get(0);
        }
        return switch (dice.below(5)) {
            case 0 -> new Test(named.isEmpty(), length + " = 0");
            case 1, 2 -> new Test(named.hasAny(elements), join(each, length + " < 0", " or "));
            default -> new Test(named.hasAll(elements), join(each, length + " >= 0", " and "));
        };
    }

    private Test textMatch(RandomColumn column) {
        NamedColumn named = col(column.name);
        String text = column.fragment();
        String escaped = text.replace("%", "\\%").replace("_", "\\_");
        return switch (dice.below(7)) {
            case 0 -> new Test(named.startsWith(text), like(column, "", escaped + "%"));
            case 1 -> new Test(named.endsWith(text), like(column, "", "%" + escaped));
            case 2 -> new Test(named.contains(text), like(column, "", "%" + escaped + "%"));
            case 3 -> new Test(named.eqIgnoreCase(text), like(column, "lower", escaped));
            case 4 -> new Test(named.startsWithIgnoreCase(text), like(column, "lower", escaped + "%"));
            case 5 -> new Test(named.endsWithIgnoreCase(text), like(column, "lower", "%" + escaped));
            default -> new Test(named.containsIgnoreCase(text), like(column, "lower", "%" + escaped + "%"));
        };
    }

    private static String like(RandomColumn column, String function, String pattern) {
        return function + "(" + column.sqlText() + ") like " + function + "(" + RandomColumn.quote(pattern) + ")";
    }
}
