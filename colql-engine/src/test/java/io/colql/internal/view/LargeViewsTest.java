package io.colql.internal.view;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.NamedColumn;
import io.colql.PrimaryKey;
import io.colql.Row;
import io.colql.Tables;
import io.colql.internal.storage.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Over two pages of rows are numbered as a query numbers them, and must meet the groups that fewer rows have found. */
@Tag("edges")
class LargeViewsTest {
    record Sale(@PrimaryKey int id, Integer shop, String buyer, Set<String> tags, long cents) {}

    record Branch(@PrimaryKey int id, String city) {}

    private static final int MANY = 2 * Layout.PAGE_ROWS + 10;

    private final SplittableRandom random = new SplittableRandom(1);
    private final ColTable<Sale> sales = ColTable.of(Sale.class);

    private List<Sale> salesOf(int from, int count) {
        return IntStream.range(from, from + count)
                .mapToObj(id -> new Sale(
                        id,
                        random.nextInt(9) == 0 ? null : random.nextInt(12),
                        random.nextInt(9) == 0 ? null : "b" + random.nextInt(MANY),
                        Set.of("t" + random.nextInt(3), "u" + random.nextInt(40)),
                        random.nextInt(1_000)))
                .toList();
    }

    @Test
    void denseKeysWithNulls() {
        assertFollows(col("shop"), sale -> Stream.of(sale.shop()));
    }

    @Test
    void sparseKeys() {
        assertFollows(col("cents").times(1L << 40), sale -> Stream.of(sale.cents() << 40));
    }

    @Test
    void textsThatSeldomRepeat() {
        assertFollows(col("buyer"), sale -> Stream.of(sale.buyer()));
    }

    @Test
    void elementsOfCollections() {
        assertFollows(col("tags").elements(), sale -> sale.tags().stream());
    }

    @Test
    void valuesThatAreLookedUp() {
        ColTable<Branch> branches = ColTable.of(Branch.class);
        IntStream.range(0, 10).forEach(id -> branches.insert(new Branch(id, "c" + id % 3)));

        assertFollows(
                lookup(col("shop"), branches, col("city")),
                sale -> Stream.of(sale.shop() == null || sale.shop() >= 10 ? null : "c" + sale.shop() % 3));
    }

    private void assertFollows(NamedColumn key, Function<Sale, Stream<?>> keysOf) {
        // A write to under a quarter of the rows adjusts the groups, and does not make them anew.
        sales.insertMany(salesOf(0, 5 * MANY));
        ColTable<Row> view = sales.query()
                .groupBy(key.as("key"))
                .aggregate(Aggregate.sum("cents").as("total"))
                .materialize();
        List<Runnable> writes = List.of(
                () -> {},
                () -> sales.upsertMany(salesOf(7, 3)),
                () -> sales.upsertMany(salesOf(MANY, MANY)),
                () -> sales.where(col("id").lt(MANY)).delete());

        for (Runnable write : writes) {
            write.run();
            Map<Object, Long> totals = new HashMap<>();
            sales.query()
                    .forEach(sale -> keysOf.apply(sale).forEach(each -> totals.merge(each, sale.cents(), Long::sum)));

            assertThat(view.size()).isEqualTo(totals.size());
            assertThat(view.query().stream()
                            .collect(Collectors.toMap(row -> row.get("key"), row -> row.getLong("total"))))
                    .isEqualTo(totals);
        }
        Tables.drop(view);
    }
}
