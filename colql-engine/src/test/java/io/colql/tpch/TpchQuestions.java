package io.colql.tpch;

import static io.colql.Aggregate.avg;
import static io.colql.Aggregate.count;
import static io.colql.Aggregate.countDistinct;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.part;
import static io.colql.Columns.related;
import static io.colql.Columns.value;
import static java.time.temporal.ChronoField.YEAR;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.Columns;
import io.colql.Condition;
import io.colql.Group;
import io.colql.GroupQuery;
import io.colql.NamedColumn;
import io.colql.Query;
import io.colql.Relation;
import io.colql.Results;
import io.colql.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The 22 questions of TPC-H, with its validation parameters. Each gives the columns of its SQL, in their order. */
public final class TpchQuestions {
    public static final int COUNT = 22;

    private static final NamedColumn NET = col("l_extendedprice").times(value(1).minus(col("l_discount")));
    private static final Aggregate<Row, Number> REVENUE = sum(NET);
    private static final Aggregate<Row, Long> ROWS = count();

    private final ColTable<Row> regions;
    private final ColTable<Row> nations;
    private final ColTable<Row> suppliers;
    private final ColTable<Row> customers;
    private final ColTable<Row> parts;
    private final ColTable<Row> offers;
    private final ColTable<Row> orders;
    private final ColTable<Row> lines;

    public TpchQuestions(Map<String, ColTable<Row>> tables) {
        Function<String, ColTable<Row>> table = name -> Objects.requireNonNull(tables.get(name));
        this.regions = table.apply("region");
        this.nations = table.apply("nation");
        this.suppliers = table.apply("supplier");
        this.customers = table.apply("customer");
        this.parts = table.apply("part");
        this.offers = table.apply("partsupp");
        this.orders = table.apply("orders");
        this.lines = table.apply("lineitem");
    }

    /** Returns the rows of an answer. An empty aggregate is null. */
    public List<List<@Nullable Object>> answer(int question) {
        return switch (question) {
            case 1 -> pricingSummary();
            case 2 -> minimumCostSupplier();
            case 3 -> shippingPriority();
            case 4 -> orderPriorityChecking();
            case 5 -> localSupplierVolume();
            case 6 -> forecastingRevenueChange();
            case 7 -> volumeShipping();
            case 8 -> nationalMarketShare();
            case 9 -> productTypeProfit();
            case 10 -> returnedItems();
            case 11 -> importantStock();
            case 12 -> shippingModes();
            case 13 -> customerDistribution();
            case 14 -> promotionEffect();
            case 15 -> topSupplier();
            case 16 -> partsSupplierRelationship();
            case 17 -> smallQuantityRevenue();
            case 18 -> largeVolumeCustomers();
            case 19 -> discountedRevenue();
            case 20 -> potentialPartPromotion();
            case 21 -> suppliersWhoKeptOrdersWaiting();
            case 22 -> globalSalesOpportunity();
            default -> throw new IllegalArgumentException("expected a question from 1 to 22, got " + question);
        };
    }

    private List<List<@Nullable Object>> pricingSummary() {
        return groups(
                lines.where(col("l_shipdate").lte(LocalDate.of(1998, 12, 1).minusDays(90)))
                        .groupBy("l_returnflag", "l_linestatus")
                        .orderBy(col("l_returnflag").asc(), col("l_linestatus").asc()),
                List.of(
                        sum("l_quantity"),
                        sum("l_extendedprice"),
                        REVENUE,
                        sum(NET.times(col("l_tax").plus(1))),
                        avg("l_quantity"),
                        avg("l_extendedprice"),
                        avg("l_discount"),
                        ROWS));
    }

