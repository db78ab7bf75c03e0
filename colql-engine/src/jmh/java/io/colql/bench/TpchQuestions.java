package io.colql.bench;

import static io.colql.Aggregate.avg;
import static io.colql.Aggregate.count;
import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.value;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.Condition;
import io.colql.PrimaryKey;
import io.colql.bench.Analytics.Question;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.TextPool;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.StreamSupport;

/** Questions 1, 6, 12 and 14 of TPC-H at scale 1. DuckDB has enums for the text with few values, and keys where ColQL has. */
final class TpchQuestions {
    record Line(
            int order,
            int part,
            int quantity,
            @ColqlType("decimal(2)") BigDecimal price,
            @ColqlType("decimal(2)") BigDecimal discount,
            @ColqlType("decimal(2)") BigDecimal tax,
            String flag,
            String status,
            LocalDate shipped,
            LocalDate promised,
            LocalDate received,
            String mode) {
        static Line of(LineItem line) {
            return new Line(
                    (int) line.getOrderKey(),
                    (int) line.getPartKey(),
                    (int) line.getQuantity(),
                    BigDecimal.valueOf(line.getExtendedPriceInCents(), 2),
                    BigDecimal.valueOf(line.getDiscountPercent(), 2),
                    BigDecimal.valueOf(line.getTaxPercent(), 2),
                    line.getReturnFlag(),
                    line.getStatus(),
                    LocalDate.ofEpochDay(line.getShipDate()),
                    LocalDate.ofEpochDay(line.getCommitDate()),
                    LocalDate.ofEpochDay(line.getReceiptDate()),
                    line.getShipMode());
        }
    }

    record Labelled(@PrimaryKey int id, String label) {}

    private TpchQuestions() {}

    static List<Question> load(DuckDb duckDb) {
        Distributions words = Distributions.getDefaultDistributions();
        TextPool text = new TextPool(10_000, words);
        ColTable<Line> lines =
                ColTable.builder(Line.class).scanThreads(Analytics.THREADS).build();
        lines.insertMany(mapped(new LineItemGenerator(1, 1, 1, words, text), Line::of));
        ColTable<Labelled> priorities = labels(
                duckDb,
                "orders",
                mapped(
                        new OrderGenerator(1, 1, 1, words, text),
                        order -> new Labelled((int) order.getOrderKey(), order.getOrderPriority())));
        ColTable<Labelled> types = labels(
                duckDb,
                "parts",
                mapped(
                        new PartGenerator(1, 1, 1, words, text),
                        part -> new Labelled((int) part.getPartKey(), part.getType())));

        duckDb.execute("""
                create table lines (orderkey integer, partkey integer, quantity integer, price decimal(15, 2),
                discount decimal(15, 2), tax decimal(15, 2), flag %s, status %s, shipped date, promised date, received date, mode %s)
                """.formatted(enumOf(lines, "flag"), enumOf(lines, "status"), enumOf(lines, "mode")));
        Iterator<Line> rows = lines.query().iterator();
        duckDb.append("lines", (int) lines.size(), (appender, unused) -> {
            Line line = rows.next();
            appender.append(line.order()).append(line.part()).append(line.quantity());
            appender.append(line.price()).append(line.discount()).append(line.tax());
            appender.append(line.flag()).append(line.status());
            appender.append(line.shipped())
                    .append(line.promised())
                    .append(line.received())
                    .append(line.mode());
        });
        return questions(lines, priorities, types);
    }

    private static <S, T> Iterable<T> mapped(Iterable<S> source, Function<S, T> row) {
        return () -> StreamSupport.stream(source.spliterator(), false).map(row).iterator();
    }

    private static String enumOf(ColTable<?> table, String column) {
        return DuckDb.enumOf(table.query().distinct(column).stream()
                .map(String::valueOf)
                .sorted()
                .toList());
    }

