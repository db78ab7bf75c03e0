package io.colql.sample.catalogue;

import io.colql.ColqlTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import java.util.UUID;

/** How many of a product one store has. The index on the foreign key serves the relation from {@link Product}. */
@ColqlTable("inventory")
public record Stock(
        @PrimaryKey @EqualityIndex UUID productId,
        @PrimaryKey Store store,
        int units) {
    public enum Store {
        BERLIN,
        LISBON,
        OSLO
    }
}