    private List<List<@Nullable Object>> minimumCostSupplier() {
        Function<String, NamedColumn> part = name -> lookup(col("ps_partkey"), parts, col(name));
        Function<String, NamedColumn> supplier = name -> lookup(col("ps_suppkey"), suppliers, col(name));
        NamedColumn nation = nationOf(supplier.apply("s_nationkey"));
        Condition<Row> european = regionOf(supplier.apply("s_nationkey")).eq("EUROPE");
        NamedColumn lowest = related(col("ps_partkey"), offers, col("ps_partkey"))
                .where(european)
                .min(col("ps_supplycost"));
        return rows(offers.where(part.apply("p_size").eq(15))
                .where(part.apply("p_type").like("%BRASS"))
                .where(european)
                .where(col("ps_supplycost").eq(lowest))
                .orderBy(List.of(
                        supplier.apply("s_acctbal").desc(),
                        nation.asc(),
                        supplier.apply("s_name").asc(),
                        col("ps_partkey").asc()))
                .limit(100)
                .select(
                        supplier.apply("s_acctbal"),
                        supplier.apply("s_name"),
                        nation,
                        col("ps_partkey"),
                        part.apply("p_mfgr"),
                        supplier.apply("s_address"),
                        supplier.apply("s_phone"),
                        supplier.apply("s_comment")));
    }

    private List<List<@Nullable Object>> shippingPriority() {
        LocalDate day = LocalDate.of(1995, 3, 15);
        NamedColumn date = ofOrder("o_orderdate");
        NamedColumn priority = ofOrder("o_shippriority");
        return lines
                .where(ofBuyer("c_mktsegment").eq("BUILDING"))
                .where(date.lt(day))
                .where(col("l_shipdate").gt(day))
                .groupBy(col("l_orderkey"), date, priority)
                .orderBy(REVENUE.desc(), date.asc())
                .limit(10)
                .list()
                .stream()
                .map(group -> row(group.get("l_orderkey"), group.get(REVENUE), group.get(date), group.get(priority)))
                .toList();
    }

    private List<List<@Nullable Object>> orderPriorityChecking() {
        return groups(
                orders.where(inMonths(col("o_orderdate"), 1993, 7, 3))
                        .where(linesOfOrder().where(isLate()).exists())
                        .groupBy("o_orderpriority")
                        .orderBy(col("o_orderpriority").asc()),
                List.of(ROWS));
    }

    private List<List<@Nullable Object>> localSupplierVolume() {
        NamedColumn nation = ofSupplier("s_nationkey");
        return groups(
                lines.where(inMonths(ofOrder("o_orderdate"), 1994, 1, 12))
                        .where(regionOf(nation).eq("ASIA"))
                        .where(regionOf(ofBuyer("c_nationkey")).eq("ASIA"))
                        .where(ofBuyer("c_nationkey").eq(nation))
                        .groupBy(nationOf(nation))
                        .orderBy(REVENUE.desc()),
                List.of(REVENUE));
    }

    private List<List<@Nullable Object>> forecastingRevenueChange() {
        return List.of(row(lines.where(inMonths(col("l_shipdate"), 1994, 1, 12))
                .where(col("l_discount").between(0.05, 0.07))
                .where(col("l_quantity").lt(24))
                .sum(col("l_extendedprice").times(col("l_discount")))));
    }

    private List<List<@Nullable Object>> volumeShipping() {
        NamedColumn from = nationOf(ofSupplier("s_nationkey"));
        NamedColumn to = nationOf(ofBuyer("c_nationkey"));
        NamedColumn year = part(col("l_shipdate"), YEAR);
        return groups(
                lines.where(Condition.anyOf(
                                from.eq("FRANCE").and(to.eq("GERMANY")),
                                from.eq("GERMANY").and(to.eq("FRANCE"))))
                        .where(inMonths(col("l_shipdate"), 1995, 1, 24))
                        .groupBy(from, to, year)
                        .orderBy(from.asc(), to.asc(), year.asc()),
                List.of(REVENUE));
    }

