package io.colql.sample.orders;

import io.colql.ColTable;
import jakarta.annotation.PostConstruct;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Fills the table before the server accepts its first request. */
@Component
class OrderLoader {
    private static final Logger log = LoggerFactory.getLogger(OrderLoader.class);

    private final ColTable<Order> orders;
    private final SampleProperties properties;

    OrderLoader(ColTable<Order> orders, SampleProperties properties) {
        this.orders = orders;
        this.properties = properties;
    }

    @PostConstruct
    void load() {
        long start = System.nanoTime();
        long count = orders.insertMany(new GeneratedOrders(properties.orders()));
        // A bulk load leaves the indexes dirty. Building them now spares the first searches a scan.
        orders.rebuildIndexes();
        log.info("Generated and indexed {} orders in {} ms", count, (System.nanoTime() - start) / 1_000_000);
    }
}
