package io.colql.sample.catalogue;

import io.colql.ColTable;
import io.colql.spring.ColTables;
import jakarta.annotation.PostConstruct;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stocks an empty catalogue before the server accepts its first request. */
@Component
class CatalogueLoader {
    private final ColTable<Product> products;
    private final ProductStore store;
    private final ColTables tables;
    private final CatalogueProperties properties;

    CatalogueLoader(ColTable<Product> products, ProductStore store, ColTables tables, CatalogueProperties properties) {
        this.products = products;
        this.store = store;
        this.tables = tables;
        this.properties = properties;
    }

    @PostConstruct
    void load() {
        // The table has caught up before it is injected, so it is empty only if its source is.
        if (products.size() == 0) {
            store.insert(GeneratedProducts.first(properties.products()));
            // The feed would bring these rows too, but a reload has them indexed at once.
            long count = tables.refresh(products.name()).join();
            LoggerFactory.getLogger(CatalogueLoader.class).info("Stocked the catalogue with {} products", count);
        }
    }
}