    private List<List<@Nullable Object>> nationalMarketShare() {
        NamedColumn year = part(ofOrder("o_orderdate"), YEAR);
        Condition<Row> brazilian = nationOf(ofSupplier("s_nationkey")).eq("BRAZIL");
        return groups(
                lines.where(ofPart("p_type").eq("ECONOMY ANODIZED STEEL"))
                        .where(regionOf(ofBuyer("c_nationkey")).eq("AMERICA"))
                        .where(inMonths(ofOrder("o_orderdate"), 1995, 1, 24))
                        .groupBy(year)
                        .orderBy(year.asc()),
                List.of(REVENUE.where(brazilian).dividedBy(REVENUE)));
    }

    private List<List<@Nullable Object>> productTypeProfit() {
        NamedColumn nation = nationOf(ofSupplier("s_nationkey"));
        NamedColumn year = part(ofOrder("o_orderdate"), YEAR);
        NamedColumn cost = lookup(List.of(col("l_partkey"), col("l_suppkey")), offers, col("ps_supplycost"));
        return groups(
                lines.where(ofPart("p_name").like("%green%"))
                        .groupBy(nation, year)
                        .orderBy(nation.asc(), year.desc()),
                List.of(sum(NET.minus(cost.times(col("l_quantity"))))));
    }

    private List<List<@Nullable Object>> returnedItems() {
        NamedColumn lost = related(col("c_custkey"), lines, ofOrder("o_custkey"))
                .where(col("l_returnflag").eq("R"))
                .where(inMonths(ofOrder("o_orderdate"), 1993, 10, 3))
                .sum(NET);
        return rows(customers
                .query()
                .orderBy(lost.desc())
                .limit(20)
                .select(
                        col("c_custkey"),
                        col("c_name"),
                        lost,
                        col("c_acctbal"),
                        nationOf(col("c_nationkey")),
                        col("c_address"),
                        col("c_phone"),
                        col("c_comment")));
    }

    private List<List<@Nullable Object>> importantStock() {
        Query<Row> german = offers.where(nationOf(lookup(col("ps_suppkey"), suppliers, col("s_nationkey")))
                .eq("GERMANY"));
        NamedColumn worth = col("ps_supplycost").times(col("ps_availqty"));
        BigDecimal least = ((BigDecimal) german.sum(worth)).multiply(new BigDecimal("0.0001"));
        Aggregate<Row, Number> stock = sum(worth);
        return groups(german.groupBy("ps_partkey").having(stock.gt(least)).orderBy(stock.desc()), List.of(stock));
    }

    private List<List<@Nullable Object>> shippingModes() {
        Condition<Row> urgent = ofOrder("o_orderpriority").in(List.of("1-URGENT", "2-HIGH"));
        return groups(
                lines.where(col("l_shipmode").in(List.of("MAIL", "SHIP")))
                        .where(isLate())
                        .where(col("l_shipdate").lt(col("l_commitdate")))
                        .where(inMonths(col("l_receiptdate"), 1994, 1, 12))
                        .groupBy("l_shipmode")
                        .orderBy(col("l_shipmode").asc()),
                List.of(ROWS.where(urgent), ROWS.where(urgent.not())));
    }

    private List<List<@Nullable Object>> customerDistribution() {
        var ordered = ordersOfCustomer()
                .where(col("o_comment").like("%special%requests%").not())
                .count();
        return groups(customers.query().groupBy(ordered).orderBy(ROWS.desc(), ordered.desc()), List.of(ROWS));
    }

    private List<List<@Nullable Object>> promotionEffect() {
        var share = REVENUE.where(ofPart("p_type").like("PROMO%")).times(100).dividedBy(REVENUE);
        return List.of(row(lines.where(inMonths(col("l_shipdate"), 1995, 9, 1))
                .aggregate(share)
                .get(share)));
    }

    private List<List<@Nullable Object>> topSupplier() {
        NamedColumn revenue = related(col("s_suppkey"), lines, col("l_suppkey"))
                .where(inMonths(col("l_shipdate"), 1996, 1, 3))
                .sum(NET);
        return rows(suppliers
                .where(revenue.eq(suppliers.query().max(revenue).orElseThrow()))
                .orderBy("s_suppkey")
                .select(col("s_suppkey"), col("s_name"), col("s_address"), col("s_phone"), revenue));
    }

