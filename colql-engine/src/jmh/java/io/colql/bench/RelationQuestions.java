package io.colql.bench;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.related;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.Relation;
import io.colql.Results;
import io.colql.Row;
import io.colql.SortedIndex;
import io.colql.bench.Analytics.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Questions across a shop's tables, in which each customer has 10 orders and each order 3 lines on average, in no order.
 * Both engines have the keys, and an index on each foreign key.
 */
final class RelationQuestions {
    record Customer(@PrimaryKey int id, String name, int town) {}

    record Product(@PrimaryKey int id, String title, int weight) {}

    record Purchase(
            @PrimaryKey int id,
            @EqualityIndex int customer,
            @SortedIndex int placed,
            int amount) {}

    record Line(
            @PrimaryKey int id,
            @EqualityIndex int purchase,
            @EqualityIndex int product,
            int units) {}

    record LineView(int units, int weight) {}

    record PurchaseView(int id, int amount, List<LineView> lines) {}

    record CustomerView(int town, List<PurchaseView> purchases) {}

    private final ColTable<Customer> customers;
    private final ColTable<Product> products;
    private final ColTable<Purchase> purchases;
    private final ColTable<Line> lines;
    private final Relation<Customer, Purchase> bought;
    private final Relation<Purchase, Line> items;

    private RelationQuestions(DuckDb duckDb, int orders) {
        SplittableRandom random = new SplittableRandom(28);
        int people = orders / 10;
        int goods = orders / 20;
        customers =
                tableOf(duckDb, Customer.class, people, id -> new Customer(id, "name" + id, 1 + random.nextInt(3000)));
        products = tableOf(duckDb, Product.class, goods, id -> new Product(id, "title" + id, 1 + random.nextInt(900)));
        purchases = tableOf(
                duckDb,
                Purchase.class,
                orders,
                id -> new Purchase(id, random.nextInt(people), random.nextInt(1 << 30), 1 + random.nextInt(10_000)));
        lines = tableOf(
                duckDb,
                Line.class,
                3 * orders,
                id -> new Line(id, random.nextInt(orders), random.nextInt(goods), 1 + random.nextInt(20)));
        for (String column : List.of("purchase(customer)", "line(purchase)", "line(product)")) {
            duckDb.execute("create index " + column.replaceAll("\\W", "_") + " on " + column);
        }
        bought = related(col(Customer::id), purchases, col(Purchase::customer));
        items = related(col(Purchase::id), lines, col(Line::purchase));
    }

    static List<Question> load(DuckDb duckDb, int orders) {
        RelationQuestions shop = new RelationQuestions(duckDb, orders);
        return Stream.of(shop.whole(), shop.firstPages(), List.of(shop.nested()))
                .flatMap(List::stream)
                .toList();
    }

    private static <T extends Record> ColTable<T> tableOf(DuckDb duckDb, Class<T> type, int rows, IntFunction<T> row) {
        ColTable<T> table =
                ColTable.builder(type).scanThreads(Analytics.THREADS).build();
        table.insertMany(() -> IntStream.range(0, rows).mapToObj(row).iterator());
        table.rebuildIndexes();
        duckDb.copy(table);
        return table;
    }

    private List<Question> whole() {
        var spent = bought.sum(col(Purchase::amount));
        var units = items.sum(col(Line::units));
        var sold = related(col(Product::id), lines, col(Line::product));
        return List.of(
                new Question(
                        "whole-exists",
                        () -> List.of((double) purchases
                                .where(items.where(col(Line::units).gt(10)).exists())
                                .count()),
                        "select count(*) from purchase p where exists (select 1 from line where purchase = p.id and units > 10)"),
                new Question(
                        "whole-none",
                        () -> List.of(
                                (double) purchases.where(items.exists().not()).count()),
                        "select count(*) from purchase p where not exists (select 1 from line where purchase = p.id)"),
                new Question(
                        "whole-top",
                        () -> numbersOf(customers
                                .query()
                                .orderBy(spent.desc())
                                .limit(10)
                                .select(col(Customer::town), spent)),
                        """
                        select town, spent from customer join (select customer, sum(amount) spent from purchase group by 1)
                        on customer = id order by spent desc, id limit 10
                        """),
                new Question(
                        "whole-sum",
                        () -> List.of((double) purchases.where(units.gt(60)).sum(col(Purchase::amount))),
                        """
                        select sum(amount) from purchase join (select purchase from line group by 1 having sum(units) > 60)
                        on purchase = id
                        """),
                new Question(
                        "whole-count",
                        () -> List.of(
                                (double) products.where(sold.count().gt(70)).count()),
                        "select count(*) from product join (select product from line group by 1 having count(*) > 70) on product = id"));
    }

    private List<Question> firstPages() {
        var name = lookup(col(Purchase::customer), customers, col(Customer::name));
        var town = lookup(col(Purchase::customer), customers, col(Customer::town));
        var title = lookup(col(Line::product), products, col(Product::title));
        String joined = "select amount from purchase p join customer c on customer = c.id where ";
        String newest = " order by placed desc, p.id limit 20";
        return List.of(
                new Question("page-name", () -> newest(name.eq("name777")), joined + "name = 'name777'" + newest),
                new Question("page-town", () -> newest(town.eq(7)), joined + "town = 7" + newest),
                new Question(
                        "page-related",
                        () -> newest(items.where(title.eq("title777")).exists()),
                        "select amount from purchase p where exists (select 1 from line l join product g on product = g.id"
                                + " where purchase = p.id and title = 'title777')" + newest));
    }

    private List<Double> newest(Condition<Purchase> condition) {
        return numbersOf(purchases
                .where(condition)
                .orderBy(col(Purchase::placed).desc())
                .limit(20)
                .select(col(Purchase::amount)));
    }

    private static List<Double> numbersOf(Results<Row> rows) {
        return Analytics.numbersIn(rows.list().stream().map(Row::values).toList());
    }

    /** The query is built anew for each call, as a service would for each request. SQL gives a row for each line. */
    private Question nested() {
        return new Question(
                "nested",
                () -> {
                    var weight = lookup(col(Line::product), products, col(Product::weight));
                    var itsLines = items.rows(LineView.class, weight.as("weight"));
                    CustomerView customer = customers
                            .where(col(Customer::id).eq(777))
                            .select(
                                    CustomerView.class,
                                    bought.rows(PurchaseView.class, itsLines.as("lines"))
                                            .as("purchases"))
                            .first()
                            .orElseThrow();
                    List<List<Integer>> flat = new ArrayList<>();
                    for (PurchaseView purchase : customer.purchases()) {
                        purchase.lines()
                                .forEach(line -> flat.add(
                                        List.of(customer.town(), purchase.amount(), line.units(), line.weight())));
                    }
                    return Analytics.numbersIn(flat);
                },
                """
                select town, amount, units, weight from customer c join purchase p on customer = c.id
                join line l on purchase = p.id join product g on product = g.id where c.id = 777 order by p.id, l.id
                """);
    }
}
