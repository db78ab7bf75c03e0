package io.colql.sample.catalogue;

import java.util.List;
import java.util.UUID;

/** Where the products really are. The table takes no writes of its own, and hears of these through its feed. */
interface ProductStore {
    void insert(List<Product> products);

    void update(Product product);

    void delete(UUID id);
}
