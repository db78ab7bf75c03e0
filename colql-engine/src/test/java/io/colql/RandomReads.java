package io.colql;

import static io.colql.Columns.col;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.colql.ColumnType.Kind;
import io.colql.RandomSelection.SortKey;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;

/** Makes random terminal operations, each with the oracle's answer. */
final class RandomReads {
    /** An aggregate, its SQL, and how to read that from column {@code index} and the two after it. */
    private record Figure(
            Aggregate<Row, ?> aggregate, Function<ReadQuery<Row>, Object> alone, String sql, Cell cell, boolean exact) {
        String selected() {
            return exact ? sql + ", 0, 0" : sql;
        }
    }

    private interface Cell {
        Object read(ResultSet row, int index) throws SQLException;
    }

    private final List<RandomColumn> columns;
    private final Oracle oracle;
    private final Dice dice;

    RandomReads(List<RandomColumn> columns, Oracle oracle, Dice dice) {
        this.columns = columns;
        this.oracle = oracle;
        this.dice = dice;
    }

    Step<TableView<Row>> everything() {
        List<Row> rows = oracle.rows("select * from t order by seq");
        return new Step<>(
                "all rows", table -> List.of(table.size(), table.query().list()), List.of((long) rows.size(), rows));
    }

    /** Returns plain reads of one column. They lean on its index far more often than random ones do. */
    List<Step<TableView<Row>>> probes(RandomColumn column) {
        RandomSelection matching = RandomSelection.comparing(column, dice);
        return List.of(
                step("count", matching, ReadQuery::count, oracle.count(matching.sql())),
                selected(RandomSelection.orderedBy(column, dice), columns.get(0)));
    }

    /** Returns reads of all of a column, whose kernels take in whole pages and not only the rows that they are given. */
    List<Step<TableView<Row>>> ofWholeColumn(RandomColumn column) {
        RandomSelection all = RandomSelection.all(dice);
        return List.of(
                aggregate(all, figure(column, true)),
                aggregate(all, figure(column, true)),
                probes(column).get(0),
                dice.percent(50) ? countBy(all, column) : groups(all));
    }

    /** Returns a read that an index over these columns serves. */
    Step<TableView<Row>> probeAlong(List<RandomColumn> indexed) {
        return page(RandomSelection.along(indexed, dice));
    }

    Step<TableView<Row>> next() {
        RandomSelection rows = RandomSelection.of(columns, dice);
        RandomColumn column = dice.among(columns);
        String sql = rows.sql();
        return switch (dice.below(16)) {
            case 0, 1 -> step("list", rows, ReadQuery::list, oracle.rows(sql));
            case 2 -> step("stream", rows, query -> query.stream().toList(), oracle.rows(sql));
            case 3 -> step("count", rows, ReadQuery::count, oracle.count(sql));
            case 4 -> {
                List<Row> first = oracle.rows("select * from (" + sql + ") limit 1");
                yield step(
                        "exists and first",
                        rows,
                        query -> List.of(query.exists(), query.first().stream().toList()),
                        List.of(!first.isEmpty(), first));
            }
            case 5 -> page(rows);
            case 6 -> selected(rows, column);
            case 7 -> column.isOrdered() ? extremes(rows, column) : elements(rows, column);
            case 8 -> distinct(rows, column);
            case 9 -> column.isOrdered() || dice.percent(30) ? countBy(rows, column) : elements(rows, column);
            case 10, 11, 12 -> aggregate(rows, figure(true));
            default -> groups(rows);
        };
    }

    private static Step<TableView<Row>> step(
            String name, RandomSelection rows, Function<ReadQuery<Row>, Object> terminal, Object expected) {
        return new Step<>(name + " of " + rows.sql(), table -> terminal.apply(rows.on(table)), expected);
    }

    private Step<TableView<Row>> page(RandomSelection rows) {
        return step(
                "page",
                rows,
                query -> {
                    ResultPage<Row> page = query.page();
                    return List.of(page.total(), page.rows());
                },
                List.of(oracle.count(rows.sqlWithoutWindow()), oracle.rows(rows.sql())));
    }

