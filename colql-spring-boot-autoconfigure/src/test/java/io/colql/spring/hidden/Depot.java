package io.colql.spring.hidden;

import io.colql.ColqlTable;

/** Records that only their own package can name. */
final class Depot {
    private Depot() {}

    @ColqlTable("crates")
    public record Crate(int id) {}

    @ColqlTable("pallets")
    record Pallet(int id) {}
}
