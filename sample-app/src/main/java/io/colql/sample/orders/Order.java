package io.colql.sample.orders;

import io.colql.ColqlTable;
import io.colql.EqualityIndex;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One row. The annotations are all it takes to get a {@code ColTable<Order>} bean with three indexes. */
@ColqlTable("orders")
public record Order(
        @UniqueIndex long id,
        @EqualityIndex int customerId,
        @Nullable UUID productId,
        Instant placedAt,
        @SortedIndex double amount,
        byte quantity,
        Status status,
        String country,
        boolean paid) {}
