package io.colql;

import static io.colql.Columns.col;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The examples in tables.md, queries.md, writes.md, errors.md and typescript.md. */
class TableDocExamplesTest {
    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    @ColqlTable("products")
    record Product(
            @UniqueIndex long id,
            @ColqlType("string") String name,
            @EqualityIndex String brand,
            @SortedIndex @ColqlType("decimal(2)") BigDecimal price,
            @ColqlType("uint16") int stock) {}

    record Order(@UniqueIndex long id, Status status, String country, double amount) {
        Order plus(double more) {
            return new Order(id, status, country, amount + more);
        }
    }

    private final ColTable<Order> orders = ColTable.of(Order.class);

    @BeforeEach
    void load() {
        orders.insertMany(List.of(
                new Order(1, Status.PAID, "DE", 700),
                new Order(2, Status.NEW, "FR", 50),
                new Order(3, Status.PAID, "FR", 500),
                new Order(4, Status.PAID, null, 20)));
    }

    @Test
    void aTableOfRecords() {
        ColTable<Product> products = ColTable.of(Product.class);
        products.insert(new Product(1, "Kettle", null, new BigDecimal("24.9"), 12));

        assertThat(products.findBy("id", 1).orElseThrow().price()).isEqualTo("24.90");
    }

    @Test
    void aTableOfRows() {
        Schema schema = Schema.builder()
                .column("id", ColumnType.UINT32)
                .column("note", "string?")
                .build();
        ColTable<Row> notes =
                ColTable.builder(schema).name("notes").uniqueIndex("id").build();
        notes.insert(Row.of(Map.of("id", 1, "note", "hello")));
        String note = notes.findBy("id", 1).orElseThrow().getString("note");

        assertThat(note).isEqualTo("hello");
    }

    @Test
    void aFirstQuery() {
        Query<Order> big = orders.where(col(Order::status).eq(Status.PAID))
                .where(col(Order::amount).gte(500));
        List<Order> largest = big.orderBy(col(Order::amount).desc()).limit(20).list();
        double revenue = big.sum(col(Order::amount));

        assertThat(largest).extracting(Order::id).containsExactly(1L, 3L);
        assertThat(revenue).isEqualTo(1200);
    }

    @Test
    void filtersFromARequest() {
        Map<String, String> parameters = Map.of("status", "PAID", "country", "FR");
        List<Condition<Order>> filters = new ArrayList<>();
        parameters.forEach((name, text) -> {
            Object value = orders.schema().type(name).parseValue(text);
            filters.add(col(name).eq(value));
        });
        ResultPage<Order> page =
                orders.where(Condition.allOf(filters)).limit(20).page();

        assertThat(page.rows()).extracting(Order::id).containsExactly(3L);
    }

    @Test
    void selecting() {
        record Line(long id, double amount) {}
        List<Line> lines = orders.query().select(Line.class).list();
        List<Row> rows = orders.query().select("id", "amount").list();

        assertThat(lines).startsWith(new Line(1, 700));
        assertThat(rows).startsWith(Row.of(Map.of("id", 1L, "amount", 700.0)));
    }

    @Test
    void grouping() {
        var country = col(Order::country);
        var revenue = Aggregate.sum(col(Order::amount));
        var best = orders.query().groupBy(country).aggregate(revenue).orderBy(revenue.desc());
        Map<String, Double> revenueByCountry = new LinkedHashMap<>();
        for (Group<Order> group : best.limit(2).list()) {
            revenueByCountry.put(group.get(country), group.get(revenue));
        }

        assertThat(revenueByCountry).containsExactly(entry("DE", 700.0), entry("FR", 550.0));
    }

    @Test
    void oneVersion() {
        TableView<Order> now = orders.snapshot();
        long total = now.size();
        Map<Status, Long> facets = now.query().countBy(col(Order::status));

        assertThat(total).isEqualTo(4);
        assertThat(facets).containsExactly(entry(Status.PAID, 3L), entry(Status.NEW, 1L));
    }

    @Test
    void writing() {
        orders.insert(new Order(5, Status.NEW, "IT", 80));
        orders.updateBy(col(Order::id), 5L, col(Order::amount).map(amount -> amount + 20));
        Query<Order> paid = orders.where(col(Order::status).eq(Status.PAID));
        long shipped = paid.update(col(Order::status).to(Status.SHIPPED));
        long removed = orders.where(col(Order::country).isNull()).delete();

        assertThat(List.of(shipped, removed)).containsExactly(3L, 1L);
        assertThat(orders.findBy("id", 5)).contains(new Order(5, Status.NEW, "IT", 100));
    }

    @Test
    void merging() {
        Order addition = new Order(2, Status.NEW, "FR", 25);
        Order stored = orders.upsertBy(col(Order::id), addition, (old, given) -> old.plus(given.amount()));

        assertThat(stored.amount()).isEqualTo(75);
    }

    @Test
    void aTransaction() {
        orders.write(tx -> {
            Order duplicate = tx.findBy(col(Order::id), 2L).orElseThrow();
            tx.updateBy(col(Order::id), 3L, order -> order.plus(duplicate.amount()));
            tx.deleteBy(col(Order::id), 2L);
        });

        assertThat(orders.query().distinct("amount")).containsExactly(700.0, 550.0, 20.0);
    }

    @Test
    void handlingAnError() {
        int status = 201;
        try {
            orders.insert(new Order(1, Status.NEW, "DE", 10));
        } catch (ColqlException e) {
            status = e.code() == ErrorCode.DUPLICATE_KEY ? 409 : 400;
        }

        assertThat(status).isEqualTo(409);
    }

    @Test
    void theMessagesInTheManualAreReal() throws IOException {
        String page = Files.readString(Path.of("../docs/errors.md"));
        ColTable<Product> products = ColTable.of(Product.class);

        assertRefused(
                        ErrorCode.INVALID_COLUMN,
                        () -> products.where(col("prise").gt(1)))
                .message()
                .isSubstringOf(page);
        assertRefused(
                        ErrorCode.OUT_OF_RANGE,
                        () -> products.query().update(col("stock").to(-1)))
                .message()
                .isSubstringOf(page);
        assertThat(ErrorCode.values()).allSatisfy(code -> assertThat(page).contains("| `" + code + "` |"));
    }

    @Test
    void aPortFromTypeScript() {
        Schema schema = Schema.builder()
                .column("age", "uint8")
                .column("status", "dictionary(active,passive)")
                .build();
        ColTable<Row> users = ColTable.builder(schema).build();
        users.insert(Row.of(Map.of("age", 30, "status", "active")));
        List<Row> adults = users.where(col("age").gte(18)).limit(10).list();

        assertThat(adults).hasSize(1);
    }
}
