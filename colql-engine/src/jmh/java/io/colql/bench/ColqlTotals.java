package io.colql.bench;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

final class ColqlTotals implements LiveTotals {
    record Sale(@PrimaryKey long id, long buyer, long amount) {}

    record Buyer(@PrimaryKey long id, long country) {}

    final ColTable<Sale> sales = ColTable.of(Sale.class);
    final ColTable<Buyer> buyers = ColTable.of(Buyer.class);

    @Nullable
    ColTable<Row> view;

    private long[] buyerOf = {};

    @Override
    public void load(long[] buyerIds, long[] amounts) {
        buyerOf = buyerIds;
        sales.insertMany(() -> IntStream.range(0, amounts.length)
                .mapToObj(row -> new Sale(row, buyerIds[row], amounts[row]))
                .iterator());
        buyers.insertMany(() -> LongStream.range(0, amounts.length / SALES_EACH)
                .mapToObj(id -> new Buyer(id, id % COUNTRIES))
                .iterator());
    }

    @Override
    public void start(View kind) {
        var sum = Aggregate.sum(col(Sale::amount)).as("sum");
        view = switch (kind) {
            case NONE -> null;
            case COUNT_AND_SUM_BY_BUYER ->
                sales.query().groupBy("buyer").aggregate(sum).materialize();
            case SUM_AND_LARGEST_BY_BUYER ->
                sales.query()
                        .groupBy("buyer")
                        .aggregate(sum, Aggregate.max("amount"))
                        .materialize();
            case SUM_BY_COUNTRY ->
                sales.query()
                        .groupBy(lookup(col(Sale::buyer), buyers, col(Buyer::country)))
                        .aggregate(sum)
                        .materialize();
            case SUM_BY_BUYER_OF_LARGE_SALES ->
                sales.where(col(Sale::amount).gte(50_000L))
                        .groupBy("buyer")
                        .aggregate(sum)
                        .materialize();
        };
    }

    @Override
    public void change(int[] rows, long[] amounts) {
        List<Sale> changed = new ArrayList<>(rows.length);
        for (int i = 0; i < rows.length; i++) {
            changed.add(new Sale(rows[i], buyerOf[rows[i]], amounts[i]));
        }
        sales.upsertMany(changed);
    }

    @Override
    public long checksum() {
        ColTable<Row> rows = view;
        return rows == null
                ? 0
                : rows.schema().names().stream()
                        .mapToLong(name -> rows.query().sum(name).longValue())
                        .sum();
    }
}
