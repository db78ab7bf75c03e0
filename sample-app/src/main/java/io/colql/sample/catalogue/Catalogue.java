package io.colql.sample.catalogue;

import static io.colql.Columns.col;
import static io.colql.Columns.related;

import io.colql.ColTable;
import io.colql.ReadQuery;
import io.colql.Relation;
import io.colql.Results;
import io.colql.spring.ColTables;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** The two live tables, and how they are related. */
@Component
record Catalogue(ColTable<Product> products, ColTable<Stock> inventory, ColTables tables) {
    Relation<Product, Stock> stock() {
        return related(col(Product::id), inventory, col(Stock::productId));
    }

    Results<Listing> withStock(ReadQuery<Product> query) {
        return query.select(Listing.class, stock().rows().as("levels"));
    }

    Optional<Listing> find(UUID id) {
        return withStock(products.where(col(Product::id).eq(id))).first();
    }

    /** Waits for the tables to show all that was written so far, but not through a break of a feed. */
    boolean catchUp() {
        return tables.catchUp(products, inventory)
                .handle((done, failure) -> failure == null)
                .completeOnTimeout(false, 3, TimeUnit.SECONDS)
                .join();
    }
}
