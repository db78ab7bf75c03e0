package io.colql.spring.secret;

import io.colql.ColqlTable;

final class Vault {
    private Vault() {}

    @ColqlTable("bars")
    @SuppressWarnings("unused") // It is found by scanning.
    private record Bar(int id) {}
}
