package io.colql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Small tables whose answers can be worked out by eye. */
final class Fixtures {
    enum Status {
        NEW,
        PAID,
        SHIPPED
    }

    @ColqlTable("orders")
    record Order(
            @UniqueIndex long id,
            @EqualityIndex int customerId,
            @SortedIndex double amount,
            Status status,
            String country,
            Integer rating) {
        Order {
            if (amount < 0) {
                throw new IllegalArgumentException("negative amount");
            }
        }

        static Order of(long id) {
            return new Order(id, 1, 1, Status.NEW, "DE", null);
        }

        Order withId(long id) {
            return new Order(id, customerId, amount, status, country, rating);
        }

        Order withAmount(double amount) {
            return new Order(id, customerId, amount, status, country, rating);
        }
    }

    static final List<Order> ORDERS = List.of(
            new Order(1, 10, 700, Status.PAID, "DE", 5),
            new Order(2, 20, 50, Status.NEW, "FR", null),
            new Order(3, 10, 500, Status.PAID, "de", 3),
            new Order(4, 30, 700, Status.SHIPPED, null, 5),
            new Order(5, 20, 120.5, Status.PAID, "FR", null),
            new Order(6, 20, 0, Status.NEW, "FR", 1));

    private Fixtures() {}

    static ColTable<Order> orders() {
        return filled(ColTable.builder(Order.class));
    }

    static ColTable<Order> filled(ColTable.Builder<Order> builder) {
        ColTable<Order> table = builder.build();
        table.insertMany(ORDERS);
        return table;
    }

    static List<Long> ids(Iterable<Order> orders) {
        List<Long> ids = new ArrayList<>();
        orders.forEach(order -> ids.add(order.id()));
        return ids;
    }

    /** Returns an iterable that fails if it is walked twice. */
    @SuppressWarnings("StreamToIterable")
    static <T> Iterable<T> once(Stream<T> stream) {
        return stream::iterator;
    }

    /** Returns the table {@code cells}, whose one column {@code v} holds these values. */
    static ColTable<Row> tableOf(String type, Object... values) {
        ColTable<Row> table = ColTable.builder(
                        Schema.builder().column("v", type).build())
                .name("cells")
                .build();
        table.insertMany(Arrays.stream(values).map(Fixtures::cell).toList());
        return table;
    }

    static Row cell(Object value) {
        return Row.of(Collections.singletonMap("v", value));
    }

    static List<Object> cells(Results<Row> rows) {
        return rows.stream().map(row -> row.get("v")).toList();
    }
}
