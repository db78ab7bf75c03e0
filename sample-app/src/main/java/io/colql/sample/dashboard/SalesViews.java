package io.colql.sample.dashboard;

import static io.colql.Aggregate.sum;
import static io.colql.Columns.col;
import static io.colql.Columns.truncate;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.DAYS;

import io.colql.ColTable;
import io.colql.sample.orders.Order;
import io.colql.sample.orders.Status;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Totals of the orders that are not cancelled. Each commit to the orders moves them, by what it changed. */
@Configuration(proxyBeanMethods = false)
class SalesViews {
    record DailySales(Instant day, long count, double revenue) {}

    record ProductSales(@Nullable UUID productId, long count, double revenue) {}

    @Bean
    ColTable<DailySales> dailySales(ColTable<Order> orders) {
        return orders.where(col(Order::status).ne(Status.CANCELLED))
                .groupBy(truncate(col(Order::placedAt), DAYS, UTC).as("day"))
                .aggregate(sum(col(Order::amount)).as("revenue"))
                .materialize(DailySales.class);
    }

    @Bean
    ColTable<ProductSales> productSales(ColTable<Order> orders) {
        return orders.where(col(Order::status).ne(Status.CANCELLED))
                .groupBy(col(Order::productId))
                .aggregate(sum(col(Order::amount)).as("revenue"))
                .materialize(ProductSales.class);
    }
}
