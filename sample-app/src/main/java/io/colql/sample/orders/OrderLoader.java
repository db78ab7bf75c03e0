package io.colql.sample.orders;

import io.colql.ColTable;
import io.colql.sample.SampleProperties;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Fills the table before the server accepts its first request. */
@Configuration(proxyBeanMethods = false)
class OrderLoader {
    private static final Logger log = LoggerFactory.getLogger(OrderLoader.class);

    @Bean
    GeneratedOrders generatedOrders(ColTable<Order> orders, SampleProperties properties) {
        long start = System.nanoTime();
        var generated = new GeneratedOrders(properties.orders(), properties.products(), LocalDate.now(ZoneOffset.UTC));
        long count = orders.insertMany(generated);
        // A bulk load leaves the indexes dirty. Building them now spares the first searches a scan.
        orders.rebuildIndexes();
        log.info("Generated and indexed {} orders in {} ms", count, (System.nanoTime() - start) / 1_000_000);
        return generated;
    }
}
