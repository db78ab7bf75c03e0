package io.colql.bench;

import static io.colql.Aggregate.avg;
import static io.colql.Aggregate.count;
import static io.colql.Aggregate.max;
import static io.colql.Aggregate.min;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.truncate;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.Column;
import io.colql.Condition;
import io.colql.Query;
import io.colql.bench.Analytics.Question;
import io.colql.bench.Sale.State;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** What an application asks every day, of {@link Sale}s. The peer of a late page is an early page of the same query. */
final class EverydayQuestions {
    private static final int PAGE = 20;
    private static final ZoneId ZONE = ZoneId.of("America/New_York");

    private final ColTable<Sale> sales = ColTable.builder(Sale.class)
            .name("s")
            .scanThreads(Analytics.THREADS)
            .build();

    private EverydayQuestions() {}

    static List<Question> load(DuckDb duckDb, int rows) {
        EverydayQuestions suite = new EverydayQuestions();
        suite.sales.insertMany(() -> Sale.draw(rows).iterator());
        suite.sales.rebuildIndexes();
        duckDb.copy(suite.sales);
        List<Question> questions = new ArrayList<>(suite.pages());
        questions.addAll(suite.groups());
        questions.addAll(suite.filters());
        return questions;
    }

    private List<Question> pages() {
        var state = col(Sale::state);
        var id = col(Sale::id);
        Query<Sale> all = sales.query();
        return List.of(
                latePage("late-ties", all.orderBy(state.asc())),
                latePage("late-ties-desc", all.orderBy(state.desc())),
                latePage("late-ties-key", all.orderBy(state.asc(), id.asc())),
                latePage(
                        "late-ties-time",
                        all.orderBy(state.asc(), col(Sale::placed).desc(), id.asc())),
                latePage("late-time", all.orderBy(col(Sale::placed).desc(), id.asc())),
                latePage("late-no-index", all.orderBy(col(Sale::quantity).asc())),
                firstPage("page-ties-key", all.orderBy(state.asc(), id.asc()), "order by state, id"),
                firstPage("page-note", all.orderBy(col(Sale::note).desc(), id.asc()), "order by note desc, id"),
                firstPage(
                        "page-city-amount",
                        all.orderBy(col(Sale::city).asc(), col(Sale::amount).desc(), id.asc()),
                        "order by city, amount desc, id"),
                firstPage(
                        "page-of-city",
                        sales.where(col(Sale::city).eq("City 7"))
                                .orderBy(col(Sale::placed).desc()),
                        "where city = 'City 7' order by placed desc"),
                firstPage(
                        "page-offset",
                        all.orderBy(col(Sale::weight).asc()).offset(sales.size() / 20),
                        "order by weight offset " + sales.size() / 20));
    }

    private List<Question> groups() {
        var amount = col(Sale::amount);
        var note = col(Sale::note);
        var city = col(Sale::city);
        var store = col(Sale::store);
        var buyer = col(Sale::buyer);
        List<Aggregate<Sale, ?>> means =
                List.of(avg(col(Sale::quantity)), avg(amount), avg(col(Sale::weight)), avg(col(Sale::distance)));
        return List.of(
                byLocal(ChronoUnit.HOURS),
                byLocal(ChronoUnit.DAYS),
                byLocal(ChronoUnit.MONTHS),
                by("note-by-city", city, List.of(max(note)), "city", "max(note)"),
                by("notes-by-state", col(Sale::state), List.of(min(note), max(note)), "state", "min(note), max(note)"),
                by("city-by-store", store, List.of(max(city)), "store", "max(city)"),
                by("means-by-store", store, means.subList(0, 3), "store", "avg(quantity), avg(amount), avg(weight)"),
                by("means-by-city", city, means.subList(1, 4), "city", "avg(amount), avg(weight), avg(distance)"),
                by(
                        "span-by-city",
                        city,
                        List.of(min(amount), max(amount), count()),
                        "city",
                        "min(amount), max(amount), count(*)"),
                by(
                        "buyers-by-state",
                        col(Sale::state),
                        List.of(Aggregate.countDistinct(buyer)),
                        "state",
                        "count(distinct buyer)"),
                by(
                        "paid-by-city",
                        city,
                        List.of(sum(amount).where(col(Sale::state).eq(State.PAID)), count()),
                        "city",
                        "sum(amount) filter (state = 'PAID'), count(*)"),
                new Question(
                        "top-buyers",
                        () -> Analytics.numbersOf(
                                sales.query()
                                        .groupBy(buyer)
                                        .orderBy(sum(amount).desc())
                                        .limit(PAGE)
                                        .list(),
                                List.of(sum(amount))),
                        "select sum(amount) t from s group by buyer order by t desc limit " + PAGE),
                new Question(
                        "last-note",
                        () -> Analytics.numbersIn(
                                List.of(List.of(sales.query().max(note).orElseThrow()))),
                        "select max(note) from s",
                        true));
    }

