package io.colql.bench;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.reducing;
import static java.util.stream.Collectors.toMap;

import io.colql.ColTable;
import io.colql.bench.Analytics.Question;
import io.colql.bench.Sale.State;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** Tables of 10 to 10,000 {@link Sale}s, beside Java streams over a list of them. Each call builds its query anew. */
final class SmallQuestions {
    private static final BigDecimal LARGE = new BigDecimal("300.00");

    private final List<Sale> list;
    private final ColTable<Sale> table = ColTable.builder(Sale.class).build();
    private final List<Question> questions = new ArrayList<>();

    private SmallQuestions(int rows) {
        list = Sale.draw(rows).toList();
        table.insertMany(list);
        table.rebuildIndexes();
    }

    static List<Question> load() {
        return Stream.of(10, 100, 1_000, 10_000)
                .flatMap(rows -> new SmallQuestions(rows).questions().stream())
                .toList();
    }

    private List<Question> questions() {
        var amount = col(Sale::amount);
        var quantity = col(Sale::quantity);
        var state = col(Sale::state);
        var city = col(Sale::city);
        var total = sum(amount);
        ask(
                "count",
                () -> (double) table.where(quantity.gt(5).and(amount.lt(LARGE))).count(),
                () -> (double) list.stream()
                        .filter(sale -> sale.quantity() > 5 && sale.amount().compareTo(LARGE) < 0)
                        .count());
        ask(
                "list",
                () -> table.where(city.eq("City 1")).list().size(),
                () -> list.stream()
                        .filter(sale -> sale.city().equals("City 1"))
                        .toList()
                        .size());
        ask(
                "sum",
                () -> table.where(state.ne(State.NEW)).sum(amount).doubleValue(),
                () -> list.stream()
                        .filter(sale -> sale.state() != State.NEW)
                        .map(Sale::amount)
                        .reduce(BigDecimal.ZERO, BigDecimal::add)
                        .doubleValue());
        ask(
                "top",
                () -> table.query()
                        .orderBy(amount.desc())
                        .limit(3)
                        .list()
                        .get(2)
                        .weight(),
                () -> list.stream()
                        .sorted(comparing(Sale::amount).reversed())
                        .limit(3)
                        .toList()
                        .get(2)
                        .weight());
        ask(
                "sum-by-state",
                () -> table.query().groupBy(state).aggregate(total).list().stream()
                        .mapToDouble(group -> group.get(total).doubleValue())
                        .max()
                        .orElseThrow(),
                () -> list.stream()
                        .collect(groupingBy(Sale::state, reducing(BigDecimal.ZERO, Sale::amount, BigDecimal::add)))
                        .values()
                        .stream()
                        .mapToDouble(BigDecimal::doubleValue)
                        .max()
                        .orElseThrow());
        ask(
                "count-by-city",
                () -> (double) table.query().countBy(city).get("City 1"),
                () -> (double) list.stream().collect(groupingBy(Sale::city, counting())).entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, Long::sum, LinkedHashMap::new))
                        .get("City 1"));
        return questions;
    }

    private void ask(String id, DoubleSupplier colql, DoubleSupplier stream) {
        questions.add(new Question(
                id + "-" + list.size(), () -> List.of(colql.getAsDouble()), unused -> List.of(stream.getAsDouble())));
    }
}
