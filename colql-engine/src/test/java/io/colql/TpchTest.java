package io.colql;

import static io.colql.Aggregate.avg;
import static io.colql.Aggregate.count;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.truncate;
import static io.colql.Columns.value;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Questions of TPC-H at scale 0.01, against the answers that come with its generator. */
@Tag("edges")
class TpchTest {
    record Line(
            long order,
            long part,
            long supplier,
            long quantity,
            @ColqlType("decimal(2)") BigDecimal price,
            @ColqlType("decimal(2)") BigDecimal discount,
            @ColqlType("decimal(2)") BigDecimal tax,
            String flag,
            String status,
            LocalDate shipped,
            LocalDate promised,
            LocalDate received,
            String mode) {}

    record Purchase(@PrimaryKey long id, long customer, LocalDate date, String priority, int shipPriority) {}

    record Part(@PrimaryKey long id, String name, String type) {}

    record Customer(@PrimaryKey long id, String segment) {}

    record Supplier(@PrimaryKey long id, long nation) {}

    record Nation(@PrimaryKey long id, String name) {}

    record Offer(
            @PrimaryKey long part,
            @PrimaryKey long supplier,
            @ColqlType("decimal(2)") BigDecimal cost) {}

    private static final double SCALE = 0.01;
    private static final Distributions WORDS = Distributions.getDefaultDistributions();

    /** No question here reads a comment, and the full pool of them takes 300 MB. */
    private static final TextPool TEXT = new TextPool(10_000, WORDS);

    private static final ColTable<Line> LINES = tableOf(
            Line.class,
            new LineItemGenerator(SCALE, 1, 1, WORDS, TEXT),
            line -> new Line(
                    line.getOrderKey(),
                    line.getPartKey(),
                    line.getSupplierKey(),
                    line.getQuantity(),
                    BigDecimal.valueOf(line.getExtendedPriceInCents(), 2),
                    BigDecimal.valueOf(line.getDiscountPercent(), 2),
                    BigDecimal.valueOf(line.getTaxPercent(), 2),
                    line.getReturnFlag(),
                    line.getStatus(),
                    LocalDate.ofEpochDay(line.getShipDate()),
                    LocalDate.ofEpochDay(line.getCommitDate()),
                    LocalDate.ofEpochDay(line.getReceiptDate()),
                    line.getShipMode()));
    private static final ColTable<Purchase> ORDERS = tableOf(
            Purchase.class,
            new OrderGenerator(SCALE, 1, 1, WORDS, TEXT),
            order -> new Purchase(
                    order.getOrderKey(),
                    order.getCustomerKey(),
                    LocalDate.ofEpochDay(order.getOrderDate()),
                    order.getOrderPriority(),
                    order.getShipPriority()));
    private static final ColTable<Part> PARTS = tableOf(
            Part.class,
            new PartGenerator(SCALE, 1, 1, WORDS, TEXT),
            part -> new Part(part.getPartKey(), part.getName(), part.getType()));

    private static final NumberColumn<Line, BigDecimal, BigDecimal> NET =
            col(Line::price).times(value(1).minus(col(Line::discount)));

    private static <S, T extends Record> ColTable<T> tableOf(Class<T> type, Iterable<S> source, Function<S, T> row) {
        List<T> rows = new ArrayList<>();
        source.forEach(entity -> rows.add(row.apply(entity)));
        ColTable<T> table = ColTable.of(type);
        table.insertMany(rows);
        return table;
    }

    @Test
    void question1() throws IOException {
        List<Aggregate<Line, ?>> figures = List.of(
                sum(col(Line::quantity)),
                sum(col(Line::price)),
                sum(NET),
                sum(NET.times(col(Line::tax).plus(1))),
                avg(col(Line::quantity)),
                avg(col(Line::price)),
                avg(col(Line::discount)),
                count());

        assertAnswer(
                1,
                LINES.where(col(Line::shipped).lte(LocalDate.of(1998, 12, 1).minusDays(90)))
                        .groupBy(col(Line::flag), col(Line::status))
                        .aggregate(figures)
                        .orderBy(col(Line::flag).asc(), col(Line::status).asc())
                        .list(),
                group -> Stream.concat(
                                group.key().values().stream(), figures.stream().map(group::get))
                        .toList());
    }

    @Test
    void question3() throws IOException {
        ColTable<Customer> customers = tableOf(
                Customer.class,
                new CustomerGenerator(SCALE, 1, 1, WORDS, TEXT),
                customer -> new Customer(customer.getCustomerKey(), customer.getMarketSegment()));
        LocalDate day = LocalDate.of(1995, 3, 15);
        var order = col(Line::order);
        var segment = lookup(lookup(order, ORDERS, col(Purchase::customer)), customers, col(Customer::segment));
        var date = lookup(order, ORDERS, col(Purchase::date));
        var priority = lookup(order, ORDERS, col(Purchase::shipPriority));
        var revenue = sum(NET);

        assertAnswer(
                3,
                LINES.where(segment.eq("BUILDING")
                                .and(date.lt(day))
                                .and(col(Line::shipped).gt(day)))
                        .groupBy(order, date, priority)
                        .orderBy(revenue.desc(), date.asc())
                        .limit(10)
                        .list(),
                group -> List.of(group.get(order), group.get(revenue), group.get(date), group.get(priority)));
    }