    private static ColTable<Labelled> labels(DuckDb duckDb, String name, Iterable<Labelled> source) {
        ColTable<Labelled> table = ColTable.of(Labelled.class);
        table.insertMany(source);
        duckDb.execute("create table " + name + " (id integer primary key, label " + enumOf(table, "label") + ")");
        List<Labelled> rows = table.query().list();
        duckDb.append(
                name,
                rows.size(),
                (appender, row) ->
                        appender.append(rows.get(row).id()).append(rows.get(row).label()));
        return table;
    }

    private static List<Question> questions(
            ColTable<Line> lines, ColTable<Labelled> priorities, ColTable<Labelled> types) {
        var net = col(Line::price).times(value(1).minus(col(Line::discount)));
        Condition<Line> urgent =
                lookup(col(Line::order), priorities, col(Labelled::label)).in(List.of("1-URGENT", "2-HIGH"));
        Condition<Line> promoted =
                lookup(col(Line::part), types, col(Labelled::label)).startsWith("PROMO");
        var share = sum(net).where(promoted).times(100).dividedBy(sum(net));
        LocalDate newYear = LocalDate.of(1994, 1, 1);
        LocalDate yearEnd = LocalDate.of(1994, 12, 31);
        return List.of(
                Analytics.ofGroups(
                        "1",
                        lines.where(col(Line::shipped).lte(LocalDate.of(1998, 9, 2)))
                                .groupBy(col(Line::flag), col(Line::status))
                                .orderBy(
                                        col(Line::flag).asc(), col(Line::status).asc()),
                        List.of(
                                sum(col(Line::quantity)),
                                sum(col(Line::price)),
                                sum(net),
                                sum(net.times(col(Line::tax).plus(1))),
                                avg(col(Line::quantity)),
                                avg(col(Line::price)),
                                avg(col(Line::discount)),
                                count()),
                        """
                        select flag, status, sum(quantity), sum(price), sum(price * (1 - discount)),
                        sum(price * (1 - discount) * (1 + tax)), avg(quantity), avg(price), avg(discount), count(*)
                        from lines where shipped <= date '1998-09-02' group by flag, status order by flag, status
                        """),
                new Question(
                        "6",
                        () -> List.of(lines.where(col(Line::shipped).between(newYear, yearEnd))
                                .where(col(Line::discount).between(0.05, 0.07))
                                .where(col(Line::quantity).lt(24))
                                .sum(col(Line::price).times(col(Line::discount)))
                                .doubleValue()),
                        """
                        select sum(price * discount) from lines where shipped between date '1994-01-01' and date '1994-12-31'
                        and discount between 0.05 and 0.07 and quantity < 24
                        """),
                Analytics.ofGroups(
                        "12",
                        lines.where(col(Line::mode).in(List.of("MAIL", "SHIP")))
                                .where(col(Line::promised).lt(col(Line::received)))
                                .where(col(Line::shipped).lt(col(Line::promised)))
                                .where(col(Line::received).between(newYear, yearEnd))
                                .groupBy(col(Line::mode))
                                .orderBy(col(Line::mode).asc()),
                        List.of(
                                Aggregate.<Line>count().where(urgent),
                                Aggregate.<Line>count().where(urgent.not())),
                        """
                        select mode, count(*) filter (label in ('1-URGENT', '2-HIGH')), count(*) filter (label not in ('1-URGENT', '2-HIGH'))
                        from lines join orders on orderkey = id where mode in ('MAIL', 'SHIP') and promised < received and shipped < promised
                        and received between date '1994-01-01' and date '1994-12-31' group by mode order by mode
                        """),
                new Question(
                        "14",
                        () -> List.of(lines.where(
                                        col(Line::shipped).between(LocalDate.of(1995, 9, 1), LocalDate.of(1995, 9, 30)))
                                .aggregate(share)
                                .get(share)
                                .orElseThrow()),
                        """
                        select 100 * sum(price * (1 - discount)) filter (label like 'PROMO%') / sum(price * (1 - discount))
                        from lines join parts on partkey = id where shipped between date '1995-09-01' and date '1995-09-30'
                        """));
    }
}
