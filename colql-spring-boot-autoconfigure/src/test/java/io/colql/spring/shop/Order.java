package io.colql.spring.shop;

import io.colql.ColqlTable;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import java.util.List;
import java.util.stream.IntStream;

@ColqlTable("orders")
public record Order(
        @UniqueIndex long id, int customerId, @SortedIndex double amount, String note, boolean paid) {
    /** Returns orders with the ids from 0, whose amounts are the same numbers in another order. */
    public static List<Order> generate(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new Order(i, i % 1000, (double) (i * 7919L % count), "note", i % 2 == 0))
                .toList();
    }
}