    @Test
    void question6() throws IOException {
        BigDecimal revenue = LINES.where(
                        col(Line::shipped).between(LocalDate.of(1994, 1, 1), LocalDate.of(1994, 12, 31)))
                .where(col(Line::discount).between(0.05, 0.07))
                .where(col(Line::quantity).lt(24))
                .sum(col(Line::price).times(col(Line::discount)));

        assertAnswer(6, List.of(revenue), List::of);
    }

    @Test
    void question9() throws IOException {
        ColTable<Supplier> suppliers = tableOf(
                Supplier.class,
                new SupplierGenerator(SCALE, 1, 1, WORDS, TEXT),
                supplier -> new Supplier(supplier.getSupplierKey(), supplier.getNationKey()));
        ColTable<Nation> nations = tableOf(
                Nation.class,
                new NationGenerator(WORDS, TEXT),
                nation -> new Nation(nation.getNationKey(), nation.getName()));
        ColTable<Offer> offers = tableOf(
                Offer.class,
                new PartSupplierGenerator(SCALE, 1, 1, TEXT),
                offer -> new Offer(
                        offer.getPartKey(),
                        offer.getSupplierKey(),
                        BigDecimal.valueOf(offer.getSupplyCostInCents(), 2)));
        var nation = lookup(col(Line::supplier), suppliers, lookup(col(Supplier::nation), nations, col(Nation::name)));
        var year = truncate(lookup(col(Line::order), ORDERS, col(Purchase::date)), ChronoUnit.YEARS);
        var cost = lookup(List.of(col(Line::part), col(Line::supplier)), offers, col(Offer::cost));
        var profit = sum(NET.minus(cost.times(col(Line::quantity))));

        assertAnswer(
                9,
                LINES.where(lookup(col(Line::part), PARTS, col(Part::name)).contains("green"))
                        .groupBy(nation, year)
                        .aggregate(profit)
                        .orderBy(nation.asc(), year.desc())
                        .list(),
                group -> List.of(group.get(nation), group.get(year).getYear(), group.get(profit)));
    }

    @Test
    void question12() throws IOException {
        record Lateness(String mode, long high, long low) {}
        Condition<Line> urgent =
                lookup(col(Line::order), ORDERS, col(Purchase::priority)).in(List.of("1-URGENT", "2-HIGH"));

        assertAnswer(
                12,
                LINES.where(col(Line::mode).in(List.of("MAIL", "SHIP")))
                        .where(col(Line::promised).lt(col(Line::received)))
                        .where(col(Line::shipped).lt(col(Line::promised)))
                        .where(truncate(col(Line::received), ChronoUnit.YEARS).eq(LocalDate.of(1994, 1, 1)))
                        .groupBy(col(Line::mode))
                        .aggregate(
                                count().where(urgent).as("high"),
                                count().where(urgent.not()).as("low"))
                        .orderBy(col(Line::mode).asc())
                        .list(Lateness.class),
                mode -> List.of(mode.mode(), mode.high(), mode.low()));
    }

    @Test
    void question14() throws IOException {
        Condition<Line> promoted =
                lookup(col(Line::part), PARTS, col(Part::type)).startsWith("PROMO");
        var share = sum(NET).where(promoted).times(100).dividedBy(sum(NET));
        Group<Line> totals = LINES.where(
                        col(Line::shipped).between(LocalDate.of(1995, 9, 1), LocalDate.of(1995, 9, 30)))
                .aggregate(share);

        assertAnswer(14, List.of(totals), group -> List.of(group.get(share)));
    }

    /** Exact numbers must be equal, and doubles once they are rounded to the answer's digits. */
    private static <R> void assertAnswer(int question, List<R> rows, Function<R, List<?>> cells) throws IOException {
        List<String> expected;
        try (InputStream in = TextPool.class.getResourceAsStream("queries/q" + question + ".result")) {
            expected = new String(in.readAllBytes(), UTF_8).lines().skip(1).toList();
        }
        assertThat(rows).hasSameSizeAs(expected);
        for (int row = 0; row < rows.size(); row++) {
            List<String> wanted = List.of(expected.get(row).split("\\|"));
            List<?> got = cells.apply(rows.get(row));
            assertThat(got).hasSameSizeAs(wanted);
            for (int i = 0; i < got.size(); i++) {
                if (got.get(i) instanceof OptionalDouble mean) {
                    BigDecimal rounded = new BigDecimal(wanted.get(i));
                    assertThat(BigDecimal.valueOf(mean.orElseThrow()).setScale(rounded.scale(), RoundingMode.HALF_UP))
                            .isEqualTo(rounded);
                } else if (got.get(i) instanceof Number number) {
                    assertThat(new BigDecimal(number.toString())).isEqualByComparingTo(wanted.get(i));
                } else {
                    assertThat(got.get(i)).hasToString(wanted.get(i));
                }
            }
        }
    }
}
