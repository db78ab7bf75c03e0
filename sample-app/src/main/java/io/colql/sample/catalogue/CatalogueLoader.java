package io.colql.sample.catalogue;

import io.colql.sample.SampleProperties;
import jakarta.annotation.PostConstruct;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Stocks an empty catalogue before the server accepts its first request. */
@Component
record CatalogueLoader(Catalogue catalogue, ProductStore store, SampleProperties properties) {
    @PostConstruct
    void load() {
        // A table has caught up before it is injected, so it is empty only if its source is.
        if (catalogue.products().size() == 0) {
            store.insert(GeneratedProducts.first(properties.products()));
            catalogue
                    .tables()
                    .catchUp(catalogue.products(), catalogue.inventory())
                    .join();
            catalogue.products().rebuildIndexes();
            catalogue.inventory().rebuildIndexes();
            LoggerFactory.getLogger(CatalogueLoader.class)
                    .info("Stocked the catalogue with {} products", properties.products());
        }
    }
}