    private List<List<@Nullable Object>> partsSupplierRelationship() {
        NamedColumn brand = lookup(col("ps_partkey"), parts, col("p_brand"));
        NamedColumn type = lookup(col("ps_partkey"), parts, col("p_type"));
        NamedColumn size = lookup(col("ps_partkey"), parts, col("p_size"));
        NamedColumn comment = lookup(col("ps_suppkey"), suppliers, col("s_comment"));
        Aggregate<Row, Long> sources = countDistinct("ps_suppkey");
        return groups(
                offers.where(brand.ne("Brand#45"))
                        .where(type.like("MEDIUM POLISHED%").not())
                        .where(size.in(List.of(49, 14, 23, 45, 19, 3, 36, 9)))
                        .where(comment.like("%Customer%Complaints%").not())
                        .groupBy(brand, type, size)
                        .orderBy(sources.desc(), brand.asc(), type.asc(), size.asc()),
                List.of(sources));
    }

    private List<List<@Nullable Object>> smallQuantityRevenue() {
        NamedColumn usual = related(col("l_partkey"), lines, col("l_partkey")).avg(col("l_quantity"));
        var yearly = Aggregate.<Row>sum("l_extendedprice").dividedBy(7);
        Group<Row> small = lines.where(ofPart("p_brand").eq("Brand#23"))
                .where(ofPart("p_container").eq("MED BOX"))
                .where(col("l_quantity").lt(usual.times(0.2)))
                .aggregate(yearly);
        // SQL's sum of no rows is null.
        return List.of(row(small.count() == 0 ? OptionalDouble.empty() : small.get(yearly)));
    }

    private List<List<@Nullable Object>> largeVolumeCustomers() {
        NamedColumn quantity = linesOfOrder().sum(col("l_quantity"));
        return rows(orders.where(quantity.gt(300))
                .orderBy(col("o_totalprice").desc(), col("o_orderdate").asc())
                .limit(100)
                .select(
                        lookup(col("o_custkey"), customers, col("c_name")),
                        col("o_custkey"),
                        col("o_orderkey"),
                        col("o_orderdate"),
                        col("o_totalprice"),
                        quantity));
    }

    private List<List<@Nullable Object>> discountedRevenue() {
        return List.of(row(lines.where(col("l_shipmode").in(List.of("AIR", "AIR REG")))
                .where(col("l_shipinstruct").eq("DELIVER IN PERSON"))
                .where(Condition.anyOf(
                        isDeal("Brand#12", List.of("SM CASE", "SM BOX", "SM PACK", "SM PKG"), 1, 5),
                        isDeal("Brand#23", List.of("MED BAG", "MED BOX", "MED PKG", "MED PACK"), 10, 10),
                        isDeal("Brand#34", List.of("LG CASE", "LG BOX", "LG PACK", "LG PKG"), 20, 15)))
                .sum(NET)));
    }

    private Condition<Row> isDeal(String brand, List<String> containers, int quantity, int size) {
        return Condition.allOf(
                ofPart("p_brand").eq(brand),
                ofPart("p_container").in(containers),
                col("l_quantity").between(quantity, quantity + 10),
                ofPart("p_size").between(1, size));
    }

    private List<List<@Nullable Object>> potentialPartPromotion() {
        Relation<Object, Row> shipped = Columns.<Object, Row>related(
                        List.of(col("ps_partkey"), col("ps_suppkey")),
                        lines,
                        List.of(col("l_partkey"), col("l_suppkey")))
                .where(inMonths(col("l_shipdate"), 1994, 1, 12));
        Relation<Object, Row> excess = related(col("s_suppkey"), offers, col("ps_suppkey"))
                .where(lookup(col("ps_partkey"), parts, col("p_name")).like("forest%"))
                .where(shipped.exists())
                .where(col("ps_availqty").times(2).gt(shipped.sum(col("l_quantity"))));
        return rows(suppliers
                .where(nationOf(col("s_nationkey")).eq("CANADA"))
                .where(excess.exists())
                .orderBy("s_name")
                .select("s_name", "s_address"));
    }