    private List<Question> filters() {
        var note = col(Sale::note);
        return List.of(
                counted(
                        "two-conditions",
                        col(Sale::amount)
                                .gt(BigDecimal.valueOf(200))
                                .and(col(Sale::distance).lt(10.0)),
                        "amount > 200 and distance < 10"),
                counted(
                        "cities",
                        col(Sale::city).in(List.of("City 1", "City 20", "City 300")),
                        "city in ('City 1', 'City 20', 'City 300')"),
                counted("note-starts", note.startsWith("Gift wrap"), "prefix(note, 'Gift wrap')"),
                counted("note-has", note.containsIgnoreCase("gift ring"), "contains(lower(note), 'gift ring')"),
                counted(
                        "note-has-both",
                        note.contains("fragile").and(note.contains("77")),
                        "contains(note, 'fragile') and contains(note, '77')"),
                counted("buyer-has", col(Sale::buyer).contains("777"), "contains(buyer, '777')"),
                counted("two-columns", col(Sale::weight).gt(col(Sale::distance)), "weight > distance"));
    }

    /** The late page is at the end of the second run of ties. */
    private Question latePage(String id, Query<Sale> order) {
        long late = sales.size() / 2 - sales.size() / 100;
        Supplier<List<Double>> early = pageAfter(order, PAGE);
        List<Double> expected = weightsOf(order.offset(late));
        return new Question(id, pageAfter(order, late), unused -> early.get().isEmpty() ? List.of() : expected);
    }

    private static Supplier<List<Double>> pageAfter(Query<Sale> order, long rows) {
        Sale last = order.offset(rows - 1).first().orElseThrow();
        return () -> weightsOf(order.after(last));
    }

    private static Question firstPage(String id, Query<Sale> order, String sql) {
        return new Question(
                id,
                () -> weightsOf(order),
                duckDb -> duckDb.list("select * from s " + sql + " limit " + PAGE, row -> row.getDouble("weight")));
    }

    private static List<Double> weightsOf(Query<Sale> rows) {
        return rows.limit(PAGE).list().stream().map(Sale::weight).toList();
    }

    /** DuckDB only divides a number, so the answer to compare with is worked out from the rows. */
    private Question byLocal(ChronoUnit unit) {
        var start = truncate(col(Sale::placed), unit, ZONE);
        var total = sum(col(Sale::amount));
        Supplier<List<Double>> ours = () -> Analytics.numbersOf(
                sales.query()
                        .groupBy(start)
                        .aggregate(total)
                        .orderBy(start.asc())
                        .list(),
                List.of(total));
        Map<Instant, BigDecimal> sums = new TreeMap<>();
        sales.query().forEach(sale -> {
            var local = sale.placed().atZone(ZONE);
            var first = unit == ChronoUnit.MONTHS
                    ? local.toLocalDate().withDayOfMonth(1).atStartOfDay(ZONE)
                    : local.truncatedTo(unit);
            sums.merge(first.toInstant(), sale.amount(), BigDecimal::add);
        });
        List<Double> expected =
                sums.values().stream().map(BigDecimal::doubleValue).toList();
        String sql = "select epoch_us(placed) // " + unit.getDuration().toSeconds() * 1_000_000
                + " k, sum(amount) from s group by k order by k";
        return new Question(
                "by-local-" + unit,
                ours,
                duckDb -> duckDb.list(sql, row -> row.getBigDecimal(2)).isEmpty() ? List.of() : expected);
    }

    private Question by(
            String id, Column<Sale, ?> key, List<Aggregate<Sale, ?>> figures, String column, String aggregates) {
        return new Question(
                id,
                () -> Analytics.numbersIn(
                        sales.query().groupBy(key).aggregate(figures).orderBy(key.asc()).list().stream()
                                .map(group -> figures.stream().map(group::get).toList())
                                .toList()),
                "select " + aggregates + " from s group by " + column + " order by " + column,
                true);
    }

    private Question counted(String id, Condition<Sale> condition, String sql) {
        return new Question(
                id, () -> List.of((double) sales.where(condition).count()), "select count(*) from s where " + sql);
    }
}