    /** Counts by element in each of the four ways. The order of equal counts is left open. */
    private Step<TableView<Row>> elements(RandomSelection rows, RandomColumn column) {
        Map<Object, Long> counts = new HashMap<>();
        for (Row row : oracle.rows(rows.sql())) {
            if (row.get(column.name) instanceof Collection<?> held) {
                Set.copyOf(held).forEach(element -> counts.merge(element, 1L, Long::sum));
            }
        }
        NamedColumn elements = col(column.name).elements();
        return step(
                "elements of " + column.name,
                rows,
                query -> {
                    Map<Object, Long> facets = query.countBy(elements);
                    return List.of(
                            Set.copyOf(facets.entrySet()),
                            List.copyOf(facets.values()),
                            query.groupBy(elements).list().stream()
                                    .map(group -> Map.entry(group.get(elements), group.count()))
                                    .collect(toSet()),
                            Set.copyOf(query.distinct(elements)),
                            query.countDistinct(elements));
                },
                List.of(
                        counts.entrySet(),
                        counts.values().stream()
                                .sorted(Comparator.reverseOrder())
                                .toList(),
                        counts.entrySet(),
                        counts.keySet(),
                        (long) counts.size()));
    }

    private Step<TableView<Row>> selected(RandomSelection rows, RandomColumn column) {
        return step(
                "select " + column.name,
                rows,
                query -> {
                    List<Object> values = new ArrayList<>();
                    query.select(column.name).forEach(row -> values.addAll(row.values()));
                    return values;
                },
                oracle.query(rows.sql(), row -> column.read(row, columns.indexOf(column) + 1)));
    }

    private Step<TableView<Row>> extremes(RandomSelection rows, RandomColumn column) {
        int n = dice.of(0, 1, 3, 10, 100);
        boolean top = dice.percent(50);
        String sql = "select * from (%s) where %s is not null order by %2$s %s, pos limit %d"
                .formatted(rows.sqlWithPositions(), column.name, top ? "desc" : "asc", n);
        return step(
                (top ? "top " : "bottom ") + n + " " + column.name,
                rows,
                query -> top ? query.top(n, column.name) : query.bottom(n, column.name),
                oracle.rows(sql));
    }

    private Step<TableView<Row>> distinct(RandomSelection rows, RandomColumn column) {
        String sql =
                "select %s from (%s) group by %1$s order by min(pos)".formatted(column.name, rows.sqlWithPositions());
        return step(
                "distinct " + column.name,
                rows,
                query -> query.distinct(column.name),
                oracle.query(sql, row -> column.readShared(row, 1)));
    }

    private Step<TableView<Row>> countBy(RandomSelection rows, RandomColumn column) {
        String sql = "select %s, count(*) from (%s) group by %1$s order by count(*) desc, min(pos)"
                .formatted(column.name, rows.sqlWithPositions());
        Map<Object, Long> counts = new LinkedHashMap<>();
        oracle.query(sql, row -> counts.put(column.readShared(row, 1), row.getLong(2)));
        return step("countBy " + column.name, rows, query -> query.countBy(column.name), counts);
    }

    private Step<TableView<Row>> aggregate(RandomSelection rows, Figure figure) {
        String sql = "select " + figure.selected() + " from (" + rows.sql() + ")";
        Object expected = oracle.query(sql, row -> figure.cell.read(row, 1)).get(0);
        return step(figure.aggregate.toString(), rows, query -> unwrap(figure.alone.apply(query)), expected);
    }

    private Step<TableView<Row>> groups(RandomSelection rows) {
        List<RandomColumn> keys = dice.times(dice.of(1, 1, 2, 3), () -> dice.among(columns)).stream()
                .distinct()
                .toList();
        boolean windowed = dice.percent(30);
        int offset = windowed ? dice.below(3) : 0;
        int limit = windowed ? dice.below(10) : Integer.MAX_VALUE;
        // Whether a sum that overflows outside the window fails the query is left open.
        List<Figure> figures = dice.times(dice.below(4), () -> figure(!windowed));
        List<RandomColumn> ordered =
                keys.stream().filter(RandomColumn::isOrdered).toList();
        List<SortKey> order = dice.times(ordered.isEmpty() ? 0 : dice.below(3), () -> groupOrder(ordered, figures));

        String names = keys.stream().map(key -> key.name).collect(joining(", "));
        String sql = "select %s, count(*)%s from (%s) group by %1$s order by %smin(pos) limit %d offset %d"
                .formatted(
                        names,
                        figures.stream().map(figure -> ", " + figure.selected()).collect(joining()),
                        rows.sqlWithPositions(),
                        order.stream().map(key -> key.sql() + ", ").collect(joining()),
                        limit,
                        offset);
        List<List<Object>> expected = oracle.query(sql, row -> {
            List<Object> cells = new ArrayList<>();
            for (RandomColumn key : keys) {
                cells.add(key.readShared(row, cells.size() + 1));
            }
            cells.add(row.getLong(keys.size() + 1));
            for (int i = 0; i < figures.size(); i++) {
                cells.add(figures.get(i).cell.read(row, keys.size() + 2 + 3 * i));
            }
            return cells;
        });
        boolean overflows = expected.stream().anyMatch(cells -> cells.contains(ErrorCode.OVERFLOW));
        return new Step<>(
                sql,
                table -> rows
                        .on(table)
                        .groupBy(names.split(", "))
                        .aggregate(figures.stream().map(Figure::aggregate).toList())
                        .orderBy(order.stream().map(SortKey::sort).toList())
                        .offset(offset)
                        .limit(limit)
                        .list()
                        .stream()
                        .map(group -> cells(group, figures))
                        .toList(),
                overflows ? ErrorCode.OVERFLOW : expected);
    }