    /** Of an order with several suppliers, only this line's was late. */
    private List<List<@Nullable Object>> suppliersWhoKeptOrdersWaiting() {
        Relation<Object, Row> sameOrder = related(col("l_orderkey"), lines, col("l_orderkey"));
        NamedColumn name = ofSupplier("s_name");
        return groups(
                lines.where(nationOf(ofSupplier("s_nationkey")).eq("SAUDI ARABIA"))
                        .where(ofOrder("o_orderstatus").eq("F"))
                        .where(isLate())
                        .where(sameOrder
                                .where(isLate())
                                .countDistinct(col("l_suppkey"))
                                .eq(1))
                        .where(sameOrder.countDistinct(col("l_suppkey")).gt(1))
                        .groupBy(name)
                        .orderBy(ROWS.desc(), name.asc())
                        .limit(100),
                List.of(ROWS));
    }

    private List<List<@Nullable Object>> globalSalesOpportunity() {
        NamedColumn country = col("c_phone").substring(0, 2);
        Query<Row> abroad = customers.where(country.in(List.of("13", "31", "23", "29", "30", "18", "17")));
        double usual = abroad.where(col("c_acctbal").gt(0)).avg("c_acctbal").orElseThrow();
        return groups(
                abroad.where(col("c_acctbal").gt(usual))
                        .where(ordersOfCustomer().exists().not())
                        .groupBy(country)
                        .orderBy(country.asc()),
                List.of(ROWS, sum("c_acctbal")));
    }

    private NamedColumn ofOrder(String column) {
        return lookup(col("l_orderkey"), orders, col(column));
    }

    private NamedColumn ofBuyer(String column) {
        return lookup(ofOrder("o_custkey"), customers, col(column));
    }

    private NamedColumn ofSupplier(String column) {
        return lookup(col("l_suppkey"), suppliers, col(column));
    }

    private NamedColumn ofPart(String column) {
        return lookup(col("l_partkey"), parts, col(column));
    }

    private NamedColumn nationOf(NamedColumn key) {
        return lookup(key, nations, col("n_name"));
    }

    private NamedColumn regionOf(NamedColumn nation) {
        return lookup(lookup(nation, nations, col("n_regionkey")), regions, col("r_name"));
    }

    private Relation<Object, Row> linesOfOrder() {
        return related(col("o_orderkey"), lines, col("l_orderkey"));
    }

    private Relation<Object, Row> ordersOfCustomer() {
        return related(col("c_custkey"), orders, col("o_custkey"));
    }

    private static Condition<Row> isLate() {
        return col("l_commitdate").lt(col("l_receiptdate"));
    }

    private static Condition<Row> inMonths(NamedColumn date, int year, int month, int months) {
        LocalDate first = LocalDate.of(year, month, 1);
        return date.between(first, first.plusMonths(months).minusDays(1));
    }

    private static List<List<@Nullable Object>> rows(Results<Row> results) {
        return results.list().stream().map(row -> row(row.values().toArray())).toList();
    }

    /** Returns each group's keys, and then some aggregates. */
    private static List<List<@Nullable Object>> groups(GroupQuery<Row> query, List<Aggregate<Row, ?>> aggregates) {
        return query.aggregate(aggregates).list().stream()
                .map(group -> row(Stream.concat(
                                group.key().values().stream(),
                                aggregates.stream().map(group::get))
                        .toArray()))
                .toList();
    }

    private static List<@Nullable Object> row(@Nullable Object... values) {
        List<@Nullable Object> row = new ArrayList<>();
        for (Object value : values) {
            row.add(
                    value instanceof OptionalDouble number
                            ? number.stream().boxed().findAny().orElse(null)
                            : value);
        }
        return row;
    }
}
