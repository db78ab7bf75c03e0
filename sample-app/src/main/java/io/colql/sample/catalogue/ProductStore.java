package io.colql.sample.catalogue;

import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** Where the products really are. The tables take no writes of their own, and hear of these through their feeds. */
interface ProductStore {
    void insert(List<Listing> listings);

    /** Applies an edit to the product as it is now, and returns whether there is such a product. */
    boolean update(UUID id, UnaryOperator<Listing> edit);

    void delete(UUID id);
}