    private static List<Object> cells(Group<Row> group, List<Figure> figures) {
        List<Object> cells = new ArrayList<>(group.key().values());
        cells.add(group.count());
        figures.forEach(figure -> cells.add(unwrap(group.get(figure.aggregate))));
        return cells;
    }

    private SortKey groupOrder(List<RandomColumn> keys, List<Figure> figures) {
        List<Figure> exact = figures.stream().filter(Figure::exact).toList();
        if (exact.isEmpty() || dice.percent(40)) {
            String name = dice.among(keys).name;
            return SortKey.random(col(name).asc(), col(name).desc(), name, dice);
        }
        Figure figure = dice.among(exact);
        return SortKey.random(figure.aggregate.asc(), figure.aggregate.desc(), figure.sql, dice);
    }

    private Figure figure(boolean mayOverflow) {
        return figure(dice.among(columns), mayOverflow);
    }

    private Figure figure(RandomColumn column, boolean mayOverflow) {
        String name = column.name;
        if (column.isNumber() && dice.percent(70) && (mayOverflow || column.type.kind() != Kind.INT64)) {
            Figure figure = dice.percent(60) ? sum(column) : average(column);
            // Sums that pass the largest double on the way have tests of their own.
            if (!column.isFloating() || oracle.count("select 1 from t where abs(" + name + ") > 1e300") == 0) {
                return figure;
            }
        }
        return switch (column.isOrdered() ? dice.below(4) : 3) {
            case 0 -> new Figure(Aggregate.min(name), q -> q.min(name), "min(" + name + ")", column::readShared, true);
            case 1 -> new Figure(Aggregate.max(name), q -> q.max(name), "max(" + name + ")", column::readShared, true);
            case 2 -> new Figure(Aggregate.count(), ReadQuery::count, "count(*)", ResultSet::getLong, true);
            default ->
                new Figure(
                        Aggregate.countDistinct(name),
                        q -> q.countDistinct(name),
                        "count(distinct " + name + ")",
                        ResultSet::getLong,
                        true);
        };
    }

    private static Figure sum(RandomColumn column) {
        String name = column.name;
        Cell cell = (row, index) -> {
            BigDecimal sum = row.getBigDecimal(index);
            if (column.isFloating()) {
                return new Step.Near(sum.doubleValue(), 1e-11 * row.getDouble(index + 1));
            } else if (column.type.kind() == Kind.DECIMAL) {
                return sum.setScale(column.type.scale());
            }
            return sum.toBigInteger().bitLength() < Long.SIZE ? (Object) sum.longValue() : ErrorCode.OVERFLOW;
        };
        String sql = column.isFloating() ? moments(name) : "coalesce(sum(" + name + "), 0)";
        return new Figure(Aggregate.sum(name), q -> q.sum(name), sql, cell, !column.isFloating());
    }

    private static Figure average(RandomColumn column) {
        Cell cell = (row, index) -> {
            long count = row.getLong(index + 2);
            if (count == 0) {
                return null;
            }
            double mean = row.getBigDecimal(index)
                    .divide(BigDecimal.valueOf(count), MathContext.DECIMAL128)
                    .doubleValue();
            double scale = column.isFloating() ? row.getDouble(index + 1) / count : Math.abs(mean);
            return new Step.Near(mean, 1e-11 * scale + Double.MIN_VALUE);
        };
        return new Figure(Aggregate.avg(column.name), q -> q.avg(column.name), moments(column.name), cell, false);
    }

    private static String moments(String name) {
        return "coalesce(sum(%s), 0), sum(abs(cast(%1$s as double precision))), count(%1$s)".formatted(name);
    }

    private static Object unwrap(Object result) {
        if (result instanceof OptionalDouble number) {
            return number.isPresent() ? number.getAsDouble() : null;
        }
        return result instanceof Optional<?> value ? value.orElse(null) : result;
    }
}
