package io.colql.sample.catalogue;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.colql.sample.catalogue.Stock.Store;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A product with its rows of stock. */
record Listing(
        UUID id,
        String name,
        BigDecimal price,
        Set<String> tags,
        Instant updatedAt,
        @JsonIgnore List<Stock> levels) {

    Product product() {
        return new Product(id, name, price, tags, updatedAt);
    }

    /** Returns the units in each store. One without a row has none. */
    @JsonProperty
    Map<Store, Integer> stock() {
        Map<Store, Integer> units = new EnumMap<>(Store.class);
        EnumSet.allOf(Store.class).forEach(store -> units.put(store, 0));
        levels.forEach(level -> units.put(level.store(), level.units()));
        return units;
    }
}
